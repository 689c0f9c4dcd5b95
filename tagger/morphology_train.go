package tagger

import (
	"cmp"
	"context"
	_ "embed" // for the templates
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/corpora"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
	"github.com/chaintag/chaintag/tagger/internal/morph"
)

//go:embed feats.template
var featsTemplates string

// maxMorphologyWords is as much as features and lemmas are learnt from.
const maxMorphologyWords = 1_000_000

// A morphologyTrainer learns feats and lemma, once there are parts of speech.
type morphologyTrainer struct {
	layers     []string // to learn, in order
	inputs     []string // the layers that they may read
	pretrained *Tagger  // of those, unless they are learnt first
	onRequest  bool
	sentences  []*corpus.Sentence
}

// splitOffMorphology takes feats and lemma out of the labels that one CRF learns
// together. It returns nil if there are none. Without parts of speech, feats are
// labels like any others, and so are the layers of a CRF that training goes on from.
func (tr *Trainer) splitOffMorphology() *morphologyTrainer {
	o := &tr.options
	m := &morphologyTrainer{onRequest: o.OnRequest}

	learnsTags := containsFold(o.Labels, uposLayer)
	hasPretrainedTags := o.Pretrained != nil && slices.Contains(layersOf(o.Pretrained.available), uposLayer)
	if o.Adapt != nil || !learnsTags && !hasPretrainedTags && !containsFold(o.Labels, lemmaLayer) {
		return nil
	}
	for _, layer := range []string{featsLayer, lemmaLayer} {
		isStartLayer := o.Start != nil && slices.ContainsFunc(o.Start.available, func(s *stage) bool {
			return !s.Ranks && slices.Contains(s.Layers, layer)
		})
		if containsFold(o.Labels, layer) && !isStartLayer {
			m.layers = append(m.layers, layer)
			o.Labels = slices.DeleteFunc(slices.Clone(o.Labels), func(name string) bool { return strings.EqualFold(name, layer) })
		}
	}
	switch {
	case m.layers == nil:
		return nil
	case hasPretrainedTags && len(o.Labels) == 0:
		m.pretrained = o.Pretrained
	case !learnsTags:
		o.OnRequest = o.OnRequest || len(o.Labels) == 0
		o.Labels = append(o.Labels, uposLayer)
	}
	return m
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// read settles the inputs, and keeps the sentences to learn from.
func (m *morphologyTrainer) read(ctx context.Context, sentences corpora.Sentences, o *TrainOptions) (err error) {
	given := o.Labels
	if m.pretrained != nil {
		given = layersOf(m.pretrained.available)
	}
	for _, layer := range []string{uposLayer, xposLayer, featsLayer} {
		if containsFold(given, layer) && !slices.Contains(m.layers, layer) {
			m.inputs = append(m.inputs, layer)
		}
	}
	if m.pretrained != nil {
		m.pretrained, err = m.pretrained.With(Options{Layers: m.inputs})
		if err != nil {
			return err
		}
	}
	words := 0
	for s, err := range sentences {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		words += s.Len()
		if words > maxMorphologyWords {
			o.warn(fmt.Sprintf("only the first %d words teach %s", maxMorphologyWords, strings.Join(m.layers, " and ")))
			break
		}
		kept, err := m.trainingColumns(s)
		if err != nil {
			return errorAt(s, err)
		}
		m.sentences = append(m.sentences, kept)
	}
	return m.checkLabels()
}

// trainingColumns returns a sentence with only the inputs and the layers to learn.
func (m *morphologyTrainer) trainingColumns(s *corpus.Sentence) (*corpus.Sentence, error) {
	layers, err := m.inputLayers(s)
	if err != nil {
		return nil, err
	}
	for _, name := range m.layers {
		labels, err := s.Column(name)
		if err != nil {
			return nil, err
		}
		layers = append(layers, corpus.Layer{Name: name, Labels: labels})
	}
	return s.WithLayers(layers...), nil
}

// inputLayers returns a sentence's inputs. The pretrained tagger, if there is one,
// predicts those that are missing or blank.
func (m *morphologyTrainer) inputLayers(s *corpus.Sentence) ([]corpus.Layer, error) {
	layers := make([]corpus.Layer, len(m.inputs))
	for i, name := range m.inputs {
		labels, err := s.Column(name)
		if err != nil && m.pretrained == nil {
			return nil, fmt.Errorf("%w; %s is chosen with it, so add that column, or take it from the model in TrainOptions.Pretrained", err, m.layers[0])
		}
		layers[i] = corpus.Layer{Name: name, Labels: labels}
	}
	isMissing := func(layer corpus.Layer) bool { return isBlank(layer.Labels) }
	if m.pretrained == nil || !slices.ContainsFunc(layers, isMissing) {
		return layers, nil
	}
	predicted, err := m.pretrained.Label(s)
	if err != nil {
		return nil, err
	}
	for i, layer := range layers {
		if isMissing(layer) {
			layers[i].Labels = predicted[i].Labels
		}
	}
	return layers, nil
}

func isBlank(labels []string) bool {
	return !slices.ContainsFunc(labels, func(label string) bool { return label != morph.None && label != "" })
}

// checkLabels refuses a corpus that has no lemmas to learn. One without features has just the bundle "_".
func (m *morphologyTrainer) checkLabels() error {
	if len(m.sentences) == 0 {
		return errors.New("there are no sentences to train on")
	}
	if slices.Contains(m.layers, lemmaLayer) && !hasLabels(m.sentences, lemmaLayer) {
		return errorAt(m.sentences[0], errors.New("no word has a lemma; leave lemma out of TrainOptions.Labels"))
	}
	return nil
}

// cellsOf returns a column in NFC, with "_" for an empty cell; or nil if the sentence lacks it.
func cellsOf(s *corpus.Sentence, column string) (cells []string) {
	given, _ := s.Column(column)
	for _, cell := range given {
		cells = append(cells, cmp.Or(norm.NFC.String(cell), morph.None))
	}
	return cells
}

// describe returns what is known of a layer's model before training.
func (m *morphologyTrainer) describe(layer string, o *TrainOptions) Description {
	d := Description{Layers: []string{layer}, Columns: []string{layer}, Ranks: true, OnRequest: m.onRequest, Sentences: len(m.sentences), Seed: o.Seed}
	d.Note, d.Language, d.Licence = o.Note, o.Language, o.Licence
	for _, s := range m.sentences {
		d.Tokens += s.Len()
	}
	return d
}

// pretrainedTagger returns a tagger of the pretrained layers, which it gives only on request.
func (m *morphologyTrainer) pretrainedTagger(o *TrainOptions) *Tagger {
	return newTagger(cmp.Or(o.Tokenizer, m.pretrained.tokenizer), asOnRequest(m.pretrained.stages)...)
}

// addTo returns a tagger with the layers of t and those that it learns. If the
// context ends, it has those learnt so far.
func (m *morphologyTrainer) addTo(ctx context.Context, t *Tagger, o *TrainOptions) (*Tagger, error) {
	for _, layer := range m.layers {
		d, learn, task := m.describe(layer, o), m.learnFeats, LearningFeats
		if layer == lemmaLayer {
			learn, task = m.learnLemmas, LearningLemmas
		}
		report := func(pass int, loss, done float64) {
			d.Result = crf.Result{Objective: loss, Iterations: pass, Stop: crf.IterationLimit}
			if o.Progress != nil {
				o.Progress(Progress{Task: task, Iteration: pass, Objective: loss, Done: done})
			}
		}
		s, err := learn(ctx, &d, o, morph.Options{Seed: o.Seed, Progress: report})
		if err != nil {
			nothingLearnt := m.pretrained != nil && layer == m.layers[0]
			if ctx.Err() == nil || nothingLearnt {
				return nil, err
			}
			return t, err
		}
		t = newTagger(t.tokenizer, append(slices.Clone(t.available), s)...)
	}
	return t, nil
}

func (m *morphologyTrainer) learnLemmas(ctx context.Context, d *Description, o *TrainOptions, options morph.Options) (*stage, error) {
	var examples []morph.LemmaExample
	for _, s := range m.sentences {
		columns := morph.Columns{Forms: cellsOf(s, wordColumn), UPOS: cellsOf(s, uposLayer), Feats: cellsOf(s, featsLayer)}
		weight := float32(cmp.Or(s.Weight, 1))
		for t, lemma := range cellsOf(s, lemmaLayer) {
			if lemma != morph.None {
				examples = append(examples, morph.LemmaExample{Word: columns.Word(t), Lemma: lemma, Weight: weight})
			}
		}
	}
	lemmatizer, err := morph.TrainLemmatizer(ctx, examples, o.Words, options)
	if err != nil {
		return nil, err
	}
	d.Inputs = slices.DeleteFunc(slices.Clone(lemmaInputs), func(input string) bool { return cellsOf(m.sentences[0], input) == nil })
	return newLemmaStage(*d, lemmatizer), nil
}

func (m *morphologyTrainer) learnFeats(ctx context.Context, d *Description, o *TrainOptions, options morph.Options) (*stage, error) {
	plan, err := m.compileFeats(o)
	if err != nil {
		return nil, err
	}
	d.Inputs = plan.Columns()
	dictionary := new(extract.Dictionary)
	examples, err := m.featsExamples(ctx, d, plan, dictionary)
	if err != nil {
		return nil, err
	}
	tagset, weights, err := morph.TrainTagset(ctx, examples, dictionary.Len(), options)
	if err != nil {
		return nil, err
	}
	labels, err := newLabelSet(tagset.Features, d)
	if err != nil {
		return nil, err
	}
	model, err := labeller.Compile(labellerSpec(d, labels, plan), dictionary, weights)
	if err != nil {
		return nil, err
	}
	s := newStage(*d, labels, plan, model, nil)
	s.tagset = tagset
	return s, nil
}

// compileFeats takes the caller's templates if they are not those of the tags.
func (m *morphologyTrainer) compileFeats(o *TrainOptions) (*features.Plan, error) {
	templates, err := features.Parse(featsLayer, featsTemplates)
	if err != nil {
		return nil, err
	}
	if m.pretrained != nil {
		templates = cmp.Or(o.Templates, templates)
	}
	plan, err := templates.Compile(features.Environment{Words: o.Words, Gazetteers: o.Gazetteers, CheckColumn: func(name string) error {
		if name != wordColumn && !slices.Contains(m.inputs, name) {
			return fmt.Errorf("feats can read only the word and %s", strings.Join(m.inputs, " and "))
		}
		return nil
	}})
	if err == nil && !slices.Contains(plan.Columns(), uposLayer) {
		err = errors.New(`the templates for feats must read column("upos")`)
	}
	return plan, err
}

// featsExamples leaves out the sentences with a word of no known part of speech.
func (m *morphologyTrainer) featsExamples(ctx context.Context, d *Description, plan *features.Plan, dictionary *extract.Dictionary) ([]morph.FeatsExample, error) {
	var examples []morph.FeatsExample
	program := extract.ProgramOf(plan)
	extractor := program.NewExtractor()
	var w tokenWindow
	var input stageInput
	for _, s := range m.sentences {
		x := morph.FeatsExample{UPOS: cellsOf(s, uposLayer), Feats: cellsOf(s, featsLayer), Weight: float32(cmp.Or(s.Weight, 1))}
		if slices.Contains(x.UPOS, morph.None) || slices.Contains(x.Feats, unknownLabel) {
			continue
		}
		if err := cmp.Or(ctx.Err(), w.setCorpus([]*corpus.Sentence{s})); err != nil {
			return nil, err
		}
		if err := input.gather(&w, d, func(string) []string { return nil }); err != nil {
			return nil, err
		}
		extractor.Begin(input.Window)
		x.Attributes = make([][]int32, s.Len())
		err := eachAttribute(extractor, program.Rules, 0, s.Len(), func(t int, name []byte, _ float32) {
			x.Attributes[t] = append(x.Attributes[t], dictionary.AddBytes(name))
		})
		if err != nil {
			return nil, w.errorAt(0, err)
		}
		examples = append(examples, x)
	}
	if examples == nil {
		return nil, errorAt(m.sentences[0], errors.New("no sentence has a upos for each word, which feats are learnt with"))
	}
	return examples, nil
}
