package score

import (
	"cmp"
	_ "embed" // for the page
	"html/template"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
)

const (
	maxHeatLabels = 50
	contextWords  = 12 // shown on each side of an error
)

//go:embed report.html
var pageSource string

type heatRow struct {
	Label string
	Cells []heatCell
}

type heatCell struct {
	Predicted string
	Count     int
	Right     bool
	Shade     int // per cent
}

type exampleWord struct{ Text, Gold, Predicted string }

// WriteHTML writes the report as one self-contained page, with a heat map of
// the confusions and the first 500 sentences that have errors.
func (r *Report) WriteHTML(w io.Writer) error {
	if r == nil || w == nil {
		return errNilArgument
	}
	page, err := template.New("report").Parse(pageSource)
	if err != nil {
		return err
	}
	var data struct {
		Summary  []string
		Tables   []table
		Heat     []heatRow
		Omitted  int
		Examples [][]exampleWord
	}
	data.Summary, data.Tables = r.summary(), r.tables()
	data.Heat, data.Omitted = r.heatMap()
	for _, e := range r.examples {
		data.Examples = append(data.Examples, e.inContext())
	}
	return page.Execute(w, data)
}

// heatMap returns the confusion matrix of the commonest labels, and how many
// others there are.
func (r *Report) heatMap() (rows []heatRow, omitted int) {
	uses := map[string]int{} // by label, on either side
	gold := map[string]int{}
	worst := 1 // the count of the commonest error
	for pair, n := range r.pairs {
		uses[pair.gold] += n
		uses[pair.predicted] += n
		gold[pair.gold] += n
		if pair.gold != pair.predicted {
			worst = max(worst, n)
		}
	}
	labels := slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(uses[b]-uses[a], strings.Compare(a, b)) })
	labels = labels[:min(len(labels), maxHeatLabels)]
	slices.Sort(labels)
	for _, want := range labels {
		row := heatRow{Label: want}
		for _, got := range labels {
			n := r.pairs[labelPair{want, got}]
			shade := 70 * math.Sqrt(ratio(n, worst))
			if want == got {
				shade = 45 * ratio(n, gold[want])
			}
			row.Cells = append(row.Cells, heatCell{got, n, want == got, int(shade)})
		}
		rows = append(rows, row)
	}
	return rows, len(uses) - len(labels)
}

// inContext returns the words that are near an error, with dots for the rest.
func (e example) inContext() []exampleWord {
	var words []exampleWord
	shown := true
	for t, text := range e.words {
		from, to := max(0, t-contextWords), min(len(e.words), t+contextWords+1)
		near := !slices.Equal(e.gold[from:to], e.predicted[from:to])
		if near {
			words = append(words, exampleWord{text, e.gold[t], e.predicted[t]})
		} else if shown {
			words = append(words, exampleWord{Text: "…"})
		}
		shown = near
	}
	return words
}
