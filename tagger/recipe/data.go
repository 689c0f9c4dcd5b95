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

// escapedQuotes are those of Russian GSD.
var escapedQuotes = strings.NewReplacer("``", `"`, "&#39;&#39;", `"`, "&quot;", `"`)

func (r recipe) read(from source) ([]*corpus.Sentence, error) {
	sentences, err := corpus.ReadFile(filepath.Join(r.data, from.file), corpus.Options{Tokenize: tokenize.Sentences})
	for i, s := range sentences {
		s.Weight = from.weight
		if r.code == "ru" {
			sentences[i] = respelled(s, escapedQuotes.Replace)
		}
	}
	return sentences, err
}

// respelled returns a copy of a sentence with other words and lemmas. Its text is then that of its words.
func respelled(s *corpus.Sentence, spell func(string) string) *corpus.Sentence {
	copied := *s
	copied.Columns = slices.Clone(s.Columns)
	for _, name := range []string{"word", "lemma"} {
		if id, err := s.FindColumn(name); err == nil {
			words := slices.Clone(s.Cells(id))
			for t, word := range words {
				words[t] = spell(word)
			}
			copied.Columns[id.Index] = words
		}
	}
	copied.Comments = slices.Clone(s.Comments)
	if i := slices.IndexFunc(s.Comments, func(line string) bool { return strings.HasPrefix(line, textComment) }); i >= 0 {
		copied.Comments = slices.Delete(copied.Comments, i, i+1)
		copied.Comments = append(copied.Comments, textComment+copied.Text())
	}
	return &copied
}

const textComment = "# text = "

// readPart reads a training file, the dev file beside it, and perhaps one more.
func (r recipe) readPart(file, more string, devWeight float64) (p part, err error) {
	const run = 50 // sentences that are held out together
	p.train, err = r.read(source{file, 1})
	if err != nil {
		return p, err
	}
	dev, err := r.read(source{strings.Replace(file, "train", "dev", 1), devWeight})
	if err != nil {
		return p, err
	}
	for i, s := range dev {
		if r.holdOut && i/run%2 == 1 {
			p.heldOut = append(p.heldOut, s)
		} else {
			p.train = append(p.train, s)
		}
	}
	var further []*corpus.Sentence
	if more != "" {
		further, err = r.read(source{more, 1})
	}
	p.train = r.scripts.inBoth(append(p.train, further...))
	return p, err
}

func (r recipe) readTreebank() (part, error) {
	return r.readPart("ud-"+r.code+"/train.conllu.gz", r.more, r.devWeight)
}

// The fields of CoNLL-U.
const lemmaField, uposField, featsField, miscField = 2, 3, 5, 9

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
// or it follows an article. Sentences of more weight than 1 are trusted.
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
			if upos == "PROPN" && s.Weight <= 1 && (nouns[s.Columns[lemmaField][t]] || t > 0 && tags[t-1] == "DET") {
				tags[t] = "PROPN|NOUN"
			}
		}
		copies = append(copies, s.WithLayers(corpus.Layer{Name: "upos", Labels: tags}))
	}
	return copies
}
