package tagger

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// tag labels the sentences of one window of a document, and puts them in b in
// place of what it held. The sources are nil for raw text. After an error the
// labels are empty.
func (s *session) tag(b *Buffer, text string, tokenized []tokenize.Sentence, sources []*corpus.Sentence) (err error) {
	s.placeTokens(b, text, tokenized)
	if sources == nil {
		s.setText(text, tokenized)
	} else {
		err = s.setCorpus(sources)
	}
	if err == nil {
		err = s.runStages(len(s.stages), !s.options.SkipConfidence)
	}
	if err != nil {
		clear(b.labels)
		return err
	}
	for l, layer := range s.layers {
		for t, label := range s.labelsOf(layer) {
			b.labels[t*len(s.layers)+l] = label
		}
	}
	s.placeEntities(b, text)
	return nil
}

// placeTokens gives b its sentences and tokens, with room for their labels.
func (s *session) placeTokens(b *Buffer, text string, tokenized []tokenize.Sentence) {
	words, layers := 0, len(s.layers)
	for i := range tokenized {
		words += len(tokenized[i].Words)
	}
	b.sentences, b.entities = b.sentences[:0], b.entities[:0]
	b.tokens, b.labels = vec.Resize(b.tokens, words), vec.Resize(b.labels, words*layers)
	tokens, labels := b.tokens, b.labels
	for _, sentence := range tokenized {
		n := len(sentence.Words)
		for i := range sentence.Words {
			w, token := &sentence.Words[i], &tokens[i]
			token.Text, token.Start, token.End, token.Joined = w.Text, w.Start, w.End, w.Joined
			token.Labels, token.layers = labels[:layers:layers], &s.layers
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
func (s *session) placeEntities(b *Buffer, text string) {
	s.pendingSpans = s.pendingSpans[:0]
	total := 0
	for _, layer := range s.layers {
		i, _ := s.findLayer(layer)
		spans := s.states[s.stages[i]].spans
		s.pendingSpans = append(s.pendingSpans, spans)
		total += len(spans)
	}
	b.entities = slices.Grow(b.entities, total)
	offset := 0 // of the sentence among the tokens
	for i, end := range s.ends {
		first := len(b.entities)
		for l, spans := range s.pendingSpans {
			for ; len(spans) > 0 && spans[0].Start < end; spans = spans[1:] {
				span := &spans[0]
				from, to := b.tokens[span.Start].Start, b.tokens[span.End-1].End
				b.entities = append(b.entities, Entity{
					Text: text[from:to], Type: span.Type, Start: from, End: to,
					FirstToken: span.Start - offset, EndToken: span.End - offset, Layer: s.layers[l], Confidence: span.confidence,
				})
			}
			s.pendingSpans[l] = spans
		}
		if len(b.entities) > first {
			b.sentences[i].Entities = slices.Clip(b.entities[first:])
		}
		offset = end
	}
}
