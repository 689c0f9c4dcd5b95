package output

import (
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/tagger"
)

// columns is the writer of the formats of package corpus.
type columns struct {
	bySentence
	format corpus.Format
}

func inColumns(format corpus.Format) writer {
	c := columns{format: format}
	c.bySentence = c.sentence
	return inParts(c)
}

func (c columns) begin(p *printer) error {
	if c.format == corpus.CSV && (p.file.Corpus == nil || p.file.Format != corpus.CSV) {
		return optionErrorf("%v csv needs CSV input with a word on each row; pipe %[1]v conll into 'chaintag convert --to csv'", advice.To)
	}
	// Raw text gets all the fields of CoNLL-U that the model has.
	if c.format == corpus.CoNLLU && p.file.Corpus == nil && len(p.tagger.Options().Layers) == 0 {
		p.labeller = p.labeller.WithMorphology()
	}
	return nil
}

// corpus spares the search for entities, which columns do not show.
func (c columns) corpus(p *printer, sources []*corpus.Sentence) error {
	for i := 0; i < len(sources) && c.format == corpus.CoNLLU; i++ {
		p.identify(sources[i], 0, sources[i].Line)
	}
	if p.options.analyses() {
		return c.bySentence.corpus(p, sources)
	}
	layers, err := p.labeller.LabelDocument(sources)
	for i := 0; i < len(sources) && err == nil; i++ {
		p.held = corpus.Append(p.held, sources[i], c.format, layers[i]...)
	}
	return err
}

// together labels documents as one, so that each of their words is looked up once.
func (c columns) together(p *printer, documents [][]*corpus.Sentence) error {
	if c.corpus(p, slices.Concat(documents...)) == nil {
		return nil
	}
	return printEach(p, documents, c.corpus) // up to the one at fault
}

func (c columns) sentence(p *printer, s *sentence) error {
	source := s.source
	switch {
	case p.options.Detail != nil:
		return p.options.Detail.printCRFPP(p, s)
	case source == nil && c.format == corpus.CoNLL:
		p.held = appendTokens(p.held, s.Tokens)
		return nil
	case source == nil:
		source = wordsOf(s.Sentence)
		source.NewParagraph = s.NewParagraph && c.format == corpus.CoNLLU
		if c.format == corpus.CoNLLU {
			start, _ := s.locate(s.Start, s.End)
			p.identify(source, s.line, start)
		}
	}
	p.held = corpus.Append(p.held, source, c.format, layersOf(s.Tokens, p.layers)...)
	return nil
}

// appendTokens is corpus.Append for tokenized text, which needs no escapes.
func appendTokens(dst []byte, tokens []tagger.Token) []byte {
	for t := range tokens {
		dst = append(dst, tokens[t].Text...)
		for _, label := range tokens[t].Labels {
			dst = append(append(dst, '\t'), label...)
		}
		dst = append(dst, '\n')
	}
	return append(dst, '\n')
}

// identify gives a sentence the id that CoNLL-U demands, if it has none. The id
// is its place in the input, which threads know without counting together: the
// file's number, the record's line or 0, and the place within that.
func (p *printer) identify(s *corpus.Sentence, record, place int) {
	id := "# sent_id = "
	isCoNLLU := s.Layout != nil && s.Layout.Format == corpus.CoNLLU
	if isCoNLLU || slices.ContainsFunc(s.Comments, func(c string) bool { return strings.HasPrefix(c, id) }) {
		return
	}
	if p.options.NameFiles {
		id += strconv.Itoa(p.files) + "-"
	}
	if record > 0 {
		id += strconv.Itoa(record) + "-"
	}
	s.Comments = append(s.Comments, id+strconv.Itoa(place))
}

func layersOf(tokens []tagger.Token, names []string) []corpus.Layer {
	layers := make([]corpus.Layer, len(names))
	for l, name := range names {
		layers[l] = corpus.Layer{Name: name, Labels: make([]string, len(tokens))}
		for t := range tokens {
			layers[l].Labels[t] = tokens[t].Labels[l]
		}
	}
	return layers
}
