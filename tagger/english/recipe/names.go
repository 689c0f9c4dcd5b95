package main

import (
	"fmt"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

// A source is a corpus of names.
type source struct {
	name    string
	files   string
	heldOut string // further files, which -hold-out scores and does not learn
	read    format
	weight  float64

	native     bool // it follows Universal NER's conventions already
	incomplete bool // it leaves some names unmarked
	metonymic  bool // it often calls a country an organisation
	wideSpans  bool // it takes "The" and "'s" into names
}

var sources = []source{
	{name: "uner-ewt", files: "uner-ewt/train.iob2.gz", heldOut: "uner-ewt/dev.iob2.gz", read: readUniversalNER, weight: 6.5, native: true},
	{name: "gum", files: "gum/[abciv]*.conllu.gz", heldOut: "gum/news.conllu.gz", read: readGUM, weight: 0.8, metonymic: true},
	{name: "docred", files: "docred/*test*.json.gz docred/train_annotated.json.gz", heldOut: "docred/dev_revised.json.gz", read: readDocRED, weight: 0.55},
	{name: "crossner", files: "crossner/*.t*.txt.gz", heldOut: "crossner/*.dev.txt.gz", read: readWordsAndLabels, weight: 0.6},
	{name: "fewnerd", files: "fewnerd/*.gz", read: readWordsAndLabels, weight: 0.22, incomplete: true},
	{name: "wnut17", files: "wnut17/*.conll.gz", heldOut: "wnut17/emerging.test.annotated.gz", read: readWordsAndLabels, weight: 0.4},
	{name: "btc", files: "btc/[abefh].conll.gz", heldOut: "btc/g.conll.gz", read: readWordsAndLabels, weight: 0.4},
	{name: "masc", files: "masc/[c-fjl-t]*.conll.gz", heldOut: "masc/blog.conll.gz", read: readMASC, weight: 0.6},
	{name: "fire", files: "ner-en-fire/train.conll.gz", heldOut: "ner-en-fire/dev.conll.gz", read: readWordsAndLabels, weight: 0.3},
	{name: "silver-uner", files: silverUNER, read: readWordsAndLabels, weight: 0.42, native: true},
	{name: "silver", files: "silver/voa.conll.gz silver/wikipedia.conll.gz", read: readWordsAndLabels, weight: 0.2, wideSpans: true},
	{name: "news", heldOut: "silver/wikinews.conll.gz", read: readEarlyNews, weight: 0.3, wideSpans: true},
}

// without returns the sources but for those named. The first sets the
// conventions, so it stays.
func without(names []string) ([]source, error) {
	kept := slices.Clone(sources)
	for _, name := range names {
		i := slices.IndexFunc(kept, func(s source) bool { return s.name == name })
		if i < 1 {
			return nil, fmt.Errorf("%q is no corpus of names that can be left out", name)
		}
		kept = slices.Delete(kept, i, i+1)
	}
	return kept, nil
}

// isMostlyUnknown holds for a sentence that would cost more time than it is worth.
func isMostlyUnknown(labels []string) bool {
	balance := 0
	for _, label := range labels {
		if label == unknown {
			balance++
		} else if label != outside {
			balance -= 2
		}
	}
	return balance > 1
}

// readNames returns the corpora of names, in Universal NER's conventions.
func readNames(data folder, sources []source, pos *tagger.Tagger) ([]dataset, error) {
	c := &conventions{pos, map[string]int{}, map[string]int{}, map[string]int{}}
	examples := map[string][]example{}
	for _, from := range sources {
		for _, files := range []string{from.files, from.heldOut} {
			more, err := data.examples(files, from.read)
			if err == nil && from.files != silverUNER { // the others are enough
				err = c.count(more)
			}
			if err != nil {
				return nil, err
			}
			examples[files] = more
		}
	}
	return readDatasets(sources, func(from source, files string) (sentences []*corpus.Sentence, err error) {
		opens := false
		for _, e := range examples[files] {
			opens = opens || e.opensDocument
			if labels := c.labels(e, from); !isMostlyUnknown(labels) {
				s := phrase{e.words, labels}.sentence("ner", from.weight)
				s.NewDocument = opens
				opens = false
				sentences = append(sentences, s)
			}
		}
		return sentences, nil
	})
}
