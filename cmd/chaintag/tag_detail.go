package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/cmd/chaintag/internal/render"
	"github.com/chaintag/chaintag/corpus"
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

// analyse returns at least one path.
func (d detail) analyse(t *tagger.Tagger, s *corpus.Sentence) (*tagger.Analysis, []tagger.Path, error) {
	a, err := t.Analyse(s, "")
	if err == nil && d.allow != "" {
		err = d.constrain(a, s)
	}
	if err != nil {
		return nil, nil, err
	}
	best, err := a.Best()
	if err != nil {
		return nil, nil, fmt.Errorf("%s:%d: %w; loosen the labels of this sentence", s.File, s.Line, err)
	}
	if d.paths == 0 {
		return a, []tagger.Path{best}, nil
	}
	var paths []tagger.Path
	for path := range a.Paths() {
		if paths = append(paths, path); len(paths) == d.paths {
			break
		}
	}
	return a, paths, nil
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

// relabel gives a sentence of one layer other labels.
func relabel(s *tagger.Sentence, layer string, a *tagger.Analysis, labels []string, spans bool) {
	for t, label := range labels {
		s.Tokens[t].Labels[0] = label
	}
	if s.Entities = nil; !spans {
		return
	}
	for _, span := range corpus.AppendSpans(nil, labels) {
		start, end := s.Tokens[span.Start].Start, s.Tokens[span.End-1].End
		s.Entities = append(s.Entities, tagger.Entity{
			Text: s.Text[start-s.Start : end-s.Start], Type: span.Type, Start: start, End: end,
			FirstToken: span.Start, EndToken: span.End, Layer: layer, Confidence: a.Confidence(span),
		})
	}
}

func (d detail) appendCRFPP(dst []byte, s *corpus.Sentence, a *tagger.Analysis, paths []tagger.Path) []byte {
	labels := a.Labels()
	for rank, path := range paths {
		if d.paths > 0 {
			dst = fmt.Appendf(dst, "# %d %f\n", rank, path.Probability)
		} else if d.verbosity > 0 {
			dst = fmt.Appendf(dst, "# %f\n", path.Probability)
		}
		for t, label := range path.Labels {
			for _, column := range s.Columns {
				dst = append(append(dst, column[t]...), '\t')
			}
			if dst = append(dst, label...); d.verbosity > 0 {
				marginals := a.Marginals(t)
				dst = fmt.Appendf(dst, "/%f", marginals[slices.Index(labels, label)])
				for i := 0; d.verbosity > 1 && i < len(labels); i++ {
					dst = fmt.Appendf(dst, "\t%s/%f", labels[i], marginals[i])
				}
			}
			dst = append(dst, '\n')
		}
		dst = append(dst, '\n')
	}
	return dst
}

func (d detail) addJSON(extras render.Extras, a *tagger.Analysis, paths []tagger.Path) render.Extras {
	out, labels := slices.Clone(extras.Sentence), a.Labels()
	if d.verbosity > 0 {
		out = render.Probability(append(out, `,"probability":`...), paths[0].Probability)
		for t, label := range paths[0].Labels {
			marginals := a.Marginals(t)
			members := render.Probability([]byte(`,"probability":`), marginals[slices.Index(labels, label)])
			if d.verbosity > 1 {
				members = append(members, `,"marginals":{`...)
				for i, label := range labels {
					members = render.Probability(append(render.String(render.Comma(members, i), label), ':'), marginals[i])
				}
				members = append(members, '}')
			}
			extras.Tokens = append(extras.Tokens, members)
		}
	}
	if d.paths > 0 {
		out = append(out, `,"paths":[`...)
		for rank, path := range paths {
			out = render.Probability(append(render.Comma(out, rank), `{"probability":`...), path.Probability)
			out = append(out, `,"labels":[`...)
			for t, label := range path.Labels {
				out = render.String(render.Comma(out, t), label)
			}
			out = append(out, "]}"...)
		}
		out = append(out, ']')
	}
	extras.Sentence = out
	return extras
}
