// Tagfiles is a Beam pipeline from files of JSON lines to a file of documents.
//
//	tagfiles --input 'articles/*.jsonl' --output documents.jsonl --bad bad.jsonl
//
// It runs on Prism, in this process, unless --runner names another.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/textio"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/transforms/stats"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/x/beamx"

	tagbeam "github.com/chaintag/chaintag/integrations/beam"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/chinese"
	"github.com/chaintag/chaintag/tagger/dutch"
	"github.com/chaintag/chaintag/tagger/english"
	"github.com/chaintag/chaintag/tagger/french"
	"github.com/chaintag/chaintag/tagger/german"
	"github.com/chaintag/chaintag/tagger/italian"
	"github.com/chaintag/chaintag/tagger/japanese"
	"github.com/chaintag/chaintag/tagger/portuguese"
	"github.com/chaintag/chaintag/tagger/russian"
	"github.com/chaintag/chaintag/tagger/spanish"
)

var (
	input  = flag.String("input", "", "read the files that match this `PATTERN`")
	output = flag.String("output", "", "write the documents to this `FILE`")
	bad    = flag.String("bad", "", "write the bad records to this `FILE`")
	model  = flag.String("model", "detect", "use this `MODEL`: english, a file, or detect for that of each record's language")
	layers = flag.String("layers", "", "give only these `LAYERS`, such as upos,ner")
	field  = flag.String("field", "text", "tag the field of this `NAME`")
)

func init() {
	tagbeam.RegisterModel("english", english.Tagger)
	tagbeam.RegisterModel("detect", detecting)
	register.Function1x2(report)
	register.Function3x1(emptyIfNone)
}

func detecting() *tagger.Tagger {
	t, err := english.Tagger().WithLanguages(tagger.Languages{
		"de": german.Tagger, "es": spanish.Tagger, "fr": french.Tagger, "it": italian.Tagger, "ja": japanese.Tagger,
		"nl": dutch.Tagger, "pt": portuguese.Tagger, "ru": russian.Tagger, "zh": chinese.Tagger,
	})
	if err != nil {
		log.Fatal(err)
	}
	return t
}

func report(b tagbeam.BadRecord) (string, error) {
	line, err := json.Marshal(map[string]string{"error": b.Error, "record": string(b.Record)})
	return string(line), err
}

// write is textio.Write, but also replaces the file of an earlier run when there are no lines.
func write(s beam.Scope, path string, lines beam.PCollection) {
	textio.Write(s, path, lines)
	beam.ParDo0(s, emptyIfNone, stats.CountElms(s, lines), beam.SideInput{Input: beam.Create(s, path)})
}

func emptyIfNone(ctx context.Context, lines int, path string) error {
	if lines > 0 {
		return nil
	}
	system, err := filesystem.New(ctx, path)
	if err != nil {
		return err
	}
	defer system.Close()
	return filesystem.Write(ctx, system, path, nil)
}

func main() {
	flag.Parse()
	beam.Init()
	if *input == "" || *output == "" || *bad == "" {
		log.Fatal("give --input, --output and --bad")
	}
	options := tagbeam.Options{Model: *model, Field: *field, Layers: strings.FieldsFunc(*layers, func(r rune) bool { return r == ',' })}

	pipeline, s := beam.NewPipelineWithRoot()
	records := tagbeam.ReadRecords(s, *input)
	documents, rejected := tagbeam.TagRecords(s, options, records)
	tagbeam.CheckCounts(s, records, documents, rejected)
	write(s, *output, documents)
	write(s, *bad, beam.ParDo(s, report, rejected))

	result, err := beamx.RunWithMetrics(context.Background(), pipeline)
	if err != nil {
		log.Fatal(err)
	}
	if result == nil { // as after a dry run
		return
	}
	for _, counter := range result.Metrics().AllMetrics().Counters() {
		if counter.Namespace() == "chaintag" {
			fmt.Println(counter.Name(), counter.Result())
		}
	}
}
