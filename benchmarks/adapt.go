package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger"
)

// A domain is a corpus to adapt to, and its commonest type that English lacks.
type domain struct {
	name, newType string
	train         []string
	test          string
}

func crossNER(name, newType string) domain {
	stem := "crossner/" + name
	return domain{"CrossNER " + name, newType, []string{stem + ".train.txt.gz", stem + ".dev.txt.gz"}, stem + ".test.txt.gz"}
}

var domains = []domain{
	crossNER("ai", "algorithm"),
	crossNER("literature", "book"),
	crossNER("music", "musicgenre"),
	crossNER("politics", "election"),
	crossNER("science", "astronomicalobject"),
	{"WNUT", "product", []string{"wnut17/wnut17train.conll.gz"}, "wnut17/emerging.test.annotated.gz"},
}

var (
	sampleSizes = []int{50, 200, 1000}
	oldTypes    = []string{"PER", "LOC", "ORG"}
	// coarseTypes maps the domains' types to the old ones.
	coarseTypes = map[string]string{
		"person": "PER", "politician": "PER", "writer": "PER", "musicalartist": "PER", "scientist": "PER", "researcher": "PER",
		"location": "LOC", "country": "LOC",
		"organisation": "ORG", "politicalparty": "ORG", "band": "ORG", "university": "ORG", "corporation": "ORG", "group": "ORG", "magazine": "ORG",
	}
)

// samples returns the first 50, 200 and 1,000 of the shuffled sentences, or all
// that there are, with only some types marked.
func (d domain) samples(types ...string) (samples [][]*corpus.Sentence) {
	var pool []*corpus.Sentence
	for _, name := range d.train {
		pool = append(pool, keeping(readCorpus(name), types...)...)
	}
	pool = shuffled(pool, 1)
	for _, n := range sampleSizes {
		samples = append(samples, pool[:min(n, len(pool))])
	}
	return samples
}

// adapt needs a base that has not seen the domains, which takes minutes to build.
func (s *suite) adapt() {
	if *base == "" {
		log.Print("  skipped: name a model with -base")
		return
	}
	model, general := must(tagger.Load(*base)), keeping(readCorpus("uner-ewt/test.iob2.gz"), oldTypes...)
	for _, d := range domains {
		test := keeping(readCorpus(d.test), append(oldTypes, d.newType)...)
		s.addType(model, d, test, general)
		s.keepTypes(model, d, test)
	}
}

// addType teaches each system from sentences in which only the new type is marked.
func (s *suite) addType(model *tagger.Tagger, d domain, test, general []*corpus.Sentence) {
	change := func(adapted *tagger.Tagger, gold []*corpus.Sentence) float64 {
		return spanF1(gold, labelsBy(adapted, gold), oldTypes...) - spanF1(gold, labelsBy(model, gold), oldTypes...)
	}
	var scores, changes [][]float64
	for _, sample := range d.samples(d.newType) {
		adapted := trainOn(sample, tagger.TrainOptions{Adapt: model, Name: "ner"})
		scores = append(scores, s.beside(adapted, model, sample, test, d.newType))
		changes = append(changes, []float64{change(adapted, test), change(adapted, general)})
	}
	s.newTypes.add(slices.Concat([]string{d.name + ": " + d.newType}, bySize("%.0f", scores), bySize("%+.1f", changes))...)
}

// keepTypes teaches each system from sentences that have the old types.
func (s *suite) keepTypes(model *tagger.Tagger, d domain, test []*corpus.Sentence) {
	var scores [][]float64
	for _, sample := range d.samples(oldTypes...) {
		adapted := trainOn(sample, tagger.TrainOptions{Adapt: model, Name: "ner"})
		scores = append(scores, s.beside(adapted, model, sample, test, oldTypes...))
	}
	before := fmt.Sprintf("%.1f", spanF1(test, labelsBy(model, test), oldTypes...))
	s.sameTypes.add(append([]string{d.name, before}, bySize("%.1f", scores)...)...)
}

// beside returns F1 on some types for an adapted model, one that only borrows
// the base's words, CRFsuite and spaCy.
func (s *suite) beside(adapted, model *tagger.Tagger, sample, test []*corpus.Sentence, types ...string) (scores []float64) {
	borrowing := trainOn(sample, tagger.TrainOptions{Pretrained: model, Templates: must(features.Preset("ner"))})
	for _, labels := range [][][]string{labelsBy(adapted, test), labelsBy(borrowing, test), s.crfsuiteLabels(sample, test), s.spacyLabels(sample, test)} {
		scores = append(scores, spanF1(test, labels, types...))
	}
	return scores
}

// bySize makes a cell of each measure, with its value for each size of sample.
func bySize(format string, measures [][]float64) (cells []string) {
	for i := range measures[0] {
		var values []string
		for _, size := range measures {
			values = append(values, fmt.Sprintf(format, size[i]))
		}
		cells = append(cells, strings.Join(values, " / "))
	}
	return cells
}

// crfsuiteLabels gives CRFsuite the attributes and penalties of the preset ner.
func (s *suite) crfsuiteLabels(sample, test []*corpus.Sentence) (labels [][]string) {
	preset := must(features.Preset("ner"))
	parameters := must(json.Marshal(map[string]float64{"c1": preset.Settings().C1, "c2": preset.Settings().C2}))
	s.crfsuite(s.newDataset("sample", preset.Source(), sample), "sample.crfsuite", string(parameters))
	s.peer("tag", s.newDataset("held", preset.Source(), test).attributes, s.path("sample.crfsuite"), s.path("held.out"))
	return inSentences(lastFields(s.path("held.out")), test)
}

func (s *suite) spacyLabels(sample, test []*corpus.Sentence) [][]string {
	theirs := string(must(json.Marshal(map[string]string{"PER": "PERSON", "LOC": "GPE"})))
	labels := decode[[][]string](s.pythonCommand("spacy_adapt", s.file("sample.txt", asColumns(sample)), s.file("held.txt", asColumns(test)), theirs).run())
	for i, sentence := range labels {
		labels[i] = trimEntities(test[i].Words(), retyped(sentence, entityTypes))
	}
	return labels
}

func trainOn(sentences []*corpus.Sentence, o tagger.TrainOptions) *tagger.Tagger {
	return must(tagger.Train(context.Background(), sentences, o))
}

func shuffled(sentences []*corpus.Sentence, seed uint64) []*corpus.Sentence {
	sentences = slices.Clone(sentences)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(sentences), func(i, j int) { sentences[i], sentences[j] = sentences[j], sentences[i] })
	return sentences
}
