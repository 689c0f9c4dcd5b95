package corpus

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/textio"
)

// A recordParser turns records into sentences, and counts those it leaves out.
type recordParser struct {
	*Reader
	// source returns the next record. Like Reader.parse, it returns nil if the
	// input that it read made none.
	source func() *record

	ahead    []*record // read, but not yet turned into sentences
	deferred struct {  // what ended the reading ahead
		err    error
		faults []error
	}
	started   bool // some record has been read
	annotated bool // some record has a list of spans

	queue      []*Sentence // of the current record, not yet returned
	layout     *Layout
	spanLayers []string // met so far

	leftOut       map[string]int // by reason
	rejectedSpans int
	warned        map[string]bool // by topic; see warnOncef
}

func (r *Reader) newRecordParser(source func() *record) *recordParser {
	return &recordParser{Reader: r, source: source, leftOut: map[string]int{}, warned: map[string]bool{}}
}

func (p *recordParser) parse() *Sentence {
	if len(p.queue) == 0 {
		p.fill()
	}
	if len(p.queue) == 0 || len(p.faults) > 0 {
		p.queue = nil
		return nil
	}
	s := p.queue[0]
	p.queue = p.queue[1:]
	return s
}

// fill queues the sentences of the next record.
func (p *recordParser) fill() {
	r := p.nextRecord()
	if r == nil {
		if errors.Is(p.err, io.EOF) {
			p.reportLeftOut()
		}
		return
	}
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
	p.queue = sentences
}

// nextRecord returns a record, or nil once it has recorded why there is none.
func (p *recordParser) nextRecord() *record {
	if len(p.ahead) == 0 && p.deferred.err == nil && len(p.deferred.faults) == 0 {
		p.readAhead()
	}
	if len(p.ahead) == 0 {
		p.err, p.faults = p.deferred.err, p.deferred.faults
		p.deferred.faults = nil
		return nil
	}
	r := p.ahead[0]
	p.ahead[0] = nil // lets the record be collected
	p.ahead = p.ahead[1:]
	return r
}

// readAhead usually reads one record. But a text without labels counts as
// unannotated only if others have spans, so at the start of a file it reads on until
// it finds some. It never does so for a name without an extension, which may be a pipe.
func (p *recordParser) readAhead() {
	const maxRecords, maxBytes = 1000, 16 << 20
	lookAhead := !p.started && extension(p.name) != ""
	for size := 0; p.err == nil && len(p.faults) == 0; {
		r := p.source()
		if r == nil {
			continue
		}
		p.started = true
		if r.spanLayers != nil && r.hasText() {
			p.annotated = true
		}
		p.ahead = append(p.ahead, r)
		size += len(r.text) + len(r.words)
		hasLabels := !r.isBare() && r.leftOut == ""
		if !lookAhead || hasLabels || len(p.ahead) > maxRecords || size > maxBytes {
			return
		}
	}
	// The end or the fault comes after the records before it.
	p.deferred.err, p.deferred.faults = p.err, p.faults
	p.err, p.faults = nil, nil
}

func (p *recordParser) sentences(r *record) ([]*Sentence, error) {
	text, err := r.tokenize(p.opts.Tokenize)
	if err != nil {
		return nil, err
	}
	if len(text.words) == 0 && len(r.spans) > 0 {
		return nil, errors.New("record has spans but no words; restore its text")
	}
	if err := p.label(r, text); err != nil {
		return nil, err
	}
	sentences := text.sentences(r)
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
	if len(sentences) == 1 && text.located() && !r.document {
		sentences[0].text = r.text
	}
	return sentences, nil
}

// label adds the layers that a record's spans give. Once a file has shown a
// layer, records without spans in it have it too.
func (p *recordParser) label(r *record, text *tokenizedText) error {
	if len(text.words) == 0 {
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
		text.layers = []Layer{{defaultSpanLayer, IOB2.Encode(nil, len(text.words))}}
		return nil
	}
	p.spanLayers = r.spanLayers
	if !r.document && slices.ContainsFunc(r.layers, isSpanLayer) { // the tokens' own labels win
		return nil
	}
	if len(r.spans) > 0 && !text.located() {
		return fmt.Errorf(`token %.40q is not next in "text", so spans cannot be placed; make the tokens spell the text`, text.tokens[len(text.ranges)].Form)
	}
	if err := p.locateSpans(r); err != nil {
		return err
	}
	spans := p.dropOverlaps(r)
	word := text.cut(r.text, spans)
	if word != "" {
		p.warnOncef("cut", r.line, "a span starts or ends inside the word %.40q, which is cut there, as later ones will be; if that is not meant, move the span or check %v", word, advice.Offsets)
	}
	empty := text.label(spans, r.spanLayers)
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

// warnOncef gives a warning unless the file has had one on the same topic.
func (p *recordParser) warnOncef(topic string, line int, format string, args ...any) {
	if !p.warned[topic] {
		p.warned[topic] = true
		p.warnf(line, format, args...)
	}
}
