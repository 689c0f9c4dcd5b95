package train

import (
	"cmp"
	"context"
	_ "embed" // for the templates
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
	"github.com/chaintag/chaintag/tagger/internal/morph"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

//go:embed feats.template
var featsTemplates string

func (m *morphologyTrainer) learnFeats(ctx context.Context, d *stage.Description, o *Options, options morph.Options) (*stage.Stage, error) {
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
	model := stage.Linear{Plan: plan}
	model.Labels, err = stage.NewLabelSet(tagset.Features, d)
	if err != nil {
		return nil, err
	}
	model.Weights, err = labeller.Compile(model.Spec(d), dictionary, weights)
	return stage.NewFeats(*d, model, tagset), err
}

// compileFeats takes the caller's templates if they are not those of the tags.
func (m *morphologyTrainer) compileFeats(o *Options) (*features.Plan, error) {
	templates, err := features.Parse(stage.Feats, featsTemplates)
	if err != nil {
		return nil, err
	}
	if m.pretrained != nil {
		templates = cmp.Or(o.Templates, templates)
	}
	plan, err := templates.Compile(features.Environment{Words: o.Words, Gazetteers: o.Gazetteers, CheckColumn: func(name string) error {
		if name != doc.WordColumn && !slices.Contains(m.inputs, name) {
			return fmt.Errorf("feats can read only the word and %s", strings.Join(m.inputs, " and "))
		}
		return nil
	}})
	if err == nil && !slices.Contains(plan.Columns(), stage.UPOS) {
		err = errors.New(`the templates for feats must read column("upos")`)
	}
	return plan, err
}

// featsExamples returns the runs of words whose parts of speech and features are known.
func (m *morphologyTrainer) featsExamples(ctx context.Context, d *stage.Description, plan *features.Plan, dictionary *extract.Dictionary) ([]morph.FeatsExample, error) {
	var examples []morph.FeatsExample
	program := extract.ProgramOf(plan)
	extractor := program.NewExtractor()
	var sentence doc.Doc
	var input doc.Input
	for _, s := range m.sentences {
		x := morph.FeatsExample{UPOS: cellsOf(s, stage.UPOS), Feats: cellsOf(s, stage.Feats), Weight: float32(cmp.Or(s.Weight, 1))}
		if err := cmp.Or(ctx.Err(), sentence.SetCorpus([]*corpus.Sentence{s})); err != nil {
			return nil, err
		}
		if err := input.Gather(&sentence, d.Inputs, false); err != nil {
			return nil, err
		}
		extractor.Begin(input.Window)
		x.Attributes = make([][]crf.Attribute, s.Len())
		err := stage.EachAttribute(extractor, program.Rules, 0, s.Len(), func(t int, name []byte, value float32) {
			x.Attributes[t] = append(x.Attributes[t], crf.Attribute{ID: dictionary.AddBytes(name), Value: value})
		})
		if err != nil {
			return nil, sentence.ErrorAt(0, err)
		}
		examples = appendKnownRuns(examples, x)
	}
	if examples == nil {
		return nil, doc.ErrorAt(m.sentences[0], errors.New("no word has both feats and a upos, which they are learnt with"))
	}
	return examples, nil
}

func appendKnownRuns(runs []morph.FeatsExample, x morph.FeatsExample) []morph.FeatsExample {
	start := 0
	for end := range len(x.UPOS) + 1 {
		if end < len(x.UPOS) && x.UPOS[end] != morph.None && x.UPOS[end] != unknownLabel && x.Feats[end] != unknownLabel {
			continue
		}
		if end > start {
			runs = append(runs, morph.FeatsExample{UPOS: x.UPOS[start:end], Feats: x.Feats[start:end], Attributes: x.Attributes[start:end], Weight: x.Weight})
		}
		start = end + 1
	}
	return runs
}
