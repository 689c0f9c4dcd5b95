// Package tagbeam has transforms for Apache Beam's Go SDK, from text or JSON
// records to documents. A document is the line of JSON that
// "chaintag tag --to documents" writes; [tagger.Document] unmarshals it.
//
// The counters "records", "documents", "bad_records" and "model_loads" are in the namespace "chaintag".
package tagbeam

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/markup"
	"github.com/chaintag/chaintag/tagger/records"
)

// Options say how to tag. They travel to the workers, so they name the model.
type Options struct {
	// Model is a name that was given to [RegisterModel], or else a file that every
	// worker can read by one of Beam's file systems, such as gs://bucket/ner.model.
	Model  string
	Layers []string // as in [tagger.Options]
	// Field is that of a record to tag, as in [records.Options].
	Field string
	// From is "text", the default, "html" or "markdown".
	From string
	// Offsets is "bytes", the default, "runes" or "utf16".
	Offsets string
	Omit    tagger.Omit
}

// A BadRecord is an element that could not be tagged.
type BadRecord struct {
	Record []byte // as it came, which may not be UTF-8
	Error  string
}

// TagText takes a PCollection of strings, each the text of a document. It gives
// one of JSON strings, and one of [BadRecord].
func TagText(s beam.Scope, o Options, texts beam.PCollection) (documents, bad beam.PCollection) {
	return beam.ParDo2(s.Scope("chaintag.TagText"), &tagFn{Options: o}, texts)
}

// TagRecords is like [TagText] for JSON objects, such as those of
// [ReadRecords]. Their other fields become the document's input. A blank line is no record.
func TagRecords(s beam.Scope, o Options, lines beam.PCollection) (documents, bad beam.PCollection) {
	return beam.ParDo2(s.Scope("chaintag.TagRecords"), &tagFn{Options: o, Records: true}, lines)
}

func init() {
	beam.RegisterType(reflect.TypeFor[BadRecord]())
	register.DoFn4x1[context.Context, string, func(string), func(BadRecord), error](new(tagFn))
	register.Emitter1[string]()
	register.Emitter1[BadRecord]()
}

const namespace = "chaintag"

var (
	recordCount   = beam.NewCounter(namespace, "records")
	documentCount = beam.NewCounter(namespace, "documents")
	badCount      = beam.NewCounter(namespace, "bad_records")
	loadCount     = beam.NewCounter(namespace, "model_loads")
)

type tagFn struct {
	Options Options
	Records bool

	tagger  *tagger.Tagger
	markup  tagger.Markup
	encoder *tagger.Encoder
	line    strings.Builder
}

// prepare is not Beam's Setup, in which counters do not count.
func (fn *tagFn) prepare(ctx context.Context) (err error) {
	o := fn.Options
	fn.markup, err = markup.Named(cmp.Or(o.From, "text"))
	if err != nil {
		return fmt.Errorf("Options.From: %w", err)
	}
	var unit corpus.Unit
	if err := unit.UnmarshalText([]byte(cmp.Or(o.Offsets, "bytes"))); err != nil {
		return err
	}
	fn.encoder = tagger.NewEncoder(&fn.line)
	fn.encoder.Offsets, fn.encoder.Omit = unit, o.Omit
	fn.encoder.Threads = 1 // the runner shares out the bundles
	t, err := load(ctx, o.Model)
	if err != nil {
		return err
	}
	chosen := t.Options()
	chosen.Layers = o.Layers
	fn.tagger, err = t.With(chosen)
	return err
}

func (fn *tagFn) ProcessElement(ctx context.Context, element string, emit func(string), reject func(BadRecord)) error {
	if fn.tagger == nil {
		if err := fn.prepare(ctx); err != nil {
			return err
		}
	}
	if fn.Records && isBlank(element) {
		return nil
	}
	source, err := fn.sourceOf(element)
	if err == nil {
		fn.line.Reset()
		err = fn.encoder.Tag(ctx, fn.tagger, source)
		if err != nil && !errors.Is(err, tagger.ErrLanguage) {
			return err
		}
	}
	if err != nil {
		badCount.Inc(ctx, 1)
		reject(BadRecord{[]byte(element), err.Error()})
		return nil
	}
	documentCount.Inc(ctx, 1)
	emit(strings.TrimSuffix(fn.line.String(), "\n"))
	return nil
}

func isBlank(line string) bool { return strings.Trim(line, " \t\r\n\ufeff") == "" }

func (fn *tagFn) sourceOf(element string) (tagger.Source, error) {
	if !utf8.ValidString(element) {
		return tagger.Source{}, errors.New("this is not UTF-8; convert it to that")
	}
	if !fn.Records {
		return tagger.Source{Text: element, Markup: fn.markup}, nil
	}
	source, err := records.Parse(strings.TrimPrefix(element, "\ufeff"), records.Options{Field: fn.Options.Field, Markup: fn.markup}).Source()
	if located, ok := errors.AsType[*corpus.ParseError](err); ok {
		err = errors.New(advice.Reword(located.Err, func(o advice.Option) string { return strings.TrimPrefix(o.String(), "records.") })) // an element has no file or line
	}
	return source, err
}
