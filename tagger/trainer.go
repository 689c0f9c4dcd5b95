package tagger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/corpora"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/spool"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
)

// A Trainer holds sentences whose attributes have been extracted, so that
// several settings can be tried on them before training.
type Trainer struct {
	options     TrainOptions
	description Description
	settings    features.Settings
	plan        *features.Plan
	reader      *labelReader
	labels      *labelSet
	inputTagger *Tagger // gives the columns that are layers of another model
	base        *stage  // to adapt
	prior       *prior  // of that
	start       *crf.Model
	anchor      *crf.Anchor
	adjustment  adjustment
	builder     *labeller.Builder
	data        *crf.Dataset  // the training sentences, then those of Dev
	goldPlaces  []spool.Place // by sentence
	goldStore   *spool.Store
	packedWords []byte
	treebank    []*corpus.Sentence // if a tokenizer is to be learnt
	morphology  *morphologyTrainer // if feats or lemma are
}

// NewTrainer checks the sentences and extracts their attributes.
func NewTrainer(ctx context.Context, sentences []*corpus.Sentence, o TrainOptions) (*Trainer, error) {
	return NewTrainerFrom(ctx, corpora.Of(sentences), o)
}

// NewTrainerFrom is like [NewTrainer] for a corpus that need not fit in memory;
// see TrainOptions.MemoryLimit. It ranges over the sentences more than once, so
// they must be the same each time, as those of [corpus.Sentences] are.
func NewTrainerFrom(ctx context.Context, sentences iter.Seq2[*corpus.Sentence, error], o TrainOptions) (*Trainer, error) {
	sentences = validSentences(sentences)
	tr := &Trainer{options: o}
	tr.options.Dev = nil
	tr.morphology = tr.splitOffMorphology()
	if tr.morphology != nil {
		if err := tr.morphology.read(ctx, sentences, &tr.options); err != nil {
			return nil, err
		}
		if tr.morphology.pretrained != nil {
			tr.usePretrained()
			tr.description = tr.morphology.describe(tr.morphology.layers[0], &tr.options)
			return tr, nil
		}
	}
	var start *stage // whose labels come first
	var err error
	if o.Adapt != nil {
		tr.base, err = tr.chooseBase(ctx, sentences)
		start = tr.base
	} else {
		start, err = tr.inheritFromStart()
		tr.usePretrained()
	}
	if err != nil {
		return nil, err
	}
	count, err := tr.configure(ctx, sentences, start)
	if err != nil {
		return nil, err
	}
	x := extraction{Trainer: tr}
	if slices.Contains(tr.description.Inputs, wordColumn) {
		x.words = start.knownWords()
	}
	if o.Start != nil {
		tr.start, err = start.model.CRF()
		if err != nil {
			return nil, err
		}
		for name := range start.model.Names() {
			tr.builder.Dictionary.Add(name)
		}
	}
	if err := x.extract(ctx, sentences, count, o.Dev); err != nil {
		return nil, err
	}
	if x.words != nil {
		tr.packedWords = extract.Pack(slices.Sorted(maps.Keys(x.words)))
	}
	if o.Adapt != nil {
		tr.prior, err = tr.newPrior()
		if err != nil {
			return nil, err
		}
		tr.start, tr.anchor = tr.prior.start, tr.newAnchor()
	}
	tr.adjustment, err = tr.newAdjustment()
	if err != nil {
		return nil, err
	}
	tr.builder.Dictionary.Close()
	return tr, nil
}

// configure looks the corpus over, and settles all that comes before extracting
// its attributes. It returns the number of sentences.
func (tr *Trainer) configure(ctx context.Context, sentences corpora.Sentences, start *stage) (int, error) {
	o, d := &tr.options, &tr.description
	summary, err := summarise(ctx, sentences, o.Labels, o.Tokenizer == nil && !o.NoTokenizer)
	if err != nil {
		return 0, err
	}
	tr.reader, err = tr.readLabels(summary.sample)
	if err != nil {
		return 0, err
	}
	d.Documents = summary.inDocuments || start != nil && start.Documents
	if tr.base != nil {
		err = tr.describeAdapted()
	} else {
		err = tr.compileTemplates(summary.sample[0], tr.reader.preset)
	}
	if err != nil {
		return 0, err
	}
	tr.labels, err = tr.reader.buildLabelSet(d, start)
	if err != nil {
		return 0, err
	}
	if err := checkRules(d, tr.labels); err != nil {
		return 0, err
	}
	if tr.base != nil {
		tr.compareTypes()
	}
	treebank, warning := summary.chooseTreebank()
	if warning != nil {
		o.warn(warning.Error())
	}
	tr.treebank = treebank
	if treebank == nil && o.Pretrained != nil {
		o.Tokenizer = cmp.Or(o.Tokenizer, o.Pretrained.tokenizer)
	}
	tr.builder, err = labeller.NewBuilder(labellerSpec(d, tr.labels, tr.plan))
	return summary.sentences, err
}

// Description says what will be trained first, with every default filled in.
func (tr *Trainer) Description() Description {
	return Model{&stage{Description: tr.description}}.Description()
}

// compileTemplates settles the templates and the settings, by the first sentence.
func (tr *Trainer) compileTemplates(first *corpus.Sentence, presetName string) (err error) {
	o, d := &tr.options, &tr.description
	d.Attributes = first.Attributes != nil
	if o.Templates == nil && !d.Attributes {
		o.Templates, err = features.Preset(presetName)
		if err != nil {
			return err
		}
	}
	tr.settings = features.Settings{C2: 1, Transitions: true}
	if o.Templates != nil {
		if preset, err := features.Preset(o.Templates.Name()); err == nil && preset.Source() == o.Templates.Source() {
			d.Preset = preset.Name()
		}
		tr.settings = o.Templates.Settings()
		tr.plan, err = o.Templates.Compile(features.Environment{
			Words: o.Words, Gazetteers: o.Gazetteers, Documents: d.Documents,
			CheckColumn: func(name string) error {
				if tr.isPretrainedLayer(name) {
					return nil
				}
				return checkInput(first, name, d.Columns)
			},
		})
		if err != nil {
			return err
		}
		for _, name := range tr.plan.Columns() {
			d.Inputs = append(d.Inputs, inputName(first, name))
		}
	}
	d.Algorithm, d.Seed, d.Note = cmp.Or(o.Algorithm, crf.LBFGS), o.Seed, o.Note
	d.Language, d.Licence = o.Language, o.Licence
	d.OnRequest, d.Avoids, d.Patterns = o.OnRequest, o.Avoids, slices.Clone(o.Patterns)
	d.C1, d.C2 = *cmp.Or(o.C1, &tr.settings.C1), *cmp.Or(o.C2, &tr.settings.C2)
	d.MinCount, d.DenseCount = cmp.Or(o.MinCount, tr.settings.MinCount), tr.settings.DenseCount
	if o.Dense {
		d.DenseCount = 1
	}
	d.InnerScheme = innerScheme(d.Scheme, tr.settings.Scheme)
	inputLayers := slices.DeleteFunc(slices.Clone(d.Inputs), func(input string) bool { return !tr.isPretrainedLayer(input) })
	return tr.useInputLayers(o.Pretrained, inputLayers)
}

// sameColumn reports whether two names mean one column of s.
func sameColumn(s *corpus.Sentence, a, b string) bool {
	x, errX := s.FindColumn(a)
	y, errY := s.FindColumn(b)
	return strings.EqualFold(a, b) || errX == nil && errY == nil && x == y
}

// checkInput says why templates may not read a column.
func checkInput(s *corpus.Sentence, name string, labels []string) error {
	if name == wordColumn && s.Layout != nil && s.Layout.Word < 0 {
		return errors.New("the training file has attributes and no words; train it without templates")
	}
	if _, err := s.Column(name); err != nil {
		if slices.Contains([]string{"upos", "xpos", "ner"}, name) {
			return fmt.Errorf("%w; or take it from the model in TrainOptions.Pretrained", err)
		}
		return err
	}
	if slices.ContainsFunc(labels, func(label string) bool { return sameColumn(s, name, label) }) {
		return fmt.Errorf("column %s is the label, which is not there when tagging; read another column", name)
	}
	return nil
}

// inputName calls the column of words by that name, so that it is found in any input.
func inputName(s *corpus.Sentence, name string) string {
	if sameColumn(s, name, wordColumn) {
		return wordColumn
	}
	return name
}
