package score

import (
	"errors"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/textio"
)

// A labelling is one column of a file's labels.
type labelling struct {
	*corpus.Reading
	sentences []*corpus.Sentence
	labels    [][]string // by sentence
	stray     error      // about the first label that does not fit the rest
}

func newLabelling(sentences []*corpus.Sentence, column string, names []string) (*labelling, error) {
	l := &labelling{sentences: sentences}
	for _, s := range sentences {
		id, err := s.FindColumn(column)
		if err == nil {
			err = s.NameLabels(id, names)
		}
		if err != nil {
			return nil, err
		}
		l.labels = append(l.labels, s.Cells(id))
	}
	// A file may hold labels alone, where others have their words.
	id, _ := sentences[0].FindColumn(column)
	if id.Index == layoutOf(sentences[0]).Word && len(sentences[0].Columns) <= 2 {
		l.Reading, l.stray = corpus.Survey(l.as(""), "")
		l.Word, l.Label = corpus.ColumnID{Index: -1}, id
	} else {
		l.Reading, l.stray = corpus.Survey(sentences, column)
	}
	if l.stray != nil && !errors.Is(l.stray, corpus.ErrStrayLabel) {
		return nil, l.stray
	}
	return l, nil
}

// as returns the sentences with only these labels, as the named layer.
func (l *labelling) as(layer string) []*corpus.Sentence {
	sentences := make([]*corpus.Sentence, len(l.sentences))
	for i, s := range l.sentences {
		sentences[i] = s.WithLayers(corpus.Layer{Name: layer, Labels: l.labels[i]})
	}
	return sentences
}

func (l *labelling) respell(spelling corpus.Spelling) {
	for i, labels := range l.labels {
		l.labels[i] = mapped(labels, spelling.Respell)
	}
}

// checkKind returns an error if only one of l and the gold labels marks spans.
func (l *labelling) checkKind(gold *labelling) error {
	isLabelled := func(labels []string) bool {
		return slices.ContainsFunc(labels, func(label string) bool { return label != "O" })
	}
	if (gold.Scheme == corpus.None) == (l.Scheme == corpus.None) || !slices.ContainsFunc(l.labels, isLabelled) {
		return nil
	}
	return advice.Errorf("%s: of the gold labels in %v and the predicted ones in %v, only one kind marks spans; name the gold column with %v",
		textio.Printable(l.File), gold.Label, l.Label, advice.GoldLabel)
}
