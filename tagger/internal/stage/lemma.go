package stage

import (
	"slices"
	"strings"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/internal/wordfold"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/morph"
)

// LemmaInputs are the columns that lemmas depend on. The last may be left out.
var LemmaInputs = []string{doc.WordColumn, UPOS, Feats}

// A lemmaRanker chooses for each word one of the lemmas that its edits make.
type lemmaRanker struct{ lemmatizer *morph.Lemmatizer }

// NewLemmas returns the stage that ranks lemmas.
func NewLemmas(d Description, lemmatizer *morph.Lemmatizer) *Stage {
	c := Contents{Labels: [][]string{nil}, Scored: new(LabelSet), Features: slices.Values([]Feature{}), WordTable: lemmatizer.WordTable()}
	return &Stage{d, c, lemmaRanker{lemmatizer}}
}

func (m lemmaRanker) Encode(w *container.Writer, _ *container.ArchiveWriter) { m.lemmatizer.Encode(w) }

func decodeLemmas(d Description, r *Section) (*Stage, error) {
	lemmatizer := morph.DecodeLemmatizer(r.Reader, r.WordTable)
	if !slices.Equal(d.Inputs, LemmaInputs) && !slices.Equal(d.Inputs, LemmaInputs[:2]) {
		r.Failf("its lemmas read other columns than the word and its tags")
	}
	return NewLemmas(d, lemmatizer), r.Close()
}

func (m lemmaRanker) NewWorker(s *Stage) Worker {
	return &lemmaWorker{stage: s, ranker: m.lemmatizer.NewRanker(), memo: make([]memoEntry, 1<<memoBits)}
}

type lemmaWorker struct {
	stage   *Stage
	ranker  *morph.Ranker
	input   doc.Input
	forms   []string      // by distinct word of the document, in NFC
	columns morph.Columns // of one sentence
	memo    []memoEntry   // by the first bits of their keys
}

// A memoEntry is the lemma that was last chosen for a word with its tags, whatever its neighbours.
type memoEntry struct {
	key   uint64
	lemma string
}

const memoBits, maxMemoBytes = 16, 64

func (w *lemmaWorker) begin(d *doc.Doc) error {
	w.forms = w.forms[:0]
	for _, word := range d.Words.Words {
		w.forms = append(w.forms, wordfold.Normalise(word))
	}
	return w.input.Gather(d, w.stage.Inputs, false)
}

func (w *lemmaWorker) setSentence(start, end int) {
	c, words, upos := &w.columns, w.input.Columns[0], w.input.Columns[1]
	c.Forms = appendWords(c.Forms[:0], w.forms, words.IDs[start:end])
	c.UPOS = appendWords(c.UPOS[:0], upos.Words, upos.IDs[start:end])
	if len(w.input.Columns) == len(LemmaInputs) {
		feats := w.input.Columns[2]
		c.Feats = appendWords(c.Feats[:0], feats.Words, feats.IDs[start:end])
	}
}

func (w *lemmaWorker) Run(d *doc.Doc, _ Options) error {
	if err := w.begin(d); err != nil {
		return err
	}
	layer := d.AddLayer(w.stage.Layers[0])
	for start, end := range d.Sentences() {
		w.setSentence(start, end)
		for t := range end - start {
			layer.Labels[start+t] = w.lemmaAt(start, t)
		}
	}
	return nil
}

// lemmaAt returns that of word t of the sentence from start.
func (w *lemmaWorker) lemmaAt(start, t int) string {
	key := uint64(min(t, 1))
	for _, column := range w.input.Columns {
		key = (key + column.Keys[column.IDs[start+t]]) * 0x9e3779b97f4a7c15
	}
	entry := &w.memo[key>>(64-memoBits)]
	if entry.key == key {
		return entry.lemma
	}
	word := w.columns.Word(t)
	lemma, byNeighbours := w.ranker.Lemma(&word)
	if !byNeighbours && len(lemma) <= maxMemoBytes {
		*entry = memoEntry{key, strings.Clone(lemma)} // so as not to keep the text alive
	}
	return lemma
}

func (w *lemmaWorker) Analyse(d *doc.Doc, o Options, _ int) (analyses []*Analysis, err error) {
	if err := w.begin(d); err != nil {
		return nil, err
	}
	for start, end := range d.Sentences() {
		w.setSentence(start, end)
		candidates, lattice := w.candidateLattice()
		analyses = append(analyses, analyseCandidates(w.stage, candidates, lattice, o))
	}
	return analyses, nil
}

// candidateLattice returns the lemmas for each word of the sentence, and a lattice
// whose labels are their slots in those lists.
func (w *lemmaWorker) candidateLattice() ([][]string, *crf.Lattice) {
	var lists [][]morph.Candidate
	width := 1
	for t := range w.columns.Forms {
		word := w.columns.Word(t)
		lists = append(lists, slices.Clone(w.ranker.Candidates(&word)))
		width = max(width, len(lists[t]))
	}
	lattice, lemmas := morph.NewLattice(width), make([][]string, len(lists))
	lattice.Reset(len(lists))
	scores, stride := lattice.Scores()
	for t, list := range lists {
		var slots []int
		for slot, c := range list {
			lemmas[t] = append(lemmas[t], c.Lemma)
			slots = append(slots, slot)
			scores[t*stride+slot] = c.Score
		}
		lattice.Allow(t, slots...)
	}
	return lemmas, lattice
}
