package tagger

import (
	"context"
	"io"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/corpus/score"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/shared"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

func f1(t *testing.T, tagger *Tagger, test []*corpus.Sentence) float64 {
	scorer := score.New(score.Options{})
	for _, s := range test {
		layers, err := tagger.Label(s)
		require.NoError(t, err)
		gold, err := s.Column("")
		require.NoError(t, err)
		require.NoError(t, scorer.Add(nil, gold, layers[0].Labels))
	}
	return scorer.Report().F1
}

func TestEveryAlgorithmLearnsTheSampleRepeatably(t *testing.T) {
	train, test := readSample(t, "train.conll"), readSample(t, "test.conll")
	for _, algorithm := range []crf.Algorithm{crf.LBFGS, crf.SGD, crf.Perceptron, crf.PassiveAggressive, crf.AROW} {
		var files [][]byte
		for _, threads := range []int{1, 5} {
			tagger := trained(t, train, TrainOptions{Algorithm: algorithm, Threads: threads, Dev: test, MaxIterations: 20})
			require.Greater(t, f1(t, tagger, test), 0.8, algorithm)
			require.InDelta(t, f1(t, tagger, test), tagger.Models()[0].Description().Score, 1e-9, "the score on Dev is eval's")
			file, err := tagger.MarshalBinary()
			require.NoError(t, err)
			files = append(files, file)
		}
		require.True(t, slices.Equal(files[0], files[1]), "%s depends on the threads", algorithm)
	}
}

func TestPresetSuitsTheLabels(t *testing.T) {
	for want, line := range map[string]string{"pos": "a/DT (/-LRB-", "ner": "a/O b/O c/B-PER", "chunk": "a/B-NP b/B-VP ./O"} {
		d := trained(t, sentencesOf(line), TrainOptions{}).Models()[0].Description()
		require.Equal(t, want, d.Preset)
		require.Equal(t, []string{want}, d.Layers)
	}
}

func TestPartialLabels(t *testing.T) {
	// Only the two sets together say what "b" is.
	data := sentencesOf("a/X", "c/Y", "d/Z", "b/X|Y", "b/Y|Z", "e/?")
	tagger := trained(t, data, TrainOptions{Partial: true})
	require.Equal(t, []string{"X", "Y", "Z"}, tagger.Models()[0].Labels("pos"))
	require.Equal(t, "Y", labelled(t, tagger, "b"))
	require.Equal(t, "?", labelled(t, trained(t, data, TrainOptions{}), "e"), "without Partial they are labels")

	// A known inside forces the unknown label before it.
	spans := trained(t, sentencesOf("Port/? Osk/I-LOC is/O far/O", "Pell/B-PER is/O far/O"), TrainOptions{})
	require.Equal(t, "B-LOC I-LOC O O", labelled(t, spans, "Port Osk is far"))
	_, err := Train(t.Context(), sentencesOf("a/B-X b/I-X", "a/B-X", "c/? d/O e/I-X"), TrainOptions{})
	require.ErrorContains(t, err, "no choice for the unknown labels")
}

func TestWeightCountsLikeCopies(t *testing.T) {
	objective := func(sentences []*corpus.Sentence) float64 {
		return trained(t, sentences, TrainOptions{Templates: templatesOf(t, "word")}).Models()[0].Description().Objective
	}
	weighted := sentencesOf("a/X b/Y", "a/Y")
	weighted[1].Weight = 3
	require.InEpsilon(t, objective(sentencesOf("a/X b/Y", "a/Y", "a/Y", "a/Y")), objective(weighted), 1e-5)
}

// Whether a label flips depends on the word, which no single label's weights can say.
func TestPairFeaturesLearnWhatOthersCannot(t *testing.T) {
	data := sentencesOf("x/X flip/Y keep/Y flip/X keep/X", "y/Y flip/X keep/X flip/Y keep/Y")
	const text, want = "x flip flip keep flip keep", "X Y X X Y Y"
	for _, source := range []string{"word\npair: word", "U:%x[0,0]\nB:%x[0,0]"} {
		require.Equal(t, want, labelled(t, trained(t, data, TrainOptions{Templates: templatesOf(t, source), C2: new(0.01)}), text))
	}
	require.NotEqual(t, want, labelled(t, trained(t, data, TrainOptions{Templates: templatesOf(t, "word"), C2: new(0.01)}), text))
}

func TestRealValuedColumn(t *testing.T) {
	tagger := trained(t, sentencesOf("a/-2/LOW", "a/1.5/HIGH"), TrainOptions{Templates: templatesOf(t, "number(column(1))")})
	require.Equal(t, "LOW HIGH", labelled(t, tagger, "b/-0.1 b/7"))
	_, err := tagger.Label(sentencesOf("b/seven")[0])
	require.ErrorContains(t, err, `got "seven"`)
}

func TestWarmStartAddsLabelsAndAttributes(t *testing.T) {
	old := trained(t, sentencesOf("a/X b/Y"), TrainOptions{Templates: templatesOf(t, "word")})
	tagger := trained(t, sentencesOf("c/A"), TrainOptions{Start: old, C2: new(0.0), MaxIterations: 5})
	require.Equal(t, []string{"X", "Y", "A"}, tagger.Models()[0].Labels("pos"))
	require.Equal(t, "X Y A", labelled(t, tagger, "a b c"))
}

func TestSearchScoresWhatItHeldOut(t *testing.T) {
	train := readSample(t, "train.conll")
	o := TrainOptions{Templates: templatesOf(t, "word[-1..1]")}
	tr, err := NewTrainer(t.Context(), train, o)
	require.NoError(t, err)
	trials, err := tr.Search(t.Context(), nil, []float64{1e4, 0.1}, 2)
	require.NoError(t, err)
	require.Greater(t, trials[1].Score, trials[0].Score)
	require.Equal(t, 0.1, tr.Description().C2)

	half := (len(train) + 1) / 2
	o.C2 = new(0.1)
	require.InDelta(t, f1(t, trained(t, train[half:], o), train[:half]), trials[1].Folds[0], 0.005)
	_, err = tr.Search(t.Context(), nil, nil, 0)
	require.ErrorContains(t, err, "give TrainOptions.Dev or a number of folds")
}

func TestSearchRefusesAFoldThatItCannotScore(t *testing.T) {
	sentence := func(labels ...string) *corpus.Sentence {
		return corpus.NewSentence([]string{"a", "b"}, nil, corpus.Layer{Name: "tag", Labels: labels})
	}
	tr, err := NewTrainer(t.Context(), []*corpus.Sentence{sentence("X", "?"), sentence("X", "Y")}, TrainOptions{Partial: true})
	require.NoError(t, err)
	_, err = tr.Search(t.Context(), nil, nil, 2)
	require.ErrorContains(t, err, "nothing to score")
}

func TestCheckpointAndInterrupt(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var checkpoint *Tagger
	tagger, err := Train(ctx, readSample(t, "train.conll"), TrainOptions{Progress: func(p Progress) {
		if p.Iteration == 3 {
			checkpoint, _ = p.Tagger()
			cancel()
		}
	}})
	require.ErrorIs(t, err, context.Canceled)
	require.Equal(t, slices.Collect(checkpoint.Models()[0].Features()), slices.Collect(tagger.Models()[0].Features()))
}

func TestTrainingRefusesBadInput(t *testing.T) {
	for want, c := range map[string]struct {
		lines   []string
		options TrainOptions
	}{
		"no sentences":                      {},
		"the words have no labels":          {lines: []string{"a b"}},
		"test:2:5: column 1 is the label":   {[]string{"a/X"}, TrainOptions{Templates: templatesOf(t, "U00:%x[0,0]\nU01:%x[0,1]")}},
		"needs a model of its own":          {[]string{"a/N/B-X"}, TrainOptions{Labels: []string{"1", "2"}}},
		"none can be scored":                {[]string{"a/B-X"}, TrainOptions{Dev: sentencesOf("a/B-X b/?")}},
		`two gazetteers are named "n"`:      {[]string{"a/B-X"}, TrainOptions{Gazetteers: []features.Gazetteer{{Name: "n"}, {Name: "n"}}}},
		"no token has a label":              {[]string{"a/?"}, TrainOptions{Partial: true}},
		`is for test:2, "word[0..1]": drop`: {[]string{"a/X b/Y c/X"}, TrainOptions{Templates: templatesOf(t, "bias\nword[0..1]"), MemoryLimit: 1}},
	} {
		_, err := Train(t.Context(), sentencesOf(c.lines...), c.options)
		require.ErrorContains(t, err, want)
	}
}

func TestSGDMovesOnFromAWarmStart(t *testing.T) {
	data := readSample(t, "train.conll")[:30]
	o := TrainOptions{Templates: templatesOf(t, "bias\nword[-1..1]"), C2: new(0.7)}
	o.Start, o.C2 = trained(t, data, o), new(1.0)
	want := trained(t, data, o).Models()[0].Description().Objective
	o.Algorithm = crf.SGD
	require.InEpsilon(t, want, trained(t, data, o).Models()[0].Description().Objective, 0.003)
}

func TestTransitionsAloneTrain(t *testing.T) {
	for _, algorithm := range []crf.Algorithm{crf.LBFGS, crf.SGD, crf.Perceptron, crf.PassiveAggressive, crf.AROW} {
		o := TrainOptions{Templates: templatesOf(t, "B"), Algorithm: algorithm}
		require.Equal(t, "X Y Z", labelled(t, trained(t, sentencesOf("a/X a/Y a/Z"), o), "b b b"), algorithm)
		o.Templates = templatesOf(t, "B:%x[0,0]") // which makes nothing at a first token
		require.Zero(t, trained(t, sentencesOf("a/X", "b/Y"), o).Models()[0].Description().Weights, algorithm)
	}
}

func TestLettersThatMarkNoSpansAreKept(t *testing.T) {
	require.Equal(t, "L U L", labelled(t, trained(t, sentencesOf("in/L osk/U now/L"), TrainOptions{}), "in osk now"))
}

func TestJointLabelWithoutAPartnerIsLearnt(t *testing.T) {
	o := TrainOptions{Labels: []string{"1", "2"}, Partial: true}
	tagger := trained(t, sentencesOf("a/NOUN/NN ./PUNCT/_ b/VERB/VB", "c/NOUN/_ d/_/_"), o)
	require.Equal(t, "NOUN PUNCT VERB", labelled(t, tagger, "a . b"))
	require.Equal(t, []string{"NN", "_", "VB"}, tagger.Models()[0].Labels("column2"))
	require.Equal(t, "X Y", labelled(t, trained(t, sentencesOf("a/X/_ b/Y/_"), o), "a b"))
}

func TestIOB1LabelsDependOnTheOneBefore(t *testing.T) {
	data := sentencesOf("a/I-X b/B-X c/O q/I-X c/O", "d/I-X e/I-X c/?", "f/I-X g/I-X h/I-X c/?")
	tagger := trained(t, data, TrainOptions{})
	for _, posterior := range []bool{false, true} {
		tagger, err := tagger.With(Options{Posterior: posterior})
		require.NoError(t, err)
		for words, want := range map[string][]string{"a b": {"I-X", "I-X"}, "c d": {"I-X", "B-X"}} {
			a, err := tagger.Analyse(sentencesOf(words)[0], "")
			require.NoError(t, err)
			require.NoError(t, a.Allow(0, "I-X"))
			require.NoError(t, a.Allow(1, want[1]))
			best, err := a.Best()
			require.NoError(t, err)
			require.Equal(t, want, best.Labels)
			require.InDelta(t, 1, best.Probability, 1e-5)
			require.NoError(t, a.Allow(0, "O"))
			_, err = a.Best()
			require.ErrorIs(t, err, crf.ErrNoPath)
		}
	}
}

func TestCombineKeepsTheChosenLayers(t *testing.T) {
	joint, err := trained(t, sentencesOf("a/N/NN"), TrainOptions{Labels: []string{"1", "2"}}).With(Options{Layers: []string{"column2"}})
	require.NoError(t, err)
	both, err := Combine(joint, trained(t, sentencesOf("a/X"), TrainOptions{}))
	require.NoError(t, err)
	require.Equal(t, []string{"column2", "pos"}, both.Layers())
	s, err := both.TagWords("", "a", "")
	require.NoError(t, err)
	require.Equal(t, "a/NN/X", s.Tokens[1].String())
	s, err = both.TagWords()
	require.NoError(t, err)
	require.Empty(t, s.Tokens)
}

func TestCasingIgnoresHowAccentsAreComposed(t *testing.T) {
	tagger := trained(t, sentencesOf("to/L \u00c9lise/TITLE", "to/L A/LETTER"), TrainOptions{Templates: templatesOf(t, "casing(word)")})
	require.Equal(t, "L TITLE", labelled(t, tagger, "to E\u0301lise"))
}

// CRFsuite has the same weights on this corpus, an optimum of 12887.2 and F1 93.56.
func TestCoNLL2000(t *testing.T) {
	if testing.Short() {
		t.Skip("trains on a whole corpus")
	}
	read := func(name string) []*corpus.Sentence {
		sentences, err := corpus.ReadFile(shared.Path(t, "data/conll2000/"+name), corpus.Options{})
		require.NoError(t, err)
		return sentences
	}
	train, test := read("train.txt.gz"), read("test.txt.gz")
	source, err := os.ReadFile(shared.Path(t, "data/chunking.template"))
	require.NoError(t, err)
	o := TrainOptions{Templates: templatesOf(t, string(source))}
	tagger := trained(t, train, o)
	d := tagger.Models()[0].Description()
	require.Equal(t, 456_468, d.Weights)
	require.Equal(t, crf.Converged, d.Stop)
	require.InDelta(t, 12887.8, d.Objective, 0.7)
	require.GreaterOrEqual(t, f1(t, tagger, test), 0.935)
}

func TestRaggedAndNilSentencesAreErrors(t *testing.T) {
	model, err := Load("testdata/version1.model")
	require.NoError(t, err)
	for _, s := range []*corpus.Sentence{nil, {Columns: [][]string{{"a", "b"}, {"O"}}}, {Columns: [][]string{{"a"}}, Layout: &corpus.Layout{Word: 3}}} {
		all := []*corpus.Sentence{s}
		_, train := Train(t.Context(), all, TrainOptions{})
		_, label := model.Label(s)
		_, tag := model.TagSentences(all)
		_, analyse := model.Analyse(s, "ner")
		_, evaluate := model.Evaluate(t.Context(), all, EvalOptions{})
		_, tokenizer := tokenize.Train(t.Context(), all, tokenize.Options{})
		for i, err := range []error{train, label, tag, analyse, evaluate, tokenizer, corpus.NewWriter(io.Discard, corpus.CoNLL).Write(s)} {
			require.Error(t, err, "call %d", i)
		}
	}
}

func TestATrainedBiasActsAsAnOptionDoes(t *testing.T) {
	sentences, bias := sentencesOf("we/O met/O Ann/B-PER in/O Osk/B-LOC"), map[string]float64{"PER": -0.75, "O": 0.5}
	marginals := func(tagger *Tagger) []float64 {
		a, err := tagger.Analyse(sentencesOf("Ann left")[0], "")
		require.NoError(t, err)
		return a.Marginals(0)
	}
	want := marginals(with(t, trained(t, sentences, TrainOptions{}), Options{Bias: bias}))
	require.InDeltaSlice(t, want, marginals(trained(t, sentences, TrainOptions{Bias: bias})), 1e-5)

	_, err := Train(t.Context(), sentences, TrainOptions{Bias: bias, Templates: templatesOf(t, "word")})
	require.ErrorContains(t, err, `needs the line "bias"`)
}

func TestTemperatureDividesTheLogOdds(t *testing.T) {
	logOdds := func(temperature float64) float64 {
		o := TrainOptions{Temperature: temperature, Templates: templatesOf(t, "set c2 = 0.1\nword")}
		a, err := trained(t, sentencesOf("a/X", "a/X", "a/Y"), o).Analyse(sentencesOf("a")[0], "")
		require.NoError(t, err)
		return math.Log(a.Marginals(0)[0] / a.Marginals(0)[1])
	}
	require.Greater(t, logOdds(0), 0.4)
	require.InDelta(t, logOdds(0)/2, logOdds(2), 2.0/(1<<12)) // two weights, rounded to 12 bits after the point

	_, err := Train(t.Context(), sentencesOf("a/X"), TrainOptions{Temperature: -1})
	require.ErrorContains(t, err, "Temperature is -1")
}

func TestAnInterruptInTheTokenizerKeepsAModel(t *testing.T) {
	treebank := readSample(t, "treebank.conllu")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	hasty, err := Train(ctx, treebank, TrainOptions{Progress: func(Progress) { interrupt() }})
	require.ErrorIs(t, err, context.Canceled)
	require.NotEmpty(t, reloaded(t, hasty).Tag("Osk flew.")[0].Tokens[0].Label("upos"))

	want, err := trained(t, treebank, TrainOptions{}).Tokenizer().MarshalBinary()
	require.NoError(t, err)
	got, err := trained(t, treebank, TrainOptions{Start: hasty}).Tokenizer().MarshalBinary()
	require.NoError(t, err)
	require.Equal(t, want, got, "going on finishes the tokenizer")

	_, err = Train(t.Context(), treebank, TrainOptions{MemoryLimit: 1})
	require.ErrorContains(t, err, "learning the tokenizer: training needs")
}
