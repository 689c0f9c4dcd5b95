package tagger_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/english"
)

func ExampleRestorer() {
	ctx, t := context.Background(), english.Tagger()
	var originals bytes.Buffer
	redactor, err := t.NewRedactorWith(tagger.RedactOptions{Replace: tagger.ByNumber, Map: &originals})
	if err != nil {
		log.Fatal(err)
	}
	ticket := tagger.Source{Text: "Susan Miller flew to Chicago. Miller is back.\n"}
	if err := redactor.Redact(ctx, os.Stdout, ticket); err != nil {
		log.Fatal(err)
	}

	restorer, err := tagger.NewRestorer(&originals, "the map")
	if err != nil {
		log.Fatal(err)
	}
	reply := strings.NewReader("Welcome home, [PER_1]!")
	if _, err := restorer.Restore(ctx, os.Stdout, reply, tagger.Verbatim); err != nil {
		log.Fatal(err)
	}
	// Output:
	// [PER_1] flew to [LOC_1]. [PER_1] is back.
	// Welcome home, Susan Miller!
}

func ExampleRedactor_Edits() {
	redactor, err := english.Tagger().NewRedactor()
	if err != nil {
		log.Fatal(err)
	}
	fields := []tagger.Field{
		{Name: "last_name", Text: "Quennell"},
		{Name: "phone", Text: "2025550143"},
		{Name: "note", Text: "see quennell_cv.pdf"},
	}
	edits, err := redactor.Edits(context.Background(), fields)
	if err != nil {
		log.Fatal(err)
	}
	for i, field := range fields {
		fmt.Printf("%s\n", tagger.AppendEdited(nil, field.Text, edits[i]))
	}
	fmt.Println(redactor.Counts())
	// Output:
	// [PER]
	// [PHONE]
	// see [PER]_cv.pdf
	// map[PER:2 PHONE:1] 0
}
