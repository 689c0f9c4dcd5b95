package train

import (
	"github.com/chaintag/chaintag/corpus/score"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/spool"
)

// A split says which of a trainer's sentences are held out.
type split func(i int) bool

// splits cuts the training sentences into runs of neighbours, so that documents
// seldom leak. With 0 folds, the only split holds out Options.Dev.
func (tr *crfTrainer) splits(folds int) (splits []split) {
	n := tr.description.Sentences
	if folds == 0 {
		return []split{func(i int) bool { return n <= i && i < n+tr.devSentences }}
	}
	for fold := range folds {
		splits = append(splits, func(i int) bool { return i < n && i*folds/n == fold })
	}
	return splits
}

// trainingPart returns the training sentences that are not held out, and those to rehearse on.
func (tr *crfTrainer) trainingPart(isHeld split) *crf.Dataset {
	n := tr.description.Sentences
	rehearsal := n + tr.devSentences
	return tr.data.Filter(func(i int) bool { return i < n && !isHeld(i) || rehearsal <= i && i < rehearsal+rehearsedSentences })
}

// heldOut is sentences to score a model on.
type heldOut struct {
	split    split
	data     *crf.Dataset
	gold     []annotated
	outsides []outside // by sentence, in adapting
	reader   *labelReader
}

func (tr *crfTrainer) holdOut(isHeld split) (*heldOut, error) {
	held := &heldOut{split: isHeld, data: tr.data.Filter(isHeld), reader: tr.reader}
	for i, place := range tr.goldPlaces {
		if !isHeld(i) {
			continue
		}
		record, err := tr.goldStore.Get(place, new(spool.Record))
		if err != nil {
			return nil, err
		}
		held.gold = append(held.gold, spool.Next[int32](&record))
		if tr.base != nil {
			held.outsides = append(held.outsides, tr.outsides[i])
		}
	}
	return held, nil
}

func (h *heldOut) scoreOf(m *crf.Model) float64 {
	s := h.reader.newScorer()
	h.addTo(s, m)
	return s.score()
}

// addTo pools all layers. It leaves out sentences with partial labels, and the
// guesses of types that a file does not mark.
func (h *heldOut) addTo(s scorer, m *crf.Model) {
	r := h.reader
	var predicted []string
	for i, path := range m.Predict(h.data) {
		if h.outsides != nil {
			h.outsides[i].narrow(path)
		}
		for layer := range r.columns {
			if gold, complete := r.layerLabels(h.gold[i], layer); complete {
				predicted = r.set.AppendOuter(predicted[:0], layer, path)
				_ = s.Add(nil, gold, predicted) // the lengths agree
			}
		}
	}
}

// A scorer gives F1 if the labels mark spans, and else accuracy.
type scorer struct {
	*score.Scorer
	marksSpans bool
}

func (r *labelReader) newScorer() scorer {
	return scorer{score.New(score.Options{}), r.set.Spans != nil}
}

func (s scorer) score() float64 {
	if s.marksSpans {
		return s.Report().F1
	}
	return s.Report().Accuracy
}
