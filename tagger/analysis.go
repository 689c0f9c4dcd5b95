package tagger

import (
	"iter"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// An Analysis is what a model believes about one layer of one sentence. It is
// not safe for concurrent use.
type Analysis struct{ analysis *stage.Analysis }

type (
	// A Path is one way to label a sentence. Its fields are
	//
	//	Labels      []string
	//	Probability float64
	Path = stage.Path
	// An Explanation says why a token got its label and not the next best. Its fields are
	//
	//	Label, RunnerUp                  string
	//	Probability, RunnerUpProbability float64
	//	Reasons                          []Reason    // strongest first
	//	Context                          float64     // the pull of the neighbours' labels
	//	InWords                          []Statement // all that, for people
	//
	// The weights of Reasons and Context add up to the log odds of the two labels.
	Explanation = stage.Explanation
	// A Reason is how much an attribute favours a label over the runner-up. Its fields are
	//
	//	Attribute string
	//	Weight    float64
	Reason = stage.Reason
	// A Statement puts some reasons that say much the same into English. Its fields are
	//
	//	Text       string
	//	Weight     float64
	//	Attributes []string
	Statement = stage.Statement
)

// Analyse scores a sentence in one layer. The empty name means the only layer.
func (t *Tagger) Analyse(sentence *corpus.Sentence, layer string) (*Analysis, error) {
	analyses, err := t.AnalyseDocument([]*corpus.Sentence{sentence}, layer)
	if err != nil {
		return nil, err
	}
	return analyses[0], nil
}

// AnalyseDocument is like [Tagger.Analyse] for each of the sentences of one
// document, which it reads together as [Tagger.LabelDocument] does.
func (t *Tagger) AnalyseDocument(sentences []*corpus.Sentence, layer string) (analyses []*Analysis, err error) {
	found, err := t.pipeline.Analyse(sentences, layer)
	for _, a := range found {
		analyses = append(analyses, &Analysis{a})
	}
	return analyses, err
}

// Labels lists the labels of the layer. For feats and lemma, it lists the
// candidates that the model ranks for the words of this sentence.
func (a *Analysis) Labels() []string { return slices.Clone(a.analysis.Labels) }

// Allow limits a token, counted from 0, to the given labels. All later results take that as given.
func (a *Analysis) Allow(token int, labels ...string) error {
	return a.analysis.Allow(token, labels...)
}

// Best returns the labels that the tagger chooses, or crf.ErrNoPath.
func (a *Analysis) Best() (Path, error) { return a.analysis.Best() }

// Paths yields every path, the most probable first. It finds each only when
// asked, so stop after as many as are wanted.
func (a *Analysis) Paths() iter.Seq[Path] { return a.analysis.Paths() }

// Marginals returns the probability of each of [Analysis.Labels] at a token,
// or nil if there is no such token.
func (a *Analysis) Marginals(token int) []float64 { return a.analysis.Marginals(token) }

// Confidence returns the probability of exactly this span, with this type.
func (a *Analysis) Confidence(span corpus.Span) float64 { return a.analysis.Confidence(span) }

// Explain returns an explanation for each token of the best path.
func (a *Analysis) Explain() ([]Explanation, error) { return a.analysis.Explain() }

// Entities returns the entities that a path's labels mark in the sentence that
// was analysed, or nil if the layer marks no spans.
func (a *Analysis) Entities(s Sentence, labels []string) (entities []Entity) {
	if !a.analysis.Stage.MarksSpans() {
		return nil
	}
	for _, span := range corpus.AppendSpans(nil, labels[:min(len(labels), len(s.Tokens))]) {
		tokens := s.Tokens[span.Start:span.End]
		entities = append(entities, Entity{
			Text: s.surfaceForm(tokens), Type: span.Type, Start: tokens[0].Start, End: tokens[len(tokens)-1].End,
			FirstToken: span.Start, EndToken: span.End, Layer: a.analysis.Layer(), Confidence: a.Confidence(span),
		})
	}
	return entities
}
