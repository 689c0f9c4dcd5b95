package tagger

import (
	"context"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/corpus/score"
	"github.com/chaintag/chaintag/tagger/internal/eval"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
)

// EvalOptions say how to evaluate. The zero value means the defaults.
type EvalOptions struct {
	// Label names a layer of the tagger, or the column of gold labels as for
	// [corpus.Sentence.FindColumn]. By default each column is held against the
	// layer that has its labels, and the file's usual column is scored. Types of
	// span that only another layer has are taken from that.
	Label string
	// Raw has the tagger split the text into sentences and words for itself.
	// The report then covers every layer that the file has; see [score.Align].
	Raw bool
	// AllowStrays scores a file that has labels of no scheme among its spans,
	// where [corpus.Survey] would refuse it.
	AllowStrays bool
	// Markers is the number of -DOCSTART- lines; see [score.Scorer.AddMarkers].
	Markers int
	// Score adjusts the scoring. Its Known defaults to the model's training words.
	Score   score.Options
	Threads int // default all cores; the result does not depend on it
	// Progress is told, from one goroutine, the fraction of the documents done.
	Progress func(done float64)
}

// An Evaluation says how well a tagger labels a corpus.
type Evaluation struct {
	Report *score.Report
	// Layer is the one that the report is on, and Layout says where its gold labels were.
	Layer  string
	Layout *corpus.Reading
	// OtherLayers could be scored on this corpus too.
	OtherLayers []string
	// UnknownLabels are the gold labels that the model cannot give in any scheme.
	// They count as missed.
	UnknownLabels []string
}

// Evaluate tags the gold sentences, a document at a time, and scores the result.
// The model and the corpus may write spans in different schemes.
func (t *Tagger) Evaluate(ctx context.Context, gold []*corpus.Sentence, o EvalOptions) (*Evaluation, error) {
	result, err := eval.Evaluate(ctx, t.pipeline, gold, eval.Options(o), tagAsCorpus)
	return (*Evaluation)(result), err
}

func tagAsCorpus(p *pipeline.Pipeline, text string) (sentences []*corpus.Sentence) {
	for _, s := range (&Tagger{pipeline: p}).Tag(text) {
		sentences = append(sentences, s.Corpus())
	}
	return sentences
}
