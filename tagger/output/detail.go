package output

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/docjson"
	"github.com/chaintag/chaintag/tagger"
)

// Detail is what to show besides the best labels. Columns are then laid out as by CRF++'s crf_test.
type Detail struct {
	// Probabilities at 1 adds that of the path and of each label; at 2, of every label.
	Probabilities int
	// Paths is how many of the likeliest to give, up to 10,000.
	Paths int
}

const maxPaths = 10_000

func (d *Detail) isValid() bool {
	return 0 <= d.Probabilities && d.Probabilities <= 2 && 0 <= d.Paths && d.Paths <= maxPaths
}

// analyses reports whether the options need more than the best path.
func (o *Options) analyses() bool { return o.Detail != nil || o.Allow != "" }

// analyse finds at least one path, and gives the sentence the labels of the first.
func (s *sentence) analyse(a *tagger.Analysis, o *Options) error {
	if o.Allow != "" {
		if err := constrain(a, s.source, o.Allow); err != nil {
			return err
		}
	}
	best, err := a.Best()
	if err != nil {
		return fmt.Errorf("%s:%d: %w; loosen the labels of this sentence", s.source.File, s.source.Line, err)
	}
	s.analysis, s.paths = a, []tagger.Path{best}
	if o.Detail != nil && o.Detail.Paths > 0 {
		s.paths = nil
		for path := range a.Paths() {
			s.paths = append(s.paths, path)
			if len(s.paths) == o.Detail.Paths {
				break
			}
		}
	}
	for t, label := range s.paths[0].Labels {
		s.Tokens[t].Labels[0] = label
	}
	s.Entities = a.Entities(*s.Sentence, s.paths[0].Labels)
	return nil
}

func constrain(a *tagger.Analysis, s *corpus.Sentence, allow string) error {
	column, err := s.ColumnOrLast(allow)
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

// printCRFPP prints the paths in the layout of crf_test.
func (d *Detail) printCRFPP(p *printer, s *sentence) error {
	labels := s.analysis.Labels()
	var marginals [][]float64
	for t := 0; t < len(s.Tokens) && d.Probabilities > 0; t++ {
		marginals = append(marginals, s.analysis.Marginals(t))
	}
	for rank, path := range s.paths {
		dst := p.held
		if d.Paths > 0 {
			dst = fmt.Appendf(dst, "# %d %f\n", rank, path.Probability)
		} else if d.Probabilities > 0 {
			dst = fmt.Appendf(dst, "# %f\n", path.Probability)
		}
		for t, label := range path.Labels {
			for _, column := range s.source.Columns {
				dst = append(append(dst, column[t]...), '\t')
			}
			dst = append(dst, label...)
			if d.Probabilities > 0 {
				dst = fmt.Appendf(dst, "/%f", marginals[t][slices.Index(labels, label)])
			}
			for i := 0; d.Probabilities > 1 && i < len(labels); i++ {
				dst = fmt.Appendf(dst, "\t%s/%f", labels[i], marginals[t][i])
			}
			dst = append(dst, '\n')
		}
		p.held = append(dst, '\n')
		if err := p.flushIfFull(); err != nil {
			return err
		}
	}
	return nil
}

func (d *Detail) writePaths(w *docjson.Writer, paths []tagger.Path) {
	if d.Probabilities > 0 {
		w.Member("probability")
		w.Probability(paths[0].Probability)
	}
	if d.Paths == 0 {
		return
	}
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

func (d *Detail) writeMarginals(w *docjson.Writer, s *sentence, t int) {
	labels, marginals := s.analysis.Labels(), s.analysis.Marginals(t)
	w.Member("probability")
	w.Probability(marginals[slices.Index(labels, s.paths[0].Labels[t])])
	if d.Probabilities > 1 {
		w.Raw(`,"marginals":{`)
		for i, label := range labels {
			w.Member(label)
			w.Probability(marginals[i])
		}
		w.Raw("}")
	}
}
