package tagger

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// A session is one goroutine's memory for tagging, its word caches above all.
type session struct {
	*Tagger
	splitting tokenize.Buffer
	runs      []run // by stage
	words     []string
	spans     []corpus.Span
}

// A run is what a stage made of the last sentence.
type run struct {
	scorer  *labeller.Scorer
	lattice *crf.Lattice
	columns [][]string
	path    []int
	labels  [][]string // by layer
}

// A freeList keeps idle sessions. A sync.Pool would drop them, and all that
// they have learnt, whenever the garbage collector runs.
type freeList struct {
	sync.Mutex
	idle []*session
}

func (t *Tagger) acquire() *session {
	t.sessions.Lock()
	if last := len(t.sessions.idle) - 1; last >= 0 {
		defer t.sessions.Unlock()
		s := t.sessions.idle[last]
		t.sessions.idle = t.sessions.idle[:last]
		return s
	}
	t.sessions.Unlock()
	s := &session{Tagger: t}
	for _, stage := range t.stages {
		s.runs = append(s.runs, run{
			scorer: stage.model.NewScorer(), lattice: stage.model.CRF.NewLattice(),
			columns: make([][]string, len(stage.Inputs)), labels: make([][]string, len(stage.Layers)),
		})
	}
	return s
}

func (s *session) release() {
	s.sessions.Lock()
	defer s.sessions.Unlock()
	if n := len(s.sessions.idle); n == 0 || n < runtime.GOMAXPROCS(0) {
		s.sessions.idle = append(s.sessions.idle, s)
	}
}

// label runs the first so many stages. The sentence is nil for bare words.
func (s *session) label(words []string, sentence *corpus.Sentence, stages int) error {
	for i, stage := range s.stages[:stages] {
		r := &s.runs[i]
		err := s.score(i, r.lattice, words, sentence)
		if err == nil {
			r.path, err = s.decode(r.lattice, r.path)
		}
		if err != nil {
			return locate(sentence, err)
		}
		for layer := range r.labels {
			r.labels[layer] = stage.labels.appendShown(r.labels[layer][:0], layer, r.path)
		}
	}
	return nil
}

func (t *Tagger) decode(lattice *crf.Lattice, path []int) ([]int, error) {
	if t.options.Posterior {
		return lattice.Posterior(path)
	}
	return lattice.Best(path)
}

// score fills a lattice for stage i, once the stages before it have run.
func (s *session) score(i int, lattice *crf.Lattice, words []string, sentence *corpus.Sentence) error {
	in, err := s.input(i, words, sentence)
	if err == nil {
		err = s.runs[i].scorer.Fill(lattice, in)
	}
	if err == nil && s.biases != nil {
		scores, stride := lattice.Scores()
		for t := range in.Len {
			vec.Axpy(scores[t*stride:][:len(s.biases[i])], 1, s.biases[i])
		}
	}
	return err
}

func (s *session) input(i int, words []string, sentence *corpus.Sentence) (in labeller.Input, err error) {
	stage := s.stages[i]
	in = labeller.Input{Len: len(words), Columns: s.runs[i].columns}
	if stage.Attributes {
		if sentence == nil || len(sentence.Attributes) != len(words) {
			return in, errors.New("the model reads attributes that come with each token, and there are none; give it CRFsuite's format")
		}
		in.Attributes = sentence.Attributes
	}
	for c, name := range stage.Inputs {
		switch from, part := s.find(name); {
		case name == wordColumn && sentence != nil && sentence.Layout != nil && sentence.Layout.Word < 0:
			return in, errors.New("the model reads words, and this format has only attributes; give it text or columns")
		case name == wordColumn:
			in.Columns[c] = words
		case 0 <= from && from < i:
			in.Columns[c] = s.runs[from].labels[part]
		case sentence == nil:
			return in, s.CheckText()
		default:
			if in.Columns[c], err = readColumn(sentence, name); err != nil {
				return in, fmt.Errorf("%w; the model was trained with that column", err)
			}
		}
	}
	return in, nil
}

// readColumn is [corpus.Sentence.Column] for sentences that callers may have made.
func readColumn(s *corpus.Sentence, name string) ([]string, error) {
	column, err := s.Column(name)
	if err == nil && len(column) != s.Len() {
		err = fmt.Errorf("column %q has %d entries for %d words", name, len(column), s.Len())
	}
	return column, err
}

// locate adds to an error the place of the sentence, or of the token at fault.
func locate(s *corpus.Sentence, err error) error {
	if _, located := errors.AsType[*corpus.ParseError](err); located || s == nil || s.File == "" {
		return err
	}
	if value, ok := errors.AsType[*features.ValueError](err); ok {
		return &corpus.ParseError{File: s.File, Line: s.LineOf(value.Token), Err: value.Err}
	}
	return &corpus.ParseError{File: s.File, Line: s.Line, Err: err}
}

// labelsOf returns the last sentence's labels in a layer.
func (s *session) labelsOf(layer string) []string {
	stage, part := s.find(layer)
	return s.runs[stage].labels[part]
}

// Label returns the labels for a sentence of a corpus, one layer for each of
// [Tagger.Layers].
func (t *Tagger) Label(sentence *corpus.Sentence) ([]corpus.Layer, error) {
	s := t.acquire()
	defer s.release()
	if err := s.label(sentence.Words(), sentence, len(t.stages)); err != nil {
		return nil, err
	}
	layers := make([]corpus.Layer, len(t.layers))
	for i, name := range t.layers {
		layers[i] = corpus.Layer{Name: name, Labels: slices.Clone(s.labelsOf(name))}
	}
	return layers, nil
}

// LabelDocument is like [Tagger.Label] for the sentences of one document, as
// [corpus.Documents] groups them. A model may use each in labelling the others.
func (t *Tagger) LabelDocument(sentences []*corpus.Sentence) ([][]corpus.Layer, error) {
	layers := make([][]corpus.Layer, len(sentences))
	for i, sentence := range sentences {
		var err error
		if layers[i], err = t.Label(sentence); err != nil {
			return nil, err
		}
	}
	return layers, nil
}

// tag labels the sentences of one window of a document, and puts them in b in
// place of what it held. The sources are nil for raw text.
func (s *session) tag(b *Buffer, text string, split []tokenize.Sentence, sources []*corpus.Sentence) (err error) {
	words := 0
	for _, sentence := range split {
		words += len(sentence.Words)
	}
	b.reset(words, len(s.layers))
	for i, sentence := range split {
		var source *corpus.Sentence
		if sources != nil {
			source = sources[i]
		}
		err = cmp.Or(err, s.add(b, text, sentence, source))
	}
	return err
}

func (b *Buffer) reset(words, layers int) {
	b.sentences, b.entities = b.sentences[:0], b.entities[:0]
	b.tokens, b.labels = vec.Resize(b.tokens, words)[:0], vec.Resize(b.labels, words*layers)[:0]
}

// take lengthens a list within its capacity, and returns the new part.
func take[T any](list *[]T, n int) []T {
	from := len(*list)
	*list = (*list)[:from+n]
	return (*list)[from : from+n : from+n]
}

// add labels a sentence of text and adds it to b. The source may be nil.
func (s *session) add(b *Buffer, text string, split tokenize.Sentence, source *corpus.Sentence) error {
	next, size := utf8.DecodeRuneInString(text[split.End:])
	b.sentences = append(b.sentences, Sentence{
		Text: text[split.Start:split.End], Start: split.Start, End: split.End, Tokens: take(&b.tokens, len(split.Words)),
		NewParagraph: split.NewParagraph, spaceAfter: size == 0 || unicode.IsSpace(next),
	})
	sentence := &b.sentences[len(b.sentences)-1]
	s.words = s.words[:0]
	for i, w := range split.Words {
		s.words = append(s.words, w.Text)
		sentence.Tokens[i] = Token{w.Text, w.Start, w.End, take(&b.labels, len(s.layers)), w.Joined, &s.layers}
	}
	if err := s.label(s.words, source, len(s.stages)); err != nil {
		clear(b.labels[len(b.labels)-len(s.words)*len(s.layers):])
		return err
	}
	first := len(b.entities)
	for l, layer := range s.layers {
		for i, label := range s.labelsOf(layer) {
			sentence.Tokens[i].Labels[l] = label
		}
		b.entities = s.appendEntities(b.entities, text, sentence.Tokens, layer)
	}
	if len(b.entities) > first {
		sentence.Entities = slices.Clip(b.entities[first:])
	}
	return nil
}

func (s *session) appendEntities(dst []Entity, text string, tokens []Token, layer string) []Entity {
	i, _ := s.find(layer)
	labels := s.stages[i].labels
	if labels.scheme == corpus.None {
		return dst
	}
	s.spans = corpus.AppendSpans(s.spans[:0], s.labelsOf(layer))
	for _, span := range s.spans {
		start, end := tokens[span.Start].Start, tokens[span.End-1].End
		e := Entity{text[start:end], span.Type, start, end, span.Start, span.End, layer, 0}
		if !s.options.SkipConfidence {
			e.Confidence = labels.confidence(s.runs[i].lattice, span)
		}
		dst = append(dst, e)
	}
	return dst
}
