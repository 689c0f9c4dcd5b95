package main

import (
	"fmt"
	"strings"
	"sync"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/corpus/score"
)

// A yardstick is a test set, and its text as a file.
type yardstick struct {
	gold   []*corpus.Sentence
	layers []string
	text   string
}

func (s *suite) newYardstick(name string, layers ...string) yardstick {
	gold := readCorpus(name)
	var text []byte
	for _, sentence := range gold {
		if sentence.NewParagraph {
			text = append(text, "\n\n"...)
		} else {
			text = append(text, ' ')
		}
		text = append(text, sentence.Text()...)
	}
	return yardstick{gold, layers, s.file(strings.ReplaceAll(name, "/", "-")+".txt", text)}
}

func (s *suite) accuracy() {
	yardsticks := []yardstick{
		s.newYardstick("ewt/test.conllu.gz", "upos", "xpos"),
		s.newYardstick("uner-ewt/test.iob2.gz", "ner"),
		s.newYardstick("wikigold/wikigold.conll.txt.gz", "ner"),
	}
	systems := []struct {
		name    string
		hasUPOS bool
		tag     func(text string) []*corpus.Sentence
	}{
		{"chaintag", true, func(text string) []*corpus.Sentence {
			s.ours(1, "", "tag", "--from", "text", "--to", "conllu", text).to(text + ".conllu").run()
			return must(corpus.ReadFile(text+".conllu", corpus.Options{}))
		}},
		{"spaCy small", true, func(text string) []*corpus.Sentence { return peerSentences(s.pythonCommand("spacy_tag", text).run()) }},
		{"prose", false, func(text string) []*corpus.Sentence { return peerSentences(s.proseCommand("tag", text).run()) }},
	}
	// Nothing is timed here, so the systems run side by side.
	rows, errs := make([][]string, len(systems)), make([]error, len(systems))
	var running sync.WaitGroup
	for i, system := range systems {
		running.Go(func() {
			errs[i] = attempt(func() { rows[i] = scores(yardsticks, system.hasUPOS, system.tag) })
		})
	}
	running.Wait()
	for i, system := range systems {
		check(errs[i])
		s.accuracies.add(append([]string{system.name}, rows[i]...)...)
	}

	output := yardsticks[0].text + ".conllu"
	written, valid := len(must(corpus.ReadFile(output, corpus.Options{}))), s.peer("conllu", output).Sentences
	s.agree("CoNLL-U from raw text", valid == written, "the conllu package finds %d of %d sentences valid", valid, written)
}

// scores returns F1 for the words and sentences of the first yardstick, and for
// the layers of each.
func scores(yardsticks []yardstick, hasUPOS bool, tag func(text string) []*corpus.Sentence) (row []string) {
	percent := func(c score.Counts) string { return fmt.Sprintf("%.1f", 100*c.F1) }
	for i, y := range yardsticks {
		a := must(score.Align(y.gold, tag(y.text), y.layers, score.Options{Ignore: []string{"MISC"}})).Alignment
		if i == 0 {
			row = append(row, percent(a.Words), percent(a.Sentences))
		}
		for _, layer := range a.Layers {
			row = append(row, percent(layer.Counts))
			if layer.Name == "upos" && !hasUPOS {
				row[len(row)-1] = ""
			}
		}
	}
	return row
}

// entityTypes maps the peers' types to those of the test sets. Others are dropped.
var entityTypes = map[string]string{
	"PERSON": "PER", "ORG": "ORG", "ORGANIZATION": "ORG",
	"GPE": "LOC", "LOC": "LOC", "LOCATION": "LOC", "FAC": "LOC", "FACILITY": "LOC",
}

// peerSentences reads a list of sentences, each a list of words.
func peerSentences(r result) (sentences []*corpus.Sentence) {
	for _, tokens := range decode[[][]struct{ Text, UPOS, XPOS, NER string }](r) {
		var words, upos, xpos, ner []string
		for _, t := range tokens {
			label := "O"
			if prefix, typ, _ := strings.Cut(t.NER, "-"); entityTypes[typ] != "" {
				label = prefix + "-" + entityTypes[typ]
			}
			words, upos, xpos, ner = append(words, t.Text), append(upos, t.UPOS), append(xpos, t.XPOS), append(ner, label)
		}
		if len(words) > 0 {
			layers := []corpus.Layer{{Name: "upos", Labels: upos}, {Name: "xpos", Labels: xpos}, {Name: "ner", Labels: trimEntities(words, ner)}}
			sentences = append(sentences, corpus.NewSentence(words, nil, layers...))
		}
	}
	return sentences
}

// trimEntities takes a leading "the" and a final "'s" off each entity. The
// peers' training data has them inside, and the test sets outside.
func trimEntities(words, labels []string) []string {
	spans := corpus.AppendSpans(nil, labels)
	for i := range spans {
		span := &spans[i]
		if span.End-span.Start > 1 && strings.EqualFold(words[span.Start], "the") {
			span.Start++
		}
		if last := words[span.End-1]; span.End-span.Start > 1 && (last == "'s" || last == "’s") {
			span.End--
		}
	}
	return corpus.IOB2.Encode(spans, len(labels))
}
