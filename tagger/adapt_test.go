package tagger

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
)

func reloaded(t *testing.T, tagger *Tagger) *Tagger {
	data, err := tagger.MarshalBinary()
	require.NoError(t, err)
	tagger, err = Parse(data)
	require.NoError(t, err)
	return tagger
}

// keeping returns the sentences with only one type of span, which gets a new name.
func keeping(sentences []*corpus.Sentence, typ, name string) (kept []*corpus.Sentence) {
	for _, s := range sentences {
		spans := slices.DeleteFunc(corpus.AppendSpans(nil, s.Columns[1]), func(span corpus.Span) bool { return span.Type != typ })
		for i := range spans {
			spans[i].Type = name
		}
		kept = append(kept, s.WithLayers(corpus.Layer{Name: "ner", Labels: corpus.IOB2.Encode(spans, s.Len())}))
	}
	return kept
}

func TestAdaptingAddsATypeAndKeepsTheRest(t *testing.T) {
	pos := trained(t, readSample(t, "treebank.conllu"), TrainOptions{Note: "credits"})
	base, err := Combine(pos, trained(t, readSample(t, "train.conll"), TrainOptions{Note: "credits"}))
	require.NoError(t, err)
	// Only tools are marked, also in the sentences that are like the base's own.
	sentences := slices.Concat(readSample(t, "tickets.jsonl"), keeping(readSample(t, "train.conll")[:80], "TOOL", "TOOL"))
	adapted := reloaded(t, trained(t, sentences, TrainOptions{Adapt: base, Note: "mine"}))

	assert.Equal(t, []string{"upos", "ner"}, adapted.Layers())
	assert.NotNil(t, adapted.Tokenizer())
	assert.Equal(t, slices.Collect(pos.Models()[0].Features()), slices.Collect(adapted.Models()[0].Features()))
	assert.Equal(t, "Petra Thorne/PER, Gantry/TOOL", entitiesIn(adapted, "Petra Thorne upgraded Gantry."))

	d := adapted.Models()[1].Description()
	assert.Equal(t, "mine; credits", d.Note)
	assert.Equal(t, []string{"TOOL"}, d.Adapted.Added)
	assert.ElementsMatch(t, []string{"LOC", "ORG", "PER"}, d.Adapted.Unused)
	assert.Greater(t, d.Adapted.After, 0.7)
	biased := trained(t, sentences, TrainOptions{Adapt: base, Bias: map[string]float64{"TOOL": 0.5}})
	assert.Equal(t, slices.Collect(biased.Models()[1].Features()), slices.Collect(adapted.Models()[1].Features()), "the bias without rehearsal")

	test, names := readSample(t, "test.conll"), Options{Layers: []string{"ner"}}
	assert.InDelta(t, f1(t, with(t, base, names), test), f1(t, with(t, adapted, names), test), 0.03)
}

func TestAnUnusedTypeIsNotDenied(t *testing.T) {
	train := readSample(t, "train.conll")
	base := trained(t, train, TrainOptions{})
	adapted := trained(t, keeping(train, "PER", "PER"), TrainOptions{Adapt: base, C2: new(0.01)})
	assert.Equal(t, "Petra Thorne/PER, Quenby/LOC", entitiesIn(adapted, "Petra Thorne flew to Quenby."))
}

func TestATypeIsDeniedOnlyInFilesThatUseIt(t *testing.T) {
	train := readSample(t, "train.conll")
	people := keeping(train[20:], "PER", "PER")
	for _, s := range people {
		s.File = "people.conll"
	}
	sentences, o := slices.Concat(train[:20], people), TrainOptions{Adapt: trained(t, train, TrainOptions{}), C2: new(0.01)}
	assert.Equal(t, "Petra Thorne/PER, Quenby/LOC", entitiesIn(trained(t, sentences, o), "Petra Thorne flew to Quenby."))
	doubts, err := CrossCheck(t.Context(), sentences, 2, o)
	require.NoError(t, err)
	assert.Empty(t, doubts)
}

func TestAdaptingLeavesAModelThatNoChangeImproves(t *testing.T) {
	train := readSample(t, "train.conll")
	base := trained(t, train, TrainOptions{})
	adapted := reloaded(t, trained(t, train[:60], TrainOptions{Adapt: base, Note: "mine", Licence: "MIT"})).Models()[0]
	assert.Equal(t, []string{"mine", "MIT"}, []string{adapted.Description().Note, adapted.Description().Licence})
	assert.Equal(t, &Adaptation{HeldOut: 60, Before: 1, After: 1, Unchanged: true}, adapted.Description().Adapted)
	assert.Equal(t, slices.Collect(base.Models()[0].Features()), slices.Collect(adapted.Features()))
}

func TestAdaptingOneOfTwoJointLayers(t *testing.T) {
	base := trained(t, sentencesOf("a/X/x b/Y/y", "c/X/x"), TrainOptions{Labels: []string{"1", "2"}, Templates: templatesOf(t, "word")})
	adapted := trained(t, sentencesOf("d/Y"), TrainOptions{Adapt: base, C2: new(0.01)})
	assert.Equal(t, "[a/X/x d/Y/y c/X/x]", fmt.Sprint(adapted.Tag("a d c")[0].Tokens))
}

func TestAdaptingConvertsTheScheme(t *testing.T) {
	base := trained(t, readSample(t, "train.conll"), TrainOptions{})
	adapted := trained(t, sentencesOf("the/O Grey/B-SHIP Gull/E-SHIP sank/O", "Tern/S-SHIP sank/O"), TrainOptions{Adapt: base, C2: new(0.1)})
	assert.Equal(t, "O B-SHIP I-SHIP O", labelled(t, adapted, "the Grey Gull sank"))
}

func TestAdaptingRefusesWhatItCannotDo(t *testing.T) {
	base, spans := titleTagger(t), sentencesOf("a/B-X b/O")
	for want, o := range map[string]TrainOptions{
		"not both":            {Start: base},
		"keeps its templates": {Templates: templatesOf(t, "word")},
		"keeps its Patterns":  {Patterns: []string{"EMAIL"}},
		"only the algorithm":  {Algorithm: crf.SGD},
		`no layer "nre"`:      {Name: "nre"},
	} {
		o.Adapt = base
		_, err := Train(t.Context(), spans, o)
		assert.ErrorContains(t, err, want)
	}
	_, err := Train(t.Context(), sentencesOf("a/NOUN"), TrainOptions{Adapt: base})
	assert.ErrorContains(t, err, "these labels are of single words")
}

func TestAModelBorrowsATableAndALayer(t *testing.T) {
	table, err := features.NewWordTable(features.WordEntries{Words: []string{"cat", "dog", "runs", "sits"}, Classes: [][]int{{0, 0, 1, 1}}})
	require.NoError(t, err)
	pretrained := trained(t, sentencesOf("cat/NOUN runs/VERB", "runs/VERB cat/NOUN"), TrainOptions{
		Name: "upos", Words: table, Templates: templatesOf(t, "class(word, 2)"), C2: new(0.01),
	})
	for _, source := range []string{`column("upos")`, "class(word, 2)"} {
		mine := reloaded(t, trained(t, sentencesOf("cat/THING runs/ACT", "runs/ACT cat/THING"), TrainOptions{
			Name: "role", Pretrained: pretrained, Templates: templatesOf(t, source), C2: new(0.01),
		}))
		assert.Equal(t, "[sits/ACT dog/THING]", fmt.Sprint(mine.Tag("sits dog")[0].Tokens), source)
		for want, parts := range map[string][]*Tagger{"[dog/NOUN/THING]": {pretrained, mine}, "[dog/THING/NOUN]": {mine, pretrained}} {
			both, err := Combine(parts...)
			require.NoError(t, err)
			assert.Equal(t, want, fmt.Sprint(both.Tag("dog")[0].Tokens), source)
			assert.Len(t, reloaded(t, both).pipeline.Stages, 2, source)
		}
	}
}

func TestACorpusThatChangesIsRefused(t *testing.T) {
	sentences := sentencesOf("a/X", "b/Y", "c/X")
	shrinking := func(yield func(*corpus.Sentence, error) bool) {
		for _, s := range sentences {
			if !yield(s, nil) {
				return
			}
		}
		sentences = sentences[1:]
	}
	_, err := NewTrainerFrom(t.Context(), shrinking, TrainOptions{})
	assert.ErrorContains(t, err, "give one that stays the same")
}

func TestABiasCountsInAdaptingAndInSearching(t *testing.T) {
	train, bias := readSample(t, "train.conll")[:60], map[string]float64{"PER": 50}
	adapted := trained(t, train, TrainOptions{Adapt: trained(t, train, TrainOptions{}), Bias: bias})
	assert.Contains(t, entitiesIn(adapted, "to"), "to/PER")

	tr, err := NewTrainer(t.Context(), train, TrainOptions{Bias: bias})
	require.NoError(t, err)
	trials, err := tr.Search(t.Context(), nil, nil, 2)
	require.NoError(t, err)
	assert.Less(t, trials[0].Score, 0.5)
}

func TestPatienceCountsInAdapting(t *testing.T) {
	train := readSample(t, "train.conll")
	o := TrainOptions{Adapt: trained(t, train, TrainOptions{}), Dev: readSample(t, "test.conll"), Patience: 2, C2: new(0.01)}
	d := trained(t, keeping(train, "PER", "LOC"), o).Models()[0].Description() // which gets worse on Dev
	assert.Equal(t, crf.OutOfPatience, d.Stop)
	assert.Less(t, d.BestIteration, d.Iterations)
}
