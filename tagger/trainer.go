package tagger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/extract"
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
	start       *crf.Model
	adjustment  adjustment
	builder     *labeller.Builder
	data        *crf.Dataset // the training sentences, then those of Dev
	answers     []answer     // by sentence
	packedWords []byte
	scratch     []byte
	treebank    []*corpus.Sentence // if a tokenizer is to be learnt
}

// NewTrainer checks the sentences and extracts their attributes.
func NewTrainer(ctx context.Context, sentences []*corpus.Sentence, o TrainOptions) (*Trainer, error) {
	for _, s := range slices.Concat(sentences, o.Dev) {
		if err := s.Validate(); err != nil {
			return nil, err
		}
	}
	sentences = slices.DeleteFunc(slices.Clone(sentences), func(s *corpus.Sentence) bool { return s.Len() == 0 })
	if len(sentences) == 0 {
		return nil, errors.New("there are no sentences to train on")
	}
	tr := &Trainer{options: o}
	tr.options.Dev = nil
	start, err := tr.inherit()
	if err != nil {
		return nil, err
	}
	if tr.reader, err = tr.readLabels(sentences); err != nil {
		return nil, err
	}
	tr.description.Documents = inDocuments(sentences) || start != nil && start.Documents
	if err := tr.compile(sentences[0], tr.reader.task); err != nil {
		return nil, err
	}
	if tr.labels, err = tr.reader.labelSet(&tr.description, start); err != nil {
		return nil, err
	}
	if err := checkRules(&tr.description, tr.labels); err != nil {
		return nil, err
	}
	if tr.builder, err = labeller.NewBuilder(specOf(&tr.description, tr.labels, tr.plan)); err != nil {
		return nil, err
	}
	words := map[string]bool{}
	if start != nil {
		if tr.start, err = start.model.CRF(); err != nil {
			return nil, err
		}
		for name := range start.model.Names() {
			tr.builder.Dictionary.Add(name)
		}
		for word := range start.words().Names() {
			words[word] = true
		}
	}
	if err := tr.extract(ctx, sentences, o.Dev); err != nil {
		return nil, err
	}
	if tr.adjustment, err = tr.newAdjustment(); err != nil {
		return nil, err
	}
	tr.noteWords(sentences, words)
	if tr.options.Tokenizer == nil && !o.NoTokenizer {
		tr.keepTreebank(sentences)
	}
	return tr, nil
}

// inDocuments reports whether any sentences are read together.
func inDocuments(sentences []*corpus.Sentence) bool {
	for document := range corpus.Documents(slices.Values(sentences)) {
		if len(document) > 1 {
			return true
		}
	}
	return false
}

// Description says what will be trained, with every default filled in.
func (tr *Trainer) Description() Description {
	return Model{&stage{Description: tr.description}}.Description()
}

// keepTreebank keeps the sentences that show how they were written, if most do.
func (tr *Trainer) keepTreebank(sentences []*corpus.Sentence) {
	written := slices.DeleteFunc(slices.Clone(sentences), lacksText)
	switch lacking := slices.IndexFunc(sentences, lacksText); {
	case len(written) == 0:
	case lacking < 0:
		tr.treebank = written
	case 2*len(written) >= len(sentences):
		tr.treebank = written
		tr.warn(locate(sentences[lacking], fmt.Errorf(`there is no "# text" here, so the tokenizer learns from the %d of %d sentences that have one`, len(written), len(sentences))))
	default:
		tr.warn(locate(sentences[lacking], fmt.Errorf(`there is no "# text" here, and only %d of %d sentences have one, so no tokenizer is learnt`, len(written), len(sentences))))
	}
}

func lacksText(s *corpus.Sentence) bool {
	return s.Attributes != nil || !slices.ContainsFunc(s.Comments, func(c string) bool { return strings.HasPrefix(c, "# text =") })
}

func (tr *Trainer) warn(err error) {
	if tr.options.Warn != nil {
		tr.options.Warn(err.Error())
	}
}

// digest takes a sentence's words and labels into the description's checksum.
func (tr *Trainer) digest(s *corpus.Sentence, a answer) {
	text := tr.scratch[:0]
	for t, word := range s.Words() {
		text = append(append(text, word...), 0)
		for _, label := range tr.reader.marks[a[t]].labels {
			text = append(append(text, label...), 0)
		}
	}
	tr.scratch = append(text, 0)
	tr.description.Checksum = crc32.Update(tr.description.Checksum, crc32.IEEETable, tr.scratch)
}

// inherit takes the defaults of the model to start from, and returns its stage.
func (tr *Trainer) inherit() (*stage, error) {
	o := &tr.options
	if o.Start == nil {
		return nil, nil
	}
	i, _ := o.Start.find(cmp.Or(append([]string{o.Name}, o.Labels...)...))
	if len(o.Start.stages) == 1 {
		i = 0
	} else if i < 0 {
		return nil, fmt.Errorf("the model to start from has the layers %q; choose one with TrainOptions.Labels", o.Start.layers)
	}
	start := o.Start.stages[i]
	if len(o.Labels) == 0 || len(o.Labels) < len(start.Layers) && slices.Contains(start.Layers, o.Labels[0]) {
		o.Labels = start.Columns
	}
	if len(start.Layers) == 1 {
		o.Name = cmp.Or(o.Name, start.Layers[0])
	}
	if o.Templates == nil && start.plan != nil {
		o.Templates, tr.description.Preset = start.plan.Templates(), start.Preset
	}
	if o.Gazetteers == nil {
		o.Gazetteers = start.needs().Gazetteers
	}
	if start.Origin == "" {
		o.C1, o.C2, o.MinCount = cmp.Or(o.C1, &start.C1), cmp.Or(o.C2, &start.C2), cmp.Or(o.MinCount, start.MinCount)
	}
	o.Words, o.Tokenizer = cmp.Or(o.Words, start.needs().Words), cmp.Or(o.Tokenizer, o.Start.tokenizer)
	o.Note, o.Avoids = cmp.Or(o.Note, start.Note), cmp.Or(o.Avoids, start.Avoids)
	if o.Patterns == nil {
		o.Patterns = start.Patterns
	}
	return start, nil
}

// compile settles the templates and the settings, by the first sentence.
func (tr *Trainer) compile(first *corpus.Sentence, task string) (err error) {
	o, d := &tr.options, &tr.description
	d.Attributes = first.Attributes != nil
	if o.Templates == nil && !d.Attributes {
		if o.Templates, err = features.Preset(task); err != nil {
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
			CheckColumn: func(name string) error { return checkInput(first, name, d.Columns) },
		})
		if err != nil {
			return err
		}
		for _, name := range tr.plan.Columns() {
			d.Inputs = append(d.Inputs, inputName(first, name))
		}
	}
	d.Algorithm, d.Seed, d.Note = cmp.Or(o.Algorithm, crf.LBFGS), o.Seed, o.Note
	d.OnRequest, d.Avoids, d.Patterns = o.OnRequest, o.Avoids, slices.Clone(o.Patterns)
	d.C1, d.C2 = *cmp.Or(o.C1, &tr.settings.C1), *cmp.Or(o.C2, &tr.settings.C2)
	d.MinCount, d.DenseCount = cmp.Or(o.MinCount, tr.settings.MinCount), tr.settings.DenseCount
	if o.Dense {
		d.DenseCount = 1
	}
	d.InnerScheme = innerScheme(d.Scheme, tr.settings.Scheme)
	return nil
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

func (tr *Trainer) extract(ctx context.Context, training, dev []*corpus.Sentence) error {
	tr.description.Sentences = len(training)
	if err := tr.addSentences(ctx, training, true); err != nil {
		return err
	}
	if err := tr.addSentences(ctx, dev, false); err != nil {
		return err
	}
	if len(dev) > 0 && !slices.ContainsFunc(tr.answers[len(training):], tr.reader.canScore) {
		return locate(dev[0], errors.New("every sentence of TrainOptions.Dev has unknown labels, so none can be scored; give some that are wholly labelled"))
	}
	tr.data = tr.builder.Dataset()
	return nil
}

// addSentences adds sentences to the dataset, in the windows in which they would be tagged.
func (tr *Trainer) addSentences(ctx context.Context, sentences []*corpus.Sentence, withLabels bool) error {
	var w window
	var in stageInput
	for document := range corpus.Documents(slices.Values(sentences)) {
		for _, s := range document {
			if given := tr.description.Attributes; given != (s.Attributes != nil) || given && len(s.Attributes) != s.Len() {
				return locate(s, errors.New("either every token has attributes of its own or none has; do not mix the formats"))
			}
		}
		if err := w.setCorpus(document); err != nil {
			return err
		}
		if err := in.gather(&w, &tr.description, func(string) []string { return nil }); err != nil {
			return err
		}
		tr.builder.Begin(in.Input)
		for i, s := range document {
			start := w.ends[i] - s.Len()
			if err := tr.addSentence(s, start, withLabels); err != nil {
				return w.locate(start, err)
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// addSentence adds the sentence that starts at a token of the builder's window.
func (tr *Trainer) addSentence(s *corpus.Sentence, start int, withLabels bool) error {
	answer, err := tr.reader.read(s)
	if err != nil {
		return err
	}
	tr.answers = append(tr.answers, answer)
	var labels [][]int
	if withLabels {
		labels = tr.reader.encode(answer)
		tr.description.Tokens += s.Len()
		tr.digest(s, answer)
	}
	err = tr.builder.Add(start, start+s.Len(), labels, cmp.Or(s.Weight, 1))
	if errors.Is(err, crf.ErrNoPath) {
		return fmt.Errorf("no choice for the unknown labels makes this sentence well-formed %v; correct the known ones", tr.description.Scheme)
	}
	return err
}

// noteWords packs the words of the sentences, and those given, for [Model.Knows].
func (tr *Trainer) noteWords(sentences []*corpus.Sentence, words map[string]bool) {
	if !slices.Contains(tr.description.Inputs, wordColumn) {
		return
	}
	for _, s := range sentences {
		for _, word := range s.Words() {
			if !words[word] {
				words[norm.NFC.String(word)] = true
			}
		}
	}
	tr.packedWords = extract.Pack(slices.Sorted(maps.Keys(words)))
}
