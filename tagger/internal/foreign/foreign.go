// Package foreign reads the model files of CRFsuite, CRF++ and Wapiti, and
// writes CRFsuite's.
package foreign

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/textio"
)

// A Model is a chain CRF as another tool stores it.
type Model struct {
	Tool       string
	Dialect    features.Dialect // empty if the caller computes the attributes
	Templates  []string
	Labels     []string
	Attributes []string
	Weights    []Weight // in order of attribute, so transitions come first
}

// A Weight is a [crf.Weight] in the precision of the files.
type Weight struct {
	Attribute, Previous, Label int
	Value                      float64
}

// ErrUnknown says that a file is of none of the formats.
var ErrUnknown = errors.New("not a model of chaintag, CRFsuite, CRF++ or Wapiti")

var formats = []struct {
	tool, magic string
	parse       func(*Model, []byte) error
}{
	{"CRFsuite", crfsuiteMagic, (*Model).parseCRFsuite},
	{"CRF++", "d\x00\x00\x00", (*Model).parseCRFPPBinary},
	{"CRF++", "version: ", (*Model).parseCRFPPText},
	{"Wapiti", "#mdl#", (*Model).parseWapiti},
}

// Parse reads a model in the format that its first bytes show.
func Parse(data []byte) (*Model, error) {
	for _, format := range formats {
		if !bytes.HasPrefix(data, []byte(format.magic)) {
			continue
		}
		m := &Model{Tool: format.tool}
		err := format.parse(m, data)
		if err == nil {
			err = m.check()
		}
		if _, isUnsupported := errors.AsType[unsupported](err); isUnsupported {
			return nil, fmt.Errorf("this %s model %w", m.Tool, err)
		} else if err != nil {
			return nil, fmt.Errorf("the %s model is damaged: %w; copy or make it again", m.Tool, err)
		}
		m.foldTransitions()
		slices.SortStableFunc(m.Weights, func(a, b Weight) int { return cmp.Compare(a.Attribute, b.Attribute) })
		return m, nil
	}
	return nil, ErrUnknown
}

// unsupported says why an undamaged file cannot be used.
type unsupported string

func (u unsupported) Error() string { return string(u) }

var errCutShort = errors.New("it is cut short")

func (m *Model) checkLabels() error {
	if n := len(m.Labels); n == 0 || n > crf.MaxLabels {
		return unsupported(fmt.Sprintf("has %d labels, and chaintag takes 1 to %d", n, crf.MaxLabels))
	}
	if len(slices.Compact(slices.Sorted(slices.Values(m.Labels)))) < len(m.Labels) {
		return errors.New("a label is listed twice")
	}
	return nil
}

func (m *Model) check() error {
	for _, w := range m.Weights {
		if !(math.Abs(w.Value) <= crf.MaxValue) {
			return fmt.Errorf("a weight is %g", w.Value)
		}
	}
	return nil
}

// addWeight adds the weight at a cell of an attribute's block of L weights or,
// for a pair, L×L.
func (m *Model) addWeight(attribute, cell int, pair bool, value float64) {
	w := Weight{attribute, crf.None, cell, value}
	if pair {
		w.Previous, w.Label = cell/len(m.Labels), cell%len(m.Labels)
	}
	if value != 0 {
		m.Weights = append(m.Weights, w)
	}
}

// foldTransitions turns the pair weights of templates without a macro, such as
// a bare B, into plain transitions. They add up, once for each such line.
func (m *Model) foldTransitions() {
	lines := map[string]float64{}
	var prefixes []string
	for _, template := range m.Templates {
		if prefix, _, hasMacro := strings.Cut(template, "%"); hasMacro {
			prefixes = append(prefixes, prefix)
		} else {
			lines[template]++
		}
	}
	if len(lines) == 0 {
		return
	}
	labels := len(m.Labels)
	sums := make([]float64, labels*labels)
	m.Weights = slices.DeleteFunc(m.Weights, func(w Weight) bool {
		name := m.Attributes[w.Attribute]
		if w.Previous == crf.None || lines[name] == 0 {
			return false
		}
		sums[w.Previous*labels+w.Label] += lines[name] * w.Value
		// The weight stays too if a macro might spell the same name.
		return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	})
	for cell, sum := range sums {
		m.addWeight(crf.None, cell, true, sum)
	}
}

// maxExpanded bounds what a small file can make us hold.
const maxExpanded = 2_000_000_000

// Expand returns the contents of a gzip file, or any other data as it is.
func Expand(data []byte) ([]byte, error) {
	if !textio.IsGzip(data) {
		return data, nil
	}
	r, err := textio.Gunzip(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(r, maxExpanded+1))
	}
	if err != nil {
		return nil, err
	} else if len(data) > maxExpanded {
		return nil, errors.New("the model expands to more than 2 GB; unpack it first")
	}
	return data, nil
}
