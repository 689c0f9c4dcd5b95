package main

import (
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// readEntities returns the corpora of names, with our types.
func (r recipe) readEntities() (p part, err error) {
	if r.entities == "" {
		return p, nil
	}
	p, err = r.readPart(r.entities, r.moreEntities, 1)
	for _, sentences := range [][]*corpus.Sentence{p.train, p.heldOut} {
		for i, s := range sentences {
			labels, _ := s.Column("")
			var spans []corpus.Span
			for _, span := range corpus.AppendSpans(nil, labels) {
				span.Type = entityTypes[span.Type]
				if span.Type != "" {
					spans = append(spans, span)
				}
			}
			sentences[i] = s.WithLayers(corpus.Layer{Name: "ner", Labels: corpus.IOB2.Encode(spans, s.Len())})
		}
	}
	return p, err
}

// withOwnWords takes apart the contractions of every other sentence, such as "im" and "du",
// as they are in raw text. The model then knows them both whole and apart.
func withOwnWords(sentences []*corpus.Sentence, tokenizer *tokenize.Tokenizer) []*corpus.Sentence {
	sentences = slices.Clone(sentences)
	for i := 0; i < len(sentences); i += 2 {
		s := sentences[i]
		parts := contractions(s.Words(), tokenizer)
		if len(parts) == 0 {
			continue
		}
		var words []string
		starts := make([]int, s.Len()+1)
		for t, word := range s.Words() {
			if parts[t] == nil {
				words = append(words, word)
			}
			words = append(words, parts[t]...)
			starts[t+1] = len(words)
		}
		spans := corpus.AppendSpans(nil, s.Columns[1])
		for j, span := range spans {
			spans[j].Start, spans[j].End = starts[span.Start], starts[span.End]
		}
		apart := corpus.NewSentence(words, nil, corpus.Layer{Name: "ner", Labels: corpus.IOB2.Encode(spans, len(words))})
		apart.File, apart.Line, apart.NewDocument = s.File, s.Line, s.NewDocument
		sentences[i] = apart
	}
	return sentences
}

// withWrittenTokens is the reverse of withOwnWords, for the teacher's sentences. In every
// other one, a contraction is one word, with the first of its labels that is not O.
func withWrittenTokens(sentences []*corpus.Sentence) []*corpus.Sentence {
	for i := 0; i < len(sentences); i += 2 {
		s := sentences[i]
		var words, labels []string
		for _, token := range s.Tokens() {
			own := s.Columns[1][token.Start:token.End]
			first := max(slices.IndexFunc(own, func(label string) bool { return label != "O" }), 0)
			words, labels = append(words, token.Form), append(labels, own[first])
		}
		whole := corpus.NewSentence(words, nil, corpus.Layer{Name: "ner", Labels: labels})
		whole.File, whole.Line, whole.NewDocument, whole.Weight = s.File, s.Line, s.NewDocument, s.Weight
		sentences[i] = whole
	}
	return sentences
}

// contractions returns, by their places, the words that a tokenizer takes apart.
func contractions(words []string, tokenizer *tokenize.Tokenizer) map[int][]string {
	places, offset := map[[2]int]int{}, 0
	for t, word := range words {
		places[[2]int{offset, offset + len(word)}] = t
		offset += len(word) + 1
	}
	parts := map[int][]string{}
	for _, sentence := range tokenizer.Split(strings.Join(words, " ")) {
		for _, word := range sentence.Words {
			if t, isWhole := places[[2]int{word.Start, word.End}]; isWhole && word.Text != words[t] {
				parts[t] = append(parts[t], word.Text)
			}
		}
	}
	return parts
}
