package main

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// A part is the sentences of one corpus.
type part struct{ train, heldOut []*corpus.Sentence }

func (r recipe) read(file string, weight float64) ([]*corpus.Sentence, error) {
	sentences, err := corpus.ReadFile(filepath.Join(r.data, file), corpus.Options{Tokenize: tokenize.Sentences})
	for _, s := range sentences {
		s.Weight = weight
	}
	return sentences, err
}

// readPart reads a training file, and the dev file beside it.
func (r recipe) readPart(file string, devWeight float64) (p part, err error) {
	const run = 50 // sentences that are held out together
	p.train, err = r.read(file, 1)
	if err != nil {
		return p, err
	}
	dev, err := r.read(strings.Replace(file, "train", "dev", 1), devWeight)
	for i, s := range dev {
		if r.holdOut && i/run%2 == 1 {
			p.heldOut = append(p.heldOut, s)
		} else {
			p.train = append(p.train, s)
		}
	}
	return p, err
}

// The fields of CoNLL-U.
const lemmaField, uposField = 2, 3

// withSingleLemmas makes unknown the lemmas that offer a choice, such as "Arbeit|Arbeiten".
func withSingleLemmas(sentences []*corpus.Sentence) []*corpus.Sentence {
	for _, s := range sentences {
		for t, lemma := range s.Columns[lemmaField] {
			if strings.Contains(lemma, "|") && lemma != s.Words()[t] {
				s.Columns[lemmaField][t] = "_"
			}
		}
	}
	return sentences
}

// withDoubtfulProperNouns lets a PROPN be a NOUN too, if its lemma is one elsewhere
// or it follows an article. Sentences of more weight are trusted.
func withDoubtfulProperNouns(sentences []*corpus.Sentence) (copies []*corpus.Sentence) {
	nouns := map[string]bool{}
	for _, s := range sentences {
		for t, upos := range s.Columns[uposField] {
			if upos == "NOUN" {
				nouns[s.Columns[lemmaField][t]] = true
			}
		}
	}
	for _, s := range sentences {
		tags := slices.Clone(s.Columns[uposField])
		for t, upos := range tags {
			if upos == "PROPN" && s.Weight == 1 && (nouns[s.Columns[lemmaField][t]] || t > 0 && tags[t-1] == "DET") {
				tags[t] = "PROPN|NOUN"
			}
		}
		copies = append(copies, s.WithLayers(corpus.Layer{Name: "upos", Labels: tags}))
	}
	return copies
}

func (r recipe) readEntities() (part, error) {
	p, err := r.readPart(r.entities, 1)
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

// withOwnWords adds a copy of each sentence that has contractions, such as "im"
// and "du", with those taken apart as they are in raw text. The two share a weight.
func withOwnWords(sentences []*corpus.Sentence, tokenizer *tokenize.Tokenizer) []*corpus.Sentence {
	var copies []*corpus.Sentence
	for _, s := range sentences {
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
		for i, span := range spans {
			spans[i].Start, spans[i].End = starts[span.Start], starts[span.End]
		}
		copied := corpus.NewSentence(words, nil, corpus.Layer{Name: "ner", Labels: corpus.IOB2.Encode(spans, len(words))})
		s.Weight, copied.Weight, copied.NewDocument = 0.5, 0.5, true
		copies = append(copies, copied)
	}
	return slices.Concat(sentences, copies)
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
