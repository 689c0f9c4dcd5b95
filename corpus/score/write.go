package score

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/textio"
)

var errNilArgument = errors.New("the report or the writer is nil")

// WriteJSON writes the report as one JSON object.
func (r *Report) WriteJSON(w io.Writer) error {
	if r == nil || w == nil {
		return errNilArgument
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// WriteTable writes the report for people, in percentages.
func (r *Report) WriteTable(w io.Writer) error {
	if r == nil || w == nil {
		return errNilArgument
	}
	var b bytes.Buffer
	for _, line := range r.summary() {
		fmt.Fprintln(&b, line)
	}
	for _, table := range r.tables() {
		b.WriteString("\n" + textio.Table(table.Rows, table.TextColumns))
	}
	_, err := w.Write(b.Bytes())
	return err
}

func percent(x float64) string { return strconv.FormatFloat(100*x, 'f', 2, 64) }

// summary returns the main findings as sentences.
func (r *Report) summary() []string {
	accuracy := fmt.Sprintf("Accuracy %s on %s in %s", percent(r.Accuracy), textio.Plural(r.Tokens, "token"), textio.Plural(r.Sentences, "sentence"))
	if r.Alignment != nil {
		accuracy = fmt.Sprintf("Accuracy %s on the %d of %d gold words that align", percent(r.Accuracy), r.Alignment.Words.Correct, r.Tokens)
	}
	lines := []string{accuracy}
	if r.Known != nil && r.Unknown != nil {
		lines = append(lines, fmt.Sprintf("Accuracy %s on %d known words, %s on %d unknown words",
			percent(r.Known.Accuracy), r.Known.Tokens, percent(r.Unknown.Accuracy), r.Unknown.Tokens))
	}
	f1 := fmt.Sprintf("F1 %s on %v spans, by the %s rule", percent(r.F1), r.Scheme, r.Rule)
	if r.Scheme == corpus.None {
		f1 = fmt.Sprintf("F1 %s on single words, as the labels are not spans", percent(r.F1))
	}
	if i := r.Interval; i != nil {
		f1 += fmt.Sprintf(" (95%% interval %s to %s)", percent(i.Low), percent(i.High))
	}
	lines = append(lines, f1)
	if c := r.Comparison; c != nil {
		verdict := "could be chance"
		if c.P < 0.05 {
			verdict = "is significant"
		}
		lines = append(lines, fmt.Sprintf("The other system has F1 %s; the difference of %+.2f %s (p = %.4f)", percent(c.OtherF1), 100*c.Difference, verdict, c.P))
	}
	return lines
}

// A table has headings in its first row, and numbers after its text columns.
type table struct {
	Rows        [][]string
	TextColumns int
}

func countsTable(heading string) table {
	return table{[][]string{{heading, "precision", "recall", "F1", "gold", "found", "correct"}}, 1}
}

func (t *table) add(name string, c Counts) {
	t.Rows = append(t.Rows, []string{
		name, percent(c.Precision), percent(c.Recall), percent(c.F1),
		strconv.Itoa(c.Gold), strconv.Itoa(c.Found), strconv.Itoa(c.Correct),
	})
}

func (r *Report) tables() []table {
	var tables []table
	if a := r.Alignment; a != nil {
		t := countsTable("metric")
		t.add("Tokens", a.Tokens)
		t.add("Sentences", a.Sentences)
		t.add("Words", a.Words)
		for _, layer := range a.Layers {
			t.add(cmp.Or(strings.ToUpper(layer.Name), "Labels"), layer.Counts)
		}
		tables = append(tables, t)
	}
	t := countsTable("label")
	for _, label := range r.shownLabels() {
		t.add(cmp.Or(label, "(no type)"), r.Labels[label])
	}
	t.add("all", r.Counts)
	tables = append(tables, t)
	if len(r.Confusions) > 0 {
		t := table{[][]string{{"gold", "predicted", "errors"}}, 2}
		for _, c := range r.Confusions {
			t.Rows = append(t.Rows, []string{c.Gold, c.Predicted, strconv.Itoa(c.Count)})
		}
		tables = append(tables, t)
	}
	return tables
}
