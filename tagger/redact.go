package tagger

import (
	"context"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/tagger/internal/redact"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// A Redactor copies documents with personal data replaced by stand-ins, as in
// "[PER]". It hides what the model, the built-in patterns and the user's rules
// find, the values of keys such as "phone", and each repeat of a name in its
// document. Every other byte stays. What it misses stays readable.
//
// It is safe for concurrent use. Its numbers and counts run on from one
// document to the next, so make a new one for each job.
type Redactor struct {
	// Threads is how many share a long document; 0 means all cores.
	Threads int

	engine *redact.Engine
}

// NewRedactor returns a redactor of the given types of entity, by default all.
// Unless t's layers were chosen, it also uses those that are given on request.
func (t *Tagger) NewRedactor(types ...string) (*Redactor, error) {
	return t.NewRedactorWith(RedactOptions{Types: types})
}

// Redact writes a document of any length to w, in bounded memory.
//
// So that a name is hidden before its first find too, it writes nothing until it
// has read all, and keeps what is over 4 MB in a temporary file. Plain text that
// comes slowly is an exception: after each second of waiting, the finished lines
// are written.
func (r *Redactor) Redact(ctx context.Context, w io.Writer, source Source) error {
	if source.Reader == nil {
		source.Reader = strings.NewReader(source.Text)
	}
	return r.engine.Redact(ctx, w, source.Reader, source.Markup.forEngine(), r.Threads)
}

func (m Markup) forEngine() redact.Markup {
	if m == nil {
		return nil
	}
	return func(r io.Reader) iter.Seq2[redact.Run, error] {
		return func(yield func(redact.Run, error) bool) {
			m(r)(func(run Run, err error) bool { return yield(redact.Run(run), err) })
		}
	}
}

// Removed adds one to the removed parts of [Redactor.Counts]. It is for a caller that
// redacts a format of its own, and leaves out a part that it cannot read.
func (r *Redactor) Removed() { r.engine.Removed() }

// Rewrote tells the map, if there is one, of a document that was encoded again
// after its edits, as a mail is. Then that too can be restored byte for byte.
func (r *Redactor) Rewrote(original, redacted string) error {
	return r.engine.Rewrote(original, redacted)
}

// Counts returns how many things have been hidden so far, by type, and how many
// parts have been removed.
func (r *Redactor) Counts() (hidden map[string]int, removed int) { return r.engine.Counts() }

// NewRedactorWith is like [Tagger.NewRedactor], with all the options.
func (t *Tagger) NewRedactorWith(o RedactOptions) (*Redactor, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	model, err := t.spanLayers()
	if err != nil {
		return nil, err
	}
	config := redact.Config{Keep: o.Keep, IsCommon: redact.CommonWords(t.WordTable()), Numbered: o.Replace == ByNumber, Map: o.Map}
	if o.Replace == ByHash {
		config.Key = slices.Clone(o.Key)
	}
	known := redact.OwnTypes()
	for _, rule := range slices.Concat(t.Options().Rules, o.Rules) {
		typ, find, err := stage.InText(rule)
		if err != nil {
			return nil, err
		}
		config.Rules, known = append(config.Rules, redact.Rule{Type: typ, Find: find}), append(known, typ)
	}
	if model != nil {
		known = append(known, model.Types()...)
	}
	if config.Hides, err = chooseTypes(o.Types, known); err != nil {
		return nil, err
	}
	if model != nil && t.languages != nil {
		config.Model = model.byParagraph(config.Hides, o.Threshold)
	} else if model != nil {
		config.Model = model.asModel(config.Hides, o.Threshold)
	}
	return &Redactor{engine: redact.New(config)}, nil
}

// chooseTypes says of each known type whether it is wanted. By default all are.
func chooseTypes(wanted, known []string) (map[string]bool, error) {
	hides := map[string]bool{}
	for _, typ := range known {
		hides[typ] = len(wanted) == 0 || slices.Contains(wanted, typ)
	}
	for _, typ := range wanted {
		if !hides[typ] {
			return nil, fmt.Errorf("there is no type %q to redact, only %s", typ, strings.Join(slices.Sorted(maps.Keys(hides)), ", "))
		}
	}
	return hides, nil
}

// spanLayers returns a tagger with just the layers that redaction needs: those that mark
// spans, or else upos, or else it is nil. It has no rules, as they would overrule the model.
func (t *Tagger) spanLayers() (*Tagger, error) {
	p, options := t.pipeline, t.Options()
	options.Layers, options.Rules, options.SkipConfidence = nil, nil, true
	for _, s := range p.Stages {
		isWanted := s.GivesAny(p.Layers...) || !slices.Contains(p.Running, s)
		if isWanted && (s.MarksSpans() || len(options.Bias) > 0) { // a bias may be for any layer
			options.Layers = append(options.Layers, s.Layers...)
		}
	}
	if len(options.Layers) == 0 && slices.Contains(p.Layers, partsOfSpeech) {
		options.Layers = []string{partsOfSpeech}
	}
	if len(options.Layers) == 0 {
		return nil, nil
	}
	lean, err := t.With(options)
	if err != nil {
		return nil, err
	}
	return lean, lean.CheckText()
}
