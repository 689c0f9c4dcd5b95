package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/tagger/internal/corpora"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// A crfTrainer learns one CRF: anew, from a first guess, or as a change to another.
type crfTrainer struct {
	options     *Options
	description stage.Description
	model       stage.Linear       // as yet without weights
	inputs      *pipeline.Pipeline // gives the columns that are layers of another model
	treebank    []*corpus.Sentence // if a tokenizer is to be learnt
	start       *crf.Model         // the first guess, if there is one
	adjustment  adjustment
	examples
	adaptation
}

// newCRFTrainer settles the options, and extracts the sentences' attributes.
func newCRFTrainer(ctx context.Context, sentences corpora.Sentences, o *Options) (tr *crfTrainer, err error) {
	tr = &crfTrainer{options: o}
	var start *stage.Stage // whose labels come first
	if o.Adapt != nil {
		tr.base, err = tr.chooseBase(ctx, sentences)
		start = tr.base
	} else {
		start, err = tr.inheritFromStart()
		o.usePretrained()
	}
	if err != nil {
		return nil, err
	}
	count, err := tr.configure(ctx, sentences, start)
	if err == nil && o.Start != nil {
		err = tr.startFrom(weightsOf(start))
	}
	if err != nil {
		return nil, err
	}
	if err := tr.newExtraction(start).extract(ctx, sentences, count); err != nil {
		return nil, err
	}
	if o.Adapt != nil {
		tr.prior, err = tr.newPrior()
		if err != nil {
			return nil, err
		}
		tr.start, tr.anchor = tr.prior.start, tr.newAnchor()
		tr.setAsideRehearsal()
	}
	tr.adjustment, err = tr.newAdjustment()
	tr.builder.Dictionary.Close()
	return tr, err
}

// startFrom takes a model's weights as the first guess, and so numbers its attributes first.
func (tr *crfTrainer) startFrom(weights *labeller.Model) (err error) {
	for name := range weights.Names() {
		tr.builder.Dictionary.Add(name)
	}
	tr.start, err = weights.CRF()
	return err
}

// settings returns those of the templates, once they are compiled.
func (tr *crfTrainer) settings() features.Settings {
	if tr.model.Plan == nil {
		return features.Settings{C2: 1, Transitions: true}
	}
	return tr.model.Plan.Templates().Settings()
}

// configure looks the corpus over, and settles all that comes before extracting
// its attributes. It returns the number of sentences.
func (tr *crfTrainer) configure(ctx context.Context, sentences corpora.Sentences, start *stage.Stage) (int, error) {
	o, d := tr.options, &tr.description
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
	tr.model.Labels, err = tr.reader.buildLabelSet(d, start)
	if err != nil {
		return 0, err
	}
	if tr.base != nil {
		tr.findAdded()
		if err := tr.findUnmarked(ctx, sentences); err != nil {
			return 0, err
		}
	}
	treebank, warning := summary.chooseTreebank()
	if warning != nil {
		o.warn(warning.Error())
	}
	tr.treebank = treebank
	if treebank == nil && o.Pretrained != nil {
		o.Tokenizer = cmp.Or(o.Tokenizer, o.Pretrained.Tokenizer)
	}
	tr.spec = tr.model.Spec(d)
	tr.spec.Candidates, err = tr.countCandidates(ctx, sentences)
	if err != nil {
		return 0, err
	}
	tr.builder, err = labeller.NewBuilder(tr.spec)
	return summary.sentences, err
}

// compileTemplates settles the templates and the settings, by the first sentence.
func (tr *crfTrainer) compileTemplates(first *corpus.Sentence, presetName string) (err error) {
	o, d := tr.options, &tr.description
	d.Attributes = first.Attributes != nil
	if o.Templates == nil && !d.Attributes {
		o.Templates, err = features.Preset(presetName)
		if err != nil {
			return err
		}
	}
	if o.Templates != nil {
		if preset, err := features.Preset(o.Templates.Name()); err == nil && preset.Source() == o.Templates.Source() {
			d.Preset = preset.Name()
		}
		tr.model.Plan, err = o.Templates.Compile(features.Environment{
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
		for _, name := range tr.model.Plan.Columns() {
			d.Inputs = append(d.Inputs, inputName(first, name))
		}
	}
	settings := tr.settings()
	d.Algorithm, d.Seed, d.Note = cmp.Or(o.Algorithm, crf.LBFGS), o.Seed, o.Note
	d.Language, d.Licence = o.Language, o.Licence
	d.OnRequest, d.Avoids, d.Patterns = o.OnRequest, o.Avoids, slices.Clone(o.Patterns)
	d.C1, d.C2 = *cmp.Or(o.C1, &settings.C1), *cmp.Or(o.C2, &settings.C2)
	d.MinCount, d.DenseCount = cmp.Or(o.MinCount, settings.MinCount), settings.DenseCount
	if o.Dense {
		d.DenseCount = 1
	}
	d.InnerScheme = stage.InnerScheme(d.Scheme, settings.Scheme)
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
	if name == doc.WordColumn && s.Layout != nil && s.Layout.Word < 0 {
		return errors.New("the training file has attributes and no words; train it without templates")
	}
	if _, err := s.Column(name); err != nil {
		if slices.Contains([]string{"upos", "xpos", "ner"}, name) {
			return advice.Errorf("%w; or take it from the model in %v", err, advice.Pretrained)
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
	if sameColumn(s, name, doc.WordColumn) {
		return doc.WordColumn
	}
	return name
}
