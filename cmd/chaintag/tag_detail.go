package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/docjson"
	"github.com/chaintag/chaintag/tagger"
)

// detail holds the flags of tag that need more than the best path.
type detail struct {
	verbosity int
	paths     int
	allow     string
	asCRFPP   bool // columns are laid out as by crf_test
}

const maxPaths = 10_000

func (d detail) isWanted() bool { return d.asCRFPP || d.allow != "" }

// analyse returns an analysis for each sentence of a document, which is nil if none is wanted.
func (d detail) analyse(t *tagger.Tagger, sentences []*corpus.Sentence) ([]*tagger.Analysis, error) {
	if !d.isWanted() {
		return make([]*tagger.Analysis, len(sentences)), nil
	}
	return t.AnalyseDocument(sentences, "")
}

// findPaths returns at least one.
func (d detail) findPaths(a *tagger.Analysis, s *corpus.Sentence) ([]tagger.Path, error) {
	if d.allow != "" {
		if err := d.constrain(a, s); err != nil {
			return nil, err
		}
	}
	best, err := a.Best()
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w; loosen the labels of this sentence", s.File, s.Line, err)
	}
	if d.paths == 0 {
		return []tagger.Path{best}, nil
	}
	var paths []tagger.Path
	for path := range a.Paths() {
		paths = append(paths, path)
		if len(paths) == d.paths {
			break
		}
	}
	return paths, nil
}

func (d detail) constrain(a *tagger.Analysis, s *corpus.Sentence) error {
	column, err := s.ColumnOrLast(d.allow)
	if err != nil {
		return err
	}
	labels := a.Labels()
	for t, cell := range column {
		allowed := []string{cell}
		if known := slices.Contains(labels, cell); !known && (cell == "?" || cell == "_") {
			continue
		} else if !known {
			allowed = strings.Split(cell, "|")
		}
		if err := a.Allow(t, allowed...); err != nil {
			return fmt.Errorf("%s:%d: %w; write ? to leave a token free", s.File, s.LineOf(t), err)
		}
	}
	return nil
}

// writeCRFPP prints the paths in the layout of crf_test.
func (d detail) writeCRFPP(out *output, s *corpus.Sentence, a *tagger.Analysis, paths []tagger.Path) error {
	labels := a.Labels()
	var marginals [][]float64
	for t := 0; t < s.Len() && d.verbosity > 0; t++ {
		marginals = append(marginals, a.Marginals(t))
	}
	for rank, path := range paths {
		dst := out.held
		if d.paths > 0 {
			dst = fmt.Appendf(dst, "# %d %f\n", rank, path.Probability)
		} else if d.verbosity > 0 {
			dst = fmt.Appendf(dst, "# %f\n", path.Probability)
		}
		for t, label := range path.Labels {
			for _, column := range s.Columns {
				dst = append(append(dst, column[t]...), '\t')
			}
			dst = append(dst, label...)
			if d.verbosity > 0 {
				dst = fmt.Appendf(dst, "/%f", marginals[t][slices.Index(labels, label)])
			}
			for i := 0; d.verbosity > 1 && i < len(labels); i++ {
				dst = fmt.Appendf(dst, "\t%s/%f", labels[i], marginals[t][i])
			}
			dst = append(dst, '\n')
		}
		out.held = append(dst, '\n')
		if err := out.flushIfFull(); err != nil {
			return err
		}
	}
	return nil
}

func (d detail) addJSON(more extras, a *tagger.Analysis, paths []tagger.Path) extras {
	w := docjson.Writer{Bytes: slices.Clone(more.sentence), Continued: true}
	if d.verbosity > 0 {
		w.Member("probability")
		w.Probability(paths[0].Probability)
		labels := a.Labels()
		for t, label := range paths[0].Labels {
			more.tokens = append(more.tokens, d.tokenMembers(label, labels, a.Marginals(t)))
		}
	}
	if d.paths > 0 {
		w.Raw(`,"paths":[`)
		for _, path := range paths {
			w.Comma()
			w.Raw(`{"probability":`)
			w.Probability(path.Probability)
			w.Raw(`,"labels":[`)
			for _, label := range path.Labels {
				w.Comma()
				w.String(label)
			}
			w.Raw("]}")
		}
		w.Raw("]")
	}
	more.sentence = w.Bytes
	return more
}

func (d detail) tokenMembers(chosen string, labels []string, marginals []float64) []byte {
	var w docjson.Writer
	w.Raw(`,"probability":`)
	w.Probability(marginals[slices.Index(labels, chosen)])
	if d.verbosity > 1 {
		w.Raw(`,"marginals":{`)
		for i, label := range labels {
			w.Member(label)
			w.Probability(marginals[i])
		}
		w.Raw("}")
	}
	return w.Bytes
}
