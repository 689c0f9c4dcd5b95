package output_test

import (
	"cmp"
	"context"
	"log"
	"os"
	"strings"

	"github.com/chaintag/chaintag/tagger/english"
	"github.com/chaintag/chaintag/tagger/input"
	"github.com/chaintag/chaintag/tagger/output"
)

func Example() {
	w, err := output.NewWriter(os.Stdout, english.Tagger(), output.Options{Format: "redacted"})
	if err != nil {
		log.Fatal(err)
	}
	table := strings.NewReader("id,note\n7,\"Thanks, Susan Miller!\"\n")
	file, err := input.Open(table, "notes.csv", input.Options{Need: w.Need()})
	if err != nil {
		log.Fatal(err)
	}
	if err := cmp.Or(w.Write(context.Background(), file), w.Close()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// id,note
	// 7,"Thanks, [PER]!"
}
