package output

import (
	"cmp"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/input"
	"github.com/chaintag/chaintag/tagger/internal/display"
)

// bySentence is the writer of a format that prints each sentence by itself.
type bySentence func(p *printer, s *sentence) error

// A sentence is a tagged one, and what is known of where it stands.
type sentence struct {
	*tagger.Sentence
	origin
	source *corpus.Sentence // its words in columns; nil for raw text that is not analysed
	locate func(start, end int) (int, int)

	analysis *tagger.Analysis // nil unless the options need it
	paths    []tagger.Path
}

// An origin is the record that a sentence is from, or the zero value.
type origin struct {
	line    int
	members []byte // for its JSON, each after a comma
}

func (bySentence) begin(p *printer) error {
	p.spans = len(p.labeller.Types()) > 0
	return nil
}

func (b bySentence) text(p *printer) error {
	size := func(w tagger.Window) int { return len(w.Text) }
	return share(p, p.labeller.Assign(p.file.Windows(p.unit)), size, func(p *printer, w tagger.Window) error {
		_, err := b.window(p, &w, origin{})
		return err
	})
}

func (b bySentence) record(p *printer, r input.Record) error {
	source, err := r.Source()
	if err != nil {
		return p.badRecord(err)
	}
	_, err = b.document(p, source, origin{line: r.Line})
	return err
}

// document prints a record's text, and returns how many sentences it had.
func (b bySentence) document(p *printer, source tagger.Source, from origin) (total int, err error) {
	for w, err := range p.labeller.Assign(source.Windows(p.unit)) {
		if err != nil {
			return 0, err
		}
		n, err := b.window(p, &w, from)
		if err != nil {
			return 0, err
		}
		total += n
	}
	return total, nil
}

func (b bySentence) window(p *printer, w *tagger.Window, from origin) (int, error) {
	tagged, err := w.Tagger.TagWindow(&p.buffer, w)
	if err != nil {
		return 0, err
	}
	var sources []*corpus.Sentence
	for i := 0; i < len(tagged) && p.options.analyses(); i++ {
		sources = append(sources, wordsOf(&tagged[i]))
	}
	return len(tagged), b.each(p, w.Tagger, tagged, sources, sentence{origin: from, locate: w.Locator()})
}

func wordsOf(s *tagger.Sentence) *corpus.Sentence { return s.Corpus().WithLayers() }

func (b bySentence) corpus(p *printer, sources []*corpus.Sentence) error {
	tagged, err := p.labeller.TagSentences(sources)
	if err != nil {
		return err
	}
	return b.each(p, p.labeller, tagged, sources, sentence{})
}

// each prints sentences that t tagged together. What they share is in s.
func (b bySentence) each(p *printer, t *tagger.Tagger, tagged []tagger.Sentence, sources []*corpus.Sentence, s sentence) (err error) {
	var analyses []*tagger.Analysis
	if p.options.analyses() {
		analyses, err = t.AnalyseDocument(sources, "")
	}
	for i := 0; i < len(tagged) && err == nil; i++ {
		s.Sentence = &tagged[i]
		if sources != nil {
			s.source = sources[i]
		}
		if p.file.Corpus != nil { // whose offsets count from each sentence
			s.locate = (&tagger.Window{Text: s.Text, Offsets: p.unit}).Locator()
		}
		if analyses != nil {
			if err := s.analyse(analyses[i], &p.options); err != nil {
				return err
			}
		}
		err = cmp.Or(b(p, &s), p.flushIfFull())
	}
	return err
}

func printPretty(p *printer, s *sentence) error {
	p.held = display.Pretty(p.held, s.Sentence, p.spans, p.options.Colour)
	return nil
}

func printHTML(p *printer, s *sentence) error {
	p.held = display.HTML(p.held, s.Sentence)
	return nil
}
