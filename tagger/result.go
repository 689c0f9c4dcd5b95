package tagger

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/patterns"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// fill labels the session's document, and puts the result in b in place of what it
// held. If the document cannot be labelled, as fault may say, the labels are empty.
func (b *Buffer) fill(p *pipeline.Pipeline, s *pipeline.Session, fault error) error {
	b.placeTokens(&s.Doc, &p.Layers)
	if fault == nil {
		fault = s.Run(!p.Options.SkipConfidence)
	}
	if fault != nil {
		clear(b.labels)
		return fault
	}
	for l, layer := range p.Layers {
		for t, label := range s.Layer(layer).Labels {
			b.labels[t*len(p.Layers)+l] = label
		}
	}
	b.placeEntities(&s.Doc, p.Layers)
	if !p.Options.SkipNames {
		b.linker.link(b.sentences)
		b.readValues(p)
	}
	return nil
}

func (b *Buffer) readValues(p *pipeline.Pipeline) {
	for i := range b.sentences {
		s := &b.sentences[i]
		for j := range s.Entities {
			if e := &s.Entities[j]; patterns.HasValues(e.Type) {
				isEnglish := p.Language() == "en" && stage.Giving(e.Layer, p.Running).Language == "en" // which another language may borrow
				e.Value = patterns.Value(e.Type, s.Text, e.Start-s.Start, e.End-s.Start, isEnglish)
			}
		}
	}
}

// placeTokens gives b its sentences and tokens, with room for their labels.
func (b *Buffer) placeTokens(d *doc.Doc, names *[]string) {
	text, tokenized := d.Text()
	words, layers := d.Len(), len(*names)
	b.sentences, b.entities = b.sentences[:0], b.entities[:0]
	b.tokens, b.labels = vec.Resize(b.tokens, words), vec.Resize(b.labels, words*layers)
	tokens, labels := b.tokens, b.labels
	for _, sentence := range tokenized {
		n := len(sentence.Words)
		for i := range sentence.Words {
			w, token := &sentence.Words[i], &tokens[i]
			token.Text, token.Start, token.End, token.Joined = w.Text, w.Start, w.End, w.Joined
			token.Labels, token.layers = labels[:layers:layers], names
			labels = labels[layers:]
		}
		next, size := utf8.DecodeRuneInString(text[sentence.End:])
		b.sentences = append(b.sentences, Sentence{
			Text: text[sentence.Start:sentence.End], Start: sentence.Start, End: sentence.End, Tokens: tokens[:n:n],
			NewParagraph: sentence.NewParagraph, spaceAfter: size == 0 || unicode.IsSpace(next),
		})
		tokens = tokens[n:]
	}
}

// placeEntities gives each sentence of b the spans of each layer in turn.
func (b *Buffer) placeEntities(d *doc.Doc, layers []string) {
	text, _ := d.Text()
	b.unplaced = b.unplaced[:0]
	total := 0
	for _, layer := range layers {
		spans := d.Layer(layer).Spans
		b.unplaced = append(b.unplaced, spans)
		total += len(spans)
	}
	b.entities = slices.Grow(b.entities, total)
	offset := 0 // of the sentence among the tokens
	for i, end := range d.Ends {
		first := len(b.entities)
		for l, spans := range b.unplaced {
			for ; len(spans) > 0 && spans[0].Start < end; spans = spans[1:] {
				span := &spans[0]
				from, to := b.tokens[span.Start].Start, b.tokens[span.End-1].End
				if layers[l] == personalLayer && hasOverlapping(b.entities[first:], span.Type, from, to) {
					continue // it marks people as "ner" does, and one mention is one entity
				}
				b.entities = append(b.entities, Entity{
					Text: text[from:to], Type: span.Type, Start: from, End: to,
					FirstToken: span.Start - offset, EndToken: span.End - offset, Layer: layers[l], Confidence: span.Confidence,
				})
			}
			b.unplaced[l] = spans
		}
		if len(b.entities) > first {
			b.sentences[i].Entities = slices.Clip(b.entities[first:])
		}
		offset = end
	}
}

func hasOverlapping(entities []Entity, typ string, start, end int) bool {
	return slices.ContainsFunc(entities, func(e Entity) bool { return e.Type == typ && e.Start < end && start < e.End })
}
