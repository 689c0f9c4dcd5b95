package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/tagger/internal/corpora"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/gold"
	"github.com/chaintag/chaintag/tagger/internal/morph"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// maxMorphologyWords is as much as features and lemmas are learnt from.
const maxMorphologyWords = 1_000_000

// A morphologyTrainer learns feats and lemma, once there are parts of speech.
type morphologyTrainer struct {
	layers     []string           // to learn, in order
	inputs     []string           // the layers that they may read
	pretrained *pipeline.Pipeline // of those, unless they are learnt first
	onRequest  bool
	sentences  []*corpus.Sentence
}

// splitOffMorphology takes feats and lemma out of the labels that one CRF learns
// together. It returns nil if there are none. Without parts of speech, feats are
// labels like any others, and so are the layers of a CRF that training goes on from.
func splitOffMorphology(o *Options) *morphologyTrainer {
	m := &morphologyTrainer{onRequest: o.OnRequest}

	learnsTags := containsFold(o.Labels, stage.UPOS)
	hasPretrainedTags := o.Pretrained != nil && slices.Contains(stage.Layers(o.Pretrained.Stages), stage.UPOS)
	if o.Adapt != nil || !learnsTags && !hasPretrainedTags && !containsFold(o.Labels, stage.Lemma) {
		return nil
	}
	for _, layer := range []string{stage.Feats, stage.Lemma} {
		isStartLayer := o.Start != nil && slices.ContainsFunc(o.Start.Stages, func(s *stage.Stage) bool {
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
		o.Labels = append(o.Labels, stage.UPOS)
	}
	return m
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// read settles the inputs, and keeps the sentences to learn from.
func (m *morphologyTrainer) read(ctx context.Context, sentences corpora.Sentences, o *Options) (err error) {
	given := o.Labels
	if m.pretrained != nil {
		given = stage.Layers(m.pretrained.Stages)
	}
	for _, layer := range []string{stage.UPOS, stage.XPOS, stage.Feats} {
		if containsFold(given, layer) && !slices.Contains(m.layers, layer) {
			m.inputs = append(m.inputs, layer)
		}
	}
	if m.pretrained != nil {
		m.pretrained, err = m.pretrained.With(pipeline.Options{Layers: m.inputs})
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
			return doc.ErrorAt(s, err)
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
			return nil, advice.Errorf("%w; %s is chosen with it, so add that column, or take it from the model in %v", err, m.layers[0], advice.Pretrained)
		}
		layers[i] = corpus.Layer{Name: name, Labels: labels}
	}
	isMissing := func(layer corpus.Layer) bool { return gold.IsBlank(layer.Labels) }
	if m.pretrained == nil || !slices.ContainsFunc(layers, isMissing) {
		return layers, nil
	}
	predicted, err := m.pretrained.Label([]*corpus.Sentence{s})
	if err != nil {
		return nil, err
	}
	for i, layer := range layers {
		if isMissing(layer) {
			layers[i].Labels = predicted[0][i].Labels
		}
	}
	return layers, nil
}

// checkLabels refuses a corpus that has no lemmas to learn. One without features has just the bundle "_".
func (m *morphologyTrainer) checkLabels() error {
	if len(m.sentences) == 0 {
		return errors.New("there are no sentences to train on")
	}
	if slices.Contains(m.layers, stage.Lemma) && !gold.IsFilled(m.sentences, stage.Lemma) {
		return doc.ErrorAt(m.sentences[0], advice.Errorf("no word has a lemma; leave lemma out of %v", advice.Labels))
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
func (m *morphologyTrainer) describe(layer string, o *Options) stage.Description {
	d := stage.Description{Layers: []string{layer}, Columns: []string{layer}, Ranks: true, OnRequest: m.onRequest, Sentences: len(m.sentences), Seed: o.Seed}
	d.Note, d.Language, d.Licence = o.Note, o.Language, o.Licence
	for _, s := range m.sentences {
		d.Tokens += s.Len()
	}
	return d
}

// pretrainedPipeline returns one of the pretrained layers, which it gives only on request.
func (m *morphologyTrainer) pretrainedPipeline(o *Options) *pipeline.Pipeline {
	return pipeline.New(cmp.Or(o.Tokenizer, m.pretrained.Tokenizer), asOnRequest(m.pretrained.Running)...)
}

// addTo returns a pipeline with the layers of t and those that it learns. If the
// context ends, it has those learnt so far.
func (m *morphologyTrainer) addTo(ctx context.Context, t *pipeline.Pipeline, o *Options) (*pipeline.Pipeline, error) {
	for _, layer := range m.layers {
		d, learn, task := m.describe(layer, o), m.learnFeats, LearningFeats
		if layer == stage.Lemma {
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
		t = pipeline.New(t.Tokenizer, append(slices.Clone(t.Stages), s)...)
	}
	return t, nil
}

func (m *morphologyTrainer) learnLemmas(ctx context.Context, d *stage.Description, o *Options, options morph.Options) (*stage.Stage, error) {
	var examples []morph.LemmaExample
	for _, s := range m.sentences {
		columns := morph.Columns{Forms: cellsOf(s, doc.WordColumn), UPOS: cellsOf(s, stage.UPOS), Feats: cellsOf(s, stage.Feats)}
		weight := float32(cmp.Or(s.Weight, 1))
		for t, lemma := range cellsOf(s, stage.Lemma) {
			if lemma != morph.None {
				examples = append(examples, morph.LemmaExample{Word: columns.Word(t), Lemma: lemma, Weight: weight})
			}
		}
	}
	var lexicon []morph.LexiconEntry
	for i, e := range o.Lexicon {
		if e.Form == "" || e.UPOS == "" || e.Lemma == "" {
			return nil, fmt.Errorf("entry %d of the lexicon is %+v; give it a form, a part of speech and a lemma", i, e)
		}
		lexicon = append(lexicon, morph.LexiconEntry{Form: norm.NFC.String(e.Form), UPOS: e.UPOS, Lemma: norm.NFC.String(e.Lemma)})
	}
	lemmatizer, err := morph.TrainLemmatizer(ctx, examples, lexicon, o.Words, options)
	if err != nil {
		return nil, err
	}
	d.Inputs = slices.DeleteFunc(slices.Clone(stage.LemmaInputs), func(input string) bool { return cellsOf(m.sentences[0], input) == nil })
	return stage.NewLemmas(*d, lemmatizer), nil
}
