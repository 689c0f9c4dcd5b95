package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/cmd/chaintag/internal/render"
	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

// A printer tags the items of one file and appends them in the output format.
type printer struct {
	tagger     *tagger.Tagger
	layers     []string
	to         string
	format     corpus.Format // the same, if it is a corpus format
	unit       corpus.Unit
	detail     detail
	spans      bool // whether any layer marks spans
	colour     bool
	idPrefix   string // keeps the sentences of several files apart
	fileMember []byte
	buffer     tagger.Buffer
}

func (c *tagging) newPrinter(from corpus.Format, full, quick *tagger.Tagger) *printer {
	p := &printer{tagger: quick, layers: full.Layers(), unit: c.in.opts.Offsets, detail: c.detail}
	if from == corpus.Text || from == corpus.Lines || c.detail.asCRFPP && from != corpus.JSONL {
		from = corpus.CoNLL
	}
	switch p.to = cmp.Or(c.to, from.String()); p.to {
	case "jsonl", "html":
		p.tagger = full
	case "pretty":
	default:
		_ = p.format.UnmarshalText([]byte(p.to)) // it has been checked
	}
	p.spans = slices.ContainsFunc(full.Models(), func(m tagger.Model) bool { return m.Description().Scheme != corpus.None })
	p.colour = c.colour == "always" || c.colour == "auto" && os.Getenv("NO_COLOR") == "" && isTerminal(os.Stdout)
	return p
}

// sentence prints a sentence of a corpus.
func (p *printer) sentence(dst []byte, source *corpus.Sentence) ([]byte, error) {
	if p.format == corpus.CoNLLU {
		p.identify(source, source.Line)
	}
	if p.format != corpus.Auto && !p.detail.isWanted() {
		layers, err := p.tagger.Label(source)
		if err != nil {
			return nil, err
		}
		return corpus.Append(dst, source, p.format, layers...), nil
	}
	s, err := p.tagger.TagSentence(source)
	if err != nil {
		return nil, err
	}
	return p.print(dst, &s, source, render.NewOffsets(s.Text, p.unit, 0), p.fileMember)
}

// piece prints a part of a stream of raw text.
func (p *printer) piece(dst []byte, text piece) ([]byte, error) {
	return p.text(dst, text, p.fileMember, "")
}

// record prints a JSON record. One without words still gets a line of JSON.
func (p *printer) record(dst []byte, line recordLine) ([]byte, error) {
	text, members, err := line.parse()
	if err != nil {
		return nil, err
	}
	var whole piece
	whole.Text, whole.NewParagraph, members = text, true, append(members, p.fileMember...)
	out, err := p.text(dst, whole, members, fmt.Sprint(line.number, "-"))
	if err == nil && len(out) == len(dst) && p.to == "jsonl" {
		out = render.JSON(dst, new(tagger.Sentence), nil, render.NewOffsets("", p.unit, 0), render.Extras{Sentence: members})
	}
	return out, err
}

func (p *printer) text(dst []byte, text piece, members []byte, idPrefix string) (_ []byte, err error) {
	offsets := render.NewOffsets(text.Text, p.unit, text.units)
	sentences := p.tagger.TagInto(&p.buffer, text.Text)
	if len(sentences) > 0 {
		sentences[0].NewParagraph, err = text.NewParagraph, p.tagger.CheckText()
	}
	for i := 0; i < len(sentences) && err == nil; i++ {
		s := &sentences[i]
		if p.format == corpus.CoNLL && !p.detail.isWanted() {
			dst = appendColumns(dst, s)
			continue
		}
		var words *corpus.Sentence
		if p.format != corpus.Auto || p.detail.isWanted() {
			words = s.Corpus().WithLayers()
			words.NewParagraph = words.NewParagraph && p.format == corpus.CoNLLU
		}
		if p.format == corpus.CoNLLU {
			p.identify(words, idPrefix, text.bytes+s.Start)
		}
		dst, err = p.print(dst, s, words, offsets, members)
	}
	return dst, err
}

// identify gives a sentence the id that CoNLL-U demands, if it has none. The id
// is its place in the input, which threads know without counting together.
func (p *printer) identify(s *corpus.Sentence, place ...any) {
	const comment = "# sent_id = "
	isCoNLLU := s.Layout != nil && s.Layout.Format == corpus.CoNLLU
	if !isCoNLLU && !slices.ContainsFunc(s.Comments, func(c string) bool { return strings.HasPrefix(c, comment) }) {
		s.Comments = append(s.Comments, comment+p.idPrefix+fmt.Sprint(place...))
	}
}

// appendColumns is corpus.Append for tokenized text, which needs no escapes.
func appendColumns(dst []byte, s *tagger.Sentence) []byte {
	for i := range s.Tokens {
		dst = append(dst, s.Tokens[i].Text...)
		for _, label := range s.Tokens[i].Labels {
			dst = append(append(dst, '\t'), label...)
		}
		dst = append(dst, '\n')
	}
	return append(dst, '\n')
}

// print appends a tagged sentence. The source is what it was made from.
func (p *printer) print(dst []byte, s *tagger.Sentence, source *corpus.Sentence, offsets *render.Offsets, members []byte) ([]byte, error) {
	extras := render.Extras{Sentence: members}
	if p.detail.isWanted() {
		a, paths, err := p.detail.analyse(p.tagger, source)
		if err != nil {
			return nil, err
		}
		if p.detail.asCRFPP && p.format == corpus.CoNLL {
			return p.detail.appendCRFPP(dst, source, a, paths), nil
		}
		relabel(s, p.layers[0], a, paths[0].Labels, p.spans)
		extras = p.detail.addJSON(extras, a, paths)
	}
	switch p.to {
	case "jsonl":
		return render.JSON(dst, s, p.layers, offsets, extras), nil
	case "pretty":
		return render.Pretty(dst, s, p.spans, p.colour), nil
	case "html":
		return render.HTML(dst, s), nil
	}
	layers := make([]corpus.Layer, len(p.layers))
	for l, name := range p.layers {
		layers[l] = corpus.Layer{Name: name, Labels: make([]string, len(s.Tokens))}
		for t := range s.Tokens {
			layers[l].Labels[t] = s.Tokens[t].Labels[l]
		}
	}
	return corpus.Append(dst, source, p.format, layers...), nil
}
