package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/corpus/score"
	"github.com/chaintag/chaintag/tagger/english"
)

// dates scores both sides on the dates of MASC, which include times and durations.
func (s *suite) dates() {
	var gold, ours, theirs []*corpus.Sentence
	var text strings.Builder
	for _, path := range must(filepath.Glob(dataPath("masc/*.conll.gz"))) {
		for _, sentence := range readCorpus("masc/" + filepath.Base(path)) {
			gold = append(gold, onlyDates(sentence.Columns[0], sentence.Columns[2]))
			text.WriteString(strings.Join(sentence.Columns[0], " ") + "\n\n")
		}
	}
	for _, sentence := range must(english.Load("extra")).Tag(text.String()) {
		tagged := sentence.Corpus()
		ours = append(ours, onlyDates(tagged.Words(), must(tagged.Column("extra"))))
	}
	for _, tokens := range decode[[][]struct{ Text, NER string }](s.pythonCommand("spacy_tag", s.file("masc.txt", []byte(text.String()))).run()) {
		var words, labels []string
		for _, t := range tokens {
			words, labels = append(words, t.Text), append(labels, strings.TrimSuffix(t.NER, "-"))
		}
		if len(words) > 0 {
			theirs = append(theirs, onlyDates(words, labels))
		}
	}
	describe := func(found []*corpus.Sentence) string {
		c := must(score.Align(gold, found, []string{"dates"}, score.Options{})).Alignment.Layers[0].Counts
		return fmt.Sprintf("%.1f (precision %.1f, recall %.1f)", 100*c.F1, 100*c.Precision, 100*c.Recall)
	}
	s.note("F1 on the dates of MASC", describe(ours), "spaCy: "+describe(theirs))
}

// onlyDates returns a sentence with its dates and times as one type, and no other spans.
func onlyDates(words, labels []string) *corpus.Sentence {
	var dates []corpus.Span
	for _, span := range corpus.AppendSpans(nil, labels) {
		if span.Type == "date" || span.Type == "DATE" || span.Type == "TIME" {
			span.Type = "DATE"
			dates = append(dates, span)
		}
	}
	return corpus.NewSentence(words, nil, corpus.Layer{Name: "dates", Labels: corpus.IOB2.Encode(dates, len(words))})
}
