package stage

import (
	"slices"

	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/morph"
)

// A featsRanker scores single features, and chooses for each word one of the
// bundles of them that its part of speech can have.
type featsRanker struct {
	Linear
	tagset *morph.Tagset
}

// NewFeats returns the stage that ranks bundles of features.
func NewFeats(d Description, m Linear, tagset *morph.Tagset) *Stage {
	c := m.contents()
	c.Labels = [][]string{tagset.Bundles()}
	return &Stage{d, c, &featsRanker{m, tagset}}
}

func (m *featsRanker) Encode(w *container.Writer, archive *container.ArchiveWriter) {
	m.Linear.Encode(w, archive)
	m.tagset.Encode(w)
}

func decodeFeats(d Description, r *Section) (*Stage, error) {
	m, err := decodeLinear(&d, r)
	if err != nil {
		return nil, err
	}
	tagset := morph.DecodeTagset(r.Reader)
	if !slices.Equal(tagset.Features, m.Labels.Inner) || !slices.Contains(d.Inputs, UPOS) {
		r.Failf("its features and its bundles disagree")
	}
	if err := r.Close(); err != nil {
		return nil, err
	}
	return NewFeats(d, m, tagset), nil
}

func (m *featsRanker) NewWorker(s *Stage) Worker {
	return &featsWorker{scorer: m.newScorer(s), tagset: m.tagset, chain: m.tagset.NewChain()}
}

type featsWorker struct {
	scorer
	tagset *morph.Tagset
	chain  *morph.Chain
	upos   []string // of one sentence
	path   []int
}

func (w *featsWorker) Run(d *doc.Doc, o Options) error {
	if err := w.begin(d, o); err != nil {
		return err
	}
	layer := d.AddLayer(w.stage.Layers[0])
	for start, end := range d.Sentences() {
		if err := w.shortlist(w.chain, start, end); err != nil {
			return err
		}
		w.path = vec.Resize(w.path, end-start)
		if !o.Posterior {
			w.chain.Best(w.path)
		} else if _, err := w.chain.Lattice().Posterior(w.path); err != nil {
			return d.ErrorAt(start, err)
		}
		for t, candidate := range w.path {
			layer.Labels[start+t] = w.chain.Label(t, candidate)
		}
	}
	return nil
}

// shortlist puts in a chain the likeliest bundles for the words of one sentence.
func (w *featsWorker) shortlist(chain *morph.Chain, start, end int) error {
	if err := w.score(w.lattice, start, end); err != nil {
		return err
	}
	upos := w.input.Columns[slices.Index(w.stage.Inputs, UPOS)]
	w.upos = appendWords(w.upos[:0], upos.Words, upos.IDs[start:end])
	scores, stride := w.lattice.Scores()
	chain.Fill(w.upos, scores, stride)
	return nil
}

// appendWords appends the word that each id stands for.
func appendWords(dst, words []string, ids []int32) []string {
	for _, id := range ids {
		dst = append(dst, words[id])
	}
	return dst
}

func (w *featsWorker) Analyse(d *doc.Doc, o Options, _ int) (analyses []*Analysis, err error) {
	if err := w.begin(d, o); err != nil {
		return nil, err
	}
	witness := w.newWitness()
	for start, end := range d.Sentences() {
		chain := w.tagset.NewChain()
		if err := w.shortlist(chain, start, end); err != nil {
			return nil, err
		}
		a := analyseCandidates(w.stage, chain.Candidates(), chain.Lattice(), o)
		a.witness, a.start = witness, start
		analyses = append(analyses, a)
	}
	return analyses, nil
}
