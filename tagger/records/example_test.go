package records_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/chaintag/chaintag/tagger/english"
	"github.com/chaintag/chaintag/tagger/records"
)

func ExampleJSONLines() {
	ctx, t := context.Background(), english.Tagger()
	file := strings.NewReader(`{"id": 7, "body": "We saw Paris."}`)
	for record, err := range records.JSONLines(file, records.Options{Field: "body"}) {
		if err != nil {
			log.Fatal(err)
		}
		source, err := record.Source()
		if err != nil {
			log.Print(err) // only this record is bad
			continue
		}
		d, err := t.TagDocument(ctx, source)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(string(d.Input), d.Entities)
	}
	// Output: {"id":7} [Paris/LOC]
}
