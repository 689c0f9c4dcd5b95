package corpus

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/jsonarray"
	"github.com/chaintag/chaintag/internal/textio"
)

// A recordParser turns records into sentences, and counts those it leaves out.
type recordParser struct {
	*Reader
	items *jsonarray.Reader // of the format JSON

	// What the file has shown so far.
	started    bool            // a record
	annotated  bool            // a record with a list of spans
	arrayKey   string          // of the array that held the last record
	spanKeys   map[string]bool // keys of spans, beyond the usual ones
	spanLayers []string
	layout     *Layout

	leftOut       map[string]int // by reason
	rejectedSpans int
}

func (r *Reader) newRecordParser() *recordParser {
	p := &recordParser{Reader: r, spanKeys: map[string]bool{}, leftOut: map[string]int{}}
	if r.format == JSON {
		p.items = jsonarray.NewReader(r.source, r.name, r.opts.Encoding, r.recordLimit())
		p.items.IsList = isListOfRecords
	}
	return p
}

func (p *recordParser) parse() {
	records := p.readRecords()
	faults, err := p.queue, p.err // these come after the records before them
	p.queue, p.err, p.faulty = nil, nil, false
	for _, r := range records {
		p.convert(r)
	}
	p.queue, p.err = append(p.queue, faults...), err
	if errors.Is(p.err, io.EOF) {
		p.reportLeftOut()
	}
}

// readRecords usually returns one. But a text without labels counts as
// unannotated only if others have spans, so at the start of a file it reads on until
// it finds some. It never does so for a name without an extension, which may be a pipe.
func (p *recordParser) readRecords() (records []*record) {
	const maxRecords, maxBytes = 1000, 16 << 20
	lookAhead := !p.started && extension(p.name) != ""
	for size := 0; p.err == nil && !p.faulty; {
		r := p.nextRecord()
		if r == nil || p.faulty {
			continue
		}
		p.started = true
		p.annotated = p.annotated || r.spanLayers != nil && r.hasText()
		records = append(records, r)
		size += len(r.text) + len(r.words)
		hasLabels := !r.isBare() && r.leftOut == ""
		if !lookAhead || hasLabels || len(records) > maxRecords || size > maxBytes {
			break
		}
	}
	return records
}

// nextRecord returns nil if the input that it read made none.
func (p *recordParser) nextRecord() *record {
	switch p.format {
	case JSON:
		return p.nextJSONItem()
	case JSONL:
		return p.nextJSONLine()
	}
	p.err = io.EOF // a document of brat is one record
	return p.readBrat()
}

// convert queues the sentences of a record.
func (p *recordParser) convert(r *record) {
	if r.isBare() && p.annotated {
		r.leftOut = unannotated
	}
	if r.leftOut != "" {
		p.leftOut[r.leftOut]++
		return
	}
	p.rejectedSpans += r.rejectedSpans
	for _, warning := range r.warnings {
		p.warnOncef(warning, r.line, "%s", warning)
	}
	sentences, err := p.sentences(r)
	if err != nil {
		p.faultf(r.line, "%w", err)
	}
	p.emit(sentences...)
}

func (p *recordParser) sentences(r *record) ([]*Sentence, error) {
	if err := r.tokenize(p.opts.Tokenize); err != nil {
		return nil, err
	}
	if len(r.words) == 0 && len(r.spans) > 0 {
		return nil, errors.New("record has spans but no words; restore its text")
	}
	if err := p.label(r); err != nil {
		return nil, err
	}
	sentences := r.sentences()
	for i, s := range sentences {
		if s.Len() > maxWords {
			return nil, fmt.Errorf("sentence has more than %d words; mark where sentences end", maxWords)
		}
		if p.layout == nil || !slices.Equal(p.layout.Names, s.Layout.Names) {
			p.layout = s.Layout
			p.layout.Format = JSONL
			if p.format == Brat {
				p.layout.Format = Brat
			}
		}
		s.Layout, s.Line, s.Weight = p.layout, r.line, r.weight
		s.NewDocument = i == 0 && r.document
		s.NewParagraph = s.NewParagraph || i == 0 && len(sentences) > 1
	}
	if len(sentences) == 1 && r.located() && !r.document {
		sentences[0].text = r.text
	}
	return sentences, nil
}

// label adds the layers that a record's spans give. Once a file has shown a
// layer, records without spans in it have it too.
func (p *recordParser) label(r *record) error {
	if len(r.words) == 0 {
		return nil
	}
	for _, name := range p.spanLayers {
		if slices.ContainsFunc(r.layers, func(l Layer) bool { return l.Name == name }) {
			continue
		}
		if err := r.addSpanLayer(name); err != nil {
			return err
		}
	}
	if r.document && r.spanLayers == nil && r.layers == nil { // there are no entities to name a layer
		r.layers = []Layer{{defaultSpanLayer, IOB2.Encode(nil, len(r.words))}}
		return nil
	}
	p.spanLayers = r.spanLayers
	if !r.document && slices.ContainsFunc(r.layers, isSpanLayer) { // the tokens' own labels win
		return nil
	}
	if len(r.spans) > 0 && !r.located() {
		return fmt.Errorf(`token %.40q is not next in "text", so spans cannot be placed; make the tokens spell the text`, r.tokens[len(r.ranges)].Form)
	}
	if err := p.locateSpans(r); err != nil {
		return err
	}
	spans := p.dropOverlaps(r)
	if word := r.cut(spans); word != "" {
		p.warnOncef("cut", r.line, "a span starts or ends inside the word %.40q, which is cut there, as later ones will be; if that is not meant, move the span or check %v", word, advice.Offsets)
	}
	empty := r.label(spans, r.spanLayers)
	for _, s := range empty {
		p.reportDropped(r, s, "holds no token, and is dropped; move it")
	}
	return nil
}

// isSpanLayer goes by the name where it can, as a lemma such as "E-mail" looks like a span label.
func isSpanLayer(l Layer) bool {
	switch l.Name {
	case defaultSpanLayer:
		return true
	case "upos", "xpos", "lemma", "feats":
		return false
	}
	return all(l.Labels, isSpanLabel)
}

func (p *recordParser) reportLeftOut() {
	var counts []string
	total := 0
	for _, reason := range slices.Sorted(maps.Keys(p.leftOut)) {
		counts = append(counts, fmt.Sprintf("%d %s", p.leftOut[reason], reason))
		total += p.leftOut[reason]
	}
	if total > 0 {
		p.warnf(0, "left out %s: %s", textio.Plural(total, "record"), strings.Join(counts, ", "))
	}
	if p.rejectedSpans > 0 {
		p.warnf(0, "left out %s", textio.Plural(p.rejectedSpans, "rejected span"))
	}
}
