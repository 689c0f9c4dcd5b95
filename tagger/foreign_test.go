package tagger_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/shared"
	"github.com/chaintag/chaintag/tagger"
)

// Peers compute in float64 and print six decimals; we compute in float32.
const peerTolerance = 2e-5

// loadForeign returns another tool's model after saving and loading it as ours.
func loadForeign(t *testing.T, path string) *tagger.Tagger {
	imported, err := tagger.Load(path)
	require.NoError(t, err)
	data, err := imported.MarshalBinary()
	require.NoError(t, err)
	loaded, err := tagger.Parse(data)
	require.NoError(t, err)
	require.Equal(t, imported.Models()[0].Description(), loaded.Models()[0].Description())
	return loaded
}

func analyseBest(t *testing.T, model *tagger.Tagger, s *corpus.Sentence) (*tagger.Analysis, tagger.Path) {
	a, err := model.Analyse(s, "")
	require.NoError(t, err)
	best, err := a.Best()
	require.NoError(t, err)
	return a, best
}

// Both files hold the same model for this sentence.
func TestTinyForeignModelsByEnumeration(t *testing.T) {
	scores := []float64{2.5 - 0.5, 2.5 + 0.75 + 1.5 + 1, -1 + 0.25, -1 + 1.5} // PER PER, PER O, O PER, O O
	z := 0.0
	for _, score := range scores {
		z += math.Exp(score)
	}
	for _, name := range []string{"tiny.crfpp.txt", "tiny.wapiti"} {
		model := loadForeign(t, "testdata/foreign/"+name)
		_, best := analyseBest(t, model, corpus.NewSentence([]string{"Voss", "left"}, nil))
		require.Equal(t, []string{"B-PER", "O"}, best.Labels)
		require.InDelta(t, math.Exp(scores[1])/z, best.Probability, 1e-6, name)
		require.Equal(t, "Voss/PER", model.Tag("Voss left")[0].Entities[0].String())
	}
}

// A peerPath is one block of a peer's output.
type peerPath struct {
	tagger.Path
	marginals []float64
}

var peerRow = regexp.MustCompile(`\t([^\t/]+)(?:/(\S+))?$`)

func readPeerPaths(t *testing.T, name string) (paths []peerPath) {
	data, err := os.ReadFile(shared.Path(t, "peer-models/"+name))
	require.NoError(t, err)
	for block := range strings.SplitSeq(strings.TrimSpace(string(data)), "\n\n") {
		var p peerPath
		for line := range strings.SplitSeq(block, "\n") {
			row := peerRow.FindStringSubmatch(line)
			if row == nil {
				p.Probability, _ = strconv.ParseFloat(line[strings.LastIndex(line, " ")+1:], 64)
				continue
			}
			marginal, _ := strconv.ParseFloat(row[2], 64)
			p.Labels, p.marginals = append(p.Labels, row[1]), append(p.marginals, marginal)
		}
		paths = append(paths, p)
	}
	return paths
}

func (p peerPath) requireMarginals(t *testing.T, a *tagger.Analysis) {
	for i, label := range p.Labels {
		require.InDelta(t, p.marginals[i], a.Marginals(i)[slices.Index(a.Labels(), label)], peerTolerance)
	}
}

func peerInput(t *testing.T) []*corpus.Sentence {
	sentences, err := corpus.ReadFile(shared.Path(t, "peer-models/input.txt"), corpus.Options{})
	require.NoError(t, err)
	require.Len(t, sentences, 40)
	return sentences
}

func TestCRFPPModelsGiveCRFTestsOutput(t *testing.T) {
	detailed, ranked := readPeerPaths(t, "crfpp.v1.out"), readPeerPaths(t, "crfpp.n3.out")
	for _, name := range []string{"crfpp.model", "crfpp.model.txt.gz"} {
		model := loadForeign(t, shared.Path(t, "peer-models/"+name))
		for i, s := range peerInput(t) {
			a, best := analyseBest(t, model, s)
			require.Equal(t, detailed[i].Labels, best.Labels)
			require.InDelta(t, detailed[i].Probability, best.Probability, peerTolerance)
			detailed[i].requireMarginals(t, a)
			var paths []tagger.Path
			for path := range a.Paths() {
				paths = append(paths, path)
				if len(paths) == 5 {
					break
				}
			}
			for rank, want := range ranked[3*i:][:3] { // paths that tie may change places
				ours := slices.IndexFunc(paths, func(p tagger.Path) bool { return slices.Equal(p.Labels, want.Labels) })
				require.GreaterOrEqual(t, ours, 0)
				require.InDelta(t, want.Probability, paths[ours].Probability, peerTolerance)
				require.InEpsilon(t, paths[rank].Probability, paths[ours].Probability, 1e-5)
			}
		}
	}
}

func TestWapitiModelGivesWapitisOutput(t *testing.T) {
	plain, posterior := readPeerPaths(t, "wapiti.out"), readPeerPaths(t, "wapiti.posterior.out")
	model := loadForeign(t, shared.Path(t, "peer-models/wapiti.model"))
	byMarginals, err := model.With(tagger.Options{Posterior: true})
	require.NoError(t, err)
	for i, s := range peerInput(t) {
		_, best := analyseBest(t, model, s)
		require.Equal(t, plain[i].Labels, best.Labels)
		a, best := analyseBest(t, byMarginals, s)
		require.Equal(t, posterior[i].Labels, best.Labels)
		posterior[i].requireMarginals(t, a)
	}
}

// requireCRFsuiteOutput compares a model with what crfsuite.py wrote. Without
// sentences it takes the feature maps that are recorded there.
func requireCRFsuiteOutput(t *testing.T, model *tagger.Tagger, recorded []byte, sentences []*corpus.Sentence) {
	var outputs []struct {
		tagger.Path
		Items     []map[string]any
		Marginals []map[string]float64
	}
	require.NoError(t, json.Unmarshal(recorded, &outputs))
	require.NotEmpty(t, outputs)
	for i, want := range outputs {
		if i == len(sentences) {
			var tokens []tagger.FeatureMap
			for _, item := range want.Items {
				tokens = append(tokens, featureValue(item).(tagger.FeatureMap))
			}
			sentences = append(sentences, tagger.FromFeatures(tokens))
		}
		a, best := analyseBest(t, model, sentences[i])
		require.Equal(t, want.Labels, best.Labels)
		require.InDelta(t, want.Probability, best.Probability, peerTolerance)
		for token, marginals := range want.Marginals {
			for y, label := range a.Labels() {
				require.InDelta(t, marginals[label], a.Marginals(token)[y], peerTolerance)
			}
		}
	}
}

func featureValue(decoded any) tagger.FeatureValue {
	switch v := decoded.(type) {
	case string:
		return tagger.String(v)
	case bool:
		return tagger.Bool(v)
	case []any:
		var list tagger.Strings
		for _, item := range v {
			list = append(list, item.(string))
		}
		return list
	case map[string]any:
		m := tagger.FeatureMap{}
		for key, value := range v {
			m[key] = featureValue(value)
		}
		return m
	}
	return tagger.Number(decoded.(float64))
}

func TestCRFsuiteModelGivesRecordedOutput(t *testing.T) {
	recorded, err := os.ReadFile("testdata/foreign/journeys.json")
	require.NoError(t, err)
	model := loadForeign(t, "testdata/foreign/journeys.crfsuite")
	requireCRFsuiteOutput(t, model, recorded, nil)

	exported, err := model.MarshalCRFsuite()
	require.NoError(t, err)
	model, err = tagger.Parse(exported)
	require.NoError(t, err)
	requireCRFsuiteOutput(t, model, recorded, nil)
	again, err := model.MarshalCRFsuite()
	require.NoError(t, err)
	require.Equal(t, exported, again)
}

func trainForExport(t *testing.T, source string) (*tagger.Tagger, []*corpus.Sentence) {
	sentences, err := corpus.ReadFile("../docs/examples/test.conll", corpus.Options{})
	require.NoError(t, err)
	templates, err := features.Parse("templates", source)
	require.NoError(t, err)
	model, err := tagger.Train(t.Context(), sentences[:30], tagger.TrainOptions{Templates: templates})
	require.NoError(t, err)
	return model, sentences[30:]
}

func TestPythonCRFsuiteAgreesWithExport(t *testing.T) {
	python := os.Getenv("CHAINTAG_PYTHON")
	if python == "" {
		t.Skip("set CHAINTAG_PYTHON to an interpreter that has python-crfsuite")
	}
	model, sentences := trainForExport(t, "bias\nlower(word)[-1..1]\nsuffix(word, 1..3)[0]\nshape(word)[-1] & shape(word)[0]")
	exported, err := model.MarshalCRFsuite()
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "model")
	require.NoError(t, os.WriteFile(path, exported, 0o600))
	sequences := make([][]map[string]float64, len(sentences))
	for i, s := range sentences {
		tokens, err := model.Attributes(s)
		require.NoError(t, err)
		for _, attributes := range tokens {
			item := map[string]float64{}
			for _, a := range attributes {
				item[a.Name] += a.Value
			}
			sequences[i] = append(sequences[i], item)
		}
	}
	input, err := json.Marshal(sequences)
	require.NoError(t, err)
	cmd := exec.Command(python, "testdata/foreign/crfsuite.py", "answer", path)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	outputs, err := cmd.Output()
	require.NoError(t, err)
	requireCRFsuiteOutput(t, model, outputs, sentences)
}

func TestExportSaysWhyNot(t *testing.T) {
	for source, why := range map[string]string{"pair: word[0]": "pairs of labels", "set scheme = bioes\nword[0]": "set scheme"} {
		model, _ := trainForExport(t, source)
		_, err := model.MarshalCRFsuite()
		require.ErrorContains(t, err, why)
	}
	_, sentences := trainForExport(t, "word[0]")
	model, err := tagger.Train(t.Context(), sentences, tagger.TrainOptions{Patterns: []string{"EMAIL"}})
	require.NoError(t, err)
	_, err = model.MarshalCRFsuite()
	require.ErrorContains(t, err, "by pattern")
}

// CRF++, Wapiti and CRFsuite all reach these objectives.
func TestPeersReferenceOptima(t *testing.T) {
	sentences, err := corpus.ReadFile("../corpus/testdata/cases/22-unseen-train.txt", corpus.Options{})
	require.NoError(t, err)
	for _, source := range []string{"U00:%x[0,0]\nB", "u00:%x[0,0]\nb"} {
		templates, err := features.Parse("templates", source)
		require.NoError(t, err)
		for dense, want := range map[bool]float64{true: 1.368174, false: 1.698803} {
			model, err := tagger.Train(t.Context(), sentences, tagger.TrainOptions{Templates: templates, C2: new(0.25), Dense: dense, Tolerance: 1e-8})
			require.NoError(t, err)
			require.InDelta(t, want, model.Models()[0].Description().Objective, 5e-6)
		}
	}
}

func FuzzForeignModels(f *testing.F) {
	for _, name := range []string{"journeys.crfsuite", "tiny.crfpp.txt", "tiny.wapiti"} {
		data, err := os.ReadFile("testdata/foreign/" + name)
		require.NoError(f, err)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		model, err := tagger.Parse(data)
		if err != nil {
			return
		}
		model.Tag("Voss left Osk.")
		saved, err := model.MarshalBinary()
		require.NoError(t, err)
		_, err = tagger.Parse(saved)
		require.NoError(t, err)
	})
}
