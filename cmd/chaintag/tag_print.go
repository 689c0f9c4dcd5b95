package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/records"
	"github.com/chaintag/chaintag/tagger/view"
)

// A printer tags the items of one file and prints them in the output format.
type printer struct {
	*tagging
	*output
	labeller   *tagger.Tagger
	layers     []string
	to         string
	format     corpus.Format // the same, if it is a corpus format
	unit       corpus.Unit
	spans      bool // whether any layer marks spans
	colour     bool
	idPrefix   string // keeps the sentences of several files apart
	fileMember []byte
	encoder    *tagger.Encoder
	buffer     tagger.Buffer
}

func (c *tagging) newPrinter(f *file, defaultFormat corpus.Format) *printer {
	p := &printer{tagging: c, labeller: c.quick, layers: c.tagger.Layers(), to: cmp.Or(c.to, defaultFormat.String()), unit: corpus.Bytes}
	switch p.to {
	case "jsonl", "documents":
		p.labeller, p.unit = c.tagger, c.in.opts.Offsets
	case "html":
		p.labeller = c.tagger
	case "pretty":
		p.spans = len(c.tagger.Types()) > 0
		p.colour = c.colour == "always" || c.colour == "auto" && os.Getenv("NO_COLOR") == "" && isTerminal(os.Stdout)
	case "redacted":
	default:
		_ = p.format.UnmarshalText([]byte(p.to)) // it has been checked
	}
	if f.oneOfMany {
		p.idPrefix, p.fileMember = fmt.Sprint(f.number, "-"), jsonlMembers(f.input(), nil)
	}
	return p
}

// newTextPrinter is for raw text, which gets all the fields of CoNLL-U that the model has.
func (c *tagging) newTextPrinter(f *file, defaultFormat corpus.Format) *printer {
	p := c.newPrinter(f, defaultFormat)
	if p.format == corpus.CoNLLU && len(c.model.options.Layers) == 0 && !c.detail.isWanted() {
		p.labeller = p.labeller.WithMorphology()
		p.layers = p.labeller.Layers()
	}
	return p
}

// corpus prints a document of a corpus.
func (p *printer) corpus(sources []*corpus.Sentence) error {
	if p.writesDocuments() {
		return p.corpusDocument(sources)
	}
	if p.format == corpus.CoNLLU {
		for _, source := range sources {
			p.identify(source, source.Line)
		}
	}
	if p.format != corpus.Auto && !p.detail.isWanted() {
		layers, err := p.labeller.LabelDocument(sources)
		for i := 0; i < len(sources) && err == nil; i++ {
			p.held = corpus.Append(p.held, sources[i], p.format, layers[i]...)
		}
		return err
	}
	sentences, err := p.labeller.TagSentences(sources)
	if err != nil {
		return err
	}
	analyses, err := p.detail.analyse(p.labeller, sources)
	for i := 0; i < len(sources) && err == nil; i++ {
		alone := tagger.Window{Text: sentences[i].Text, Offsets: p.unit}
		err = p.sentence(&sentences[i], sources[i], analyses[i], alone.Locator(), p.fileMember)
	}
	return err
}

func (p *printer) corpusDocument(sources []*corpus.Sentence) error {
	d, err := p.labeller.TagCorpus(sources)
	if err != nil {
		return err
	}
	if p.to == "documents" {
		return p.encoder.Encode(d)
	}
	text, err := d.Redacted(p.redact.options.Types...)
	p.held = append(p.held, text...)
	return err
}

// record prints a JSON record or a row of a table.
func (p *printer) record(r records.Record) error {
	source, err := r.Source()
	switch {
	case err != nil:
		return p.badRecord(err)
	case p.to == "documents":
		return p.encoder.Tag(p.ctx, p.labeller, source)
	case p.to == "redacted":
		var text strings.Builder
		if err := p.redactor.Redact(p.ctx, &text, source); err != nil {
			return err
		}
		p.held = r.AppendWith(p.held, text.String())
		return nil
	}
	var members []byte
	if p.to == "jsonl" {
		members = append(jsonlMembers(source.Input, ownMembers), p.fileMember...)
	}
	total := 0
	for w, err := range source.Windows(p.unit) {
		if err != nil {
			return err
		}
		n, err := p.window(&w, members, strconv.Itoa(r.Line)+"-")
		if err != nil {
			return err
		}
		total += n
	}
	if total == 0 && p.to == "jsonl" { // a record without words still gets a line
		p.held = appendJSONL(p.held, new(tagger.Sentence), nil, nil, extras{sentence: members})
	}
	return nil
}

func (p *printer) badRecord(fault error) error {
	if err := p.awaitTurn(); err != nil { // so that warnings keep their order
		return err
	}
	return p.skip(p.encoder, fault)
}

// window prints a part of a document, and returns how many sentences it had.
func (p *printer) window(w *tagger.Window, members []byte, idPrefix string) (int, error) {
	sentences, err := p.labeller.TagWindow(&p.buffer, w)
	if err != nil {
		return 0, err
	}
	if p.format == corpus.CoNLL && !p.detail.isWanted() {
		p.held = appendColumns(p.held, sentences)
		return len(sentences), p.flushIfFull()
	}
	locate, sources := w.Locator(), make([]*corpus.Sentence, len(sentences))
	for i, s := range sentences {
		if p.format != corpus.Auto || p.detail.isWanted() {
			sources[i] = s.Corpus().WithLayers()
			sources[i].NewParagraph = s.NewParagraph && p.format == corpus.CoNLLU
		}
		if p.format == corpus.CoNLLU {
			start, _ := locate(s.Start, s.End)
			p.identify(sources[i], idPrefix, start)
		}
	}
	analyses, err := p.detail.analyse(p.labeller, sources)
	for i := 0; i < len(sentences) && err == nil; i++ {
		err = p.sentence(&sentences[i], sources[i], analyses[i], locate, members)
	}
	return len(sentences), err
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
func appendColumns(dst []byte, sentences []tagger.Sentence) []byte {
	for i := range sentences {
		tokens := sentences[i].Tokens
		for t := range tokens {
			dst = append(dst, tokens[t].Text...)
			for _, label := range tokens[t].Labels {
				dst = append(append(dst, '\t'), label...)
			}
			dst = append(dst, '\n')
		}
		dst = append(dst, '\n')
	}
	return dst
}

// sentence prints a tagged sentence. The source is what it was made from, and the analysis may be nil.
func (p *printer) sentence(s *tagger.Sentence, source *corpus.Sentence, a *tagger.Analysis, locate locator, members []byte) error {
	more := extras{sentence: members}
	if a != nil {
		paths, err := p.detail.findPaths(a, source)
		if err != nil {
			return err
		}
		if p.detail.asCRFPP && p.format == corpus.CoNLL {
			return p.detail.writeCRFPP(p.output, source, a, paths)
		}
		for t, label := range paths[0].Labels {
			s.Tokens[t].Labels[0] = label
		}
		s.Entities = a.Entities(*s, paths[0].Labels)
		more = p.detail.addJSON(more, a, paths)
	}
	switch p.to {
	case "jsonl":
		p.held = appendJSONL(p.held, s, p.layers, locate, more)
	case "pretty":
		p.held = view.Pretty(p.held, s, p.spans, p.colour)
	case "html":
		p.held = view.HTML(p.held, s)
	default:
		p.held = corpus.Append(p.held, source, p.format, layersOf(s, p.layers)...)
	}
	return p.flushIfFull()
}

func layersOf(s *tagger.Sentence, names []string) []corpus.Layer {
	layers := make([]corpus.Layer, len(names))
	for l, name := range names {
		layers[l] = corpus.Layer{Name: name, Labels: make([]string, len(s.Tokens))}
		for t := range s.Tokens {
			layers[l].Labels[t] = s.Tokens[t].Labels[l]
		}
	}
	return layers
}
