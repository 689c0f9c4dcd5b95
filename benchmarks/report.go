package main

import (
	"fmt"
	"log"
	"math"
	"strconv"
	"strings"
)

// A report is the tables of results.
type report struct {
	setting                             string // the hardware and the versions
	tables                              []*table
	speeds, figures, checks, accuracies *table
	newTypes, suggestions, spoilt       *table
	languageSpeeds, service             *table
	disagreements                       []error
}

func newReport() *report {
	r := new(report)
	// Columns are of numbers, but for the first few.
	add := func(page, name string, textColumns int, headings ...string) *table {
		rule := strings.Repeat("|---", textColumns) + strings.Repeat("|--:", len(headings)-textColumns)
		t := &table{page: page, name: name, header: "| " + strings.Join(headings, " | ") + " |\n" + rule + "|"}
		r.tables = append(r.tables, t)
		return t
	}
	r.speeds = add("performance.md", "speed", 1, "Work", "chaintag", "Peer", "Ratio")
	r.figures = add("performance.md", "figures", 1, "Measure", "chaintag", "Beside")
	r.checks = add("performance.md", "checks", 3, "Check", "Result", "Found")
	r.accuracies = add("english.md", "accuracy", 1, "From raw text", "Words", "Sentences", "UPOS", "XPOS", "Entities, `uner-ewt`", "Entities, `wikigold`")
	r.newTypes = add("adapting.md", "new types", 1, "Sentences", "`--adapt english`", "`--words english`", "Neither", "PER, LOC and ORG, with `--adapt`")
	r.suggestions = add("adapting.md", "suggest", 1, "Corpus", "1,000 random sentences", "Suggested", "Words to label")
	r.spoilt = add("adapting.md", "doubts", 1, "Corpus and flag", "Spoilt spans, k", "Top k/4", "Top k/2", "Top k")
	r.languageSpeeds = add("languages.md", "speed", 1, "Model", "Size", "Start", "Speed")
	r.service = add("pipelines.md", "load", 1, "Clients", "Requests/s", "Median", "99th percentile")
	return r
}

func (r *report) String() string {
	text := r.setting + "\n"
	for _, t := range r.tables {
		if len(t.rows) > 0 {
			text += "\n" + t.String()
		}
	}
	return text
}

// A table is Markdown. Its name is that of its marked place on a page of the docs.
type table struct {
	page, name, header string
	rows               []string
}

func (t *table) add(cells ...string) {
	t.rows = append(t.rows, "| "+strings.Join(cells, " | ")+" |")
	log.Print("  ", t.rows[len(t.rows)-1])
}

func (t table) String() string { return t.header + "\n" + strings.Join(t.rows, "\n") + "\n" }

func cells(row string) []string { return strings.Split(strings.Trim(row, "| \n"), " | ") }

// A speed is the time for a unit of work, and how to show it.
type speed struct {
	cost float64
	text string
}

func timed(r result) speed { return speed{r.Seconds, duration(r.Seconds)} }

func rate(r result, tokens int) speed {
	perSecond := float64(tokens) / r.Seconds
	if perSecond < 1e5 {
		return speed{1 / perSecond, rounded(perSecond/1e3) + " k tokens/s"}
	}
	return speed{1 / perSecond, rounded(perSecond/1e6) + " M tokens/s"}
}

// rounded writes two significant digits, as runs differ too much for more.
func rounded(x float64) string {
	x = must(strconv.ParseFloat(fmt.Sprintf("%.1e", x), 64))
	return strconv.FormatFloat(x, 'f', max(0, 1-int(math.Floor(math.Log10(x)))), 64)
}

func times(ratio float64) string { return rounded(ratio) + "×" }

func duration(seconds float64) string {
	switch {
	case seconds < 1e-3:
		return rounded(1e6*seconds) + " µs"
	case seconds < 1:
		return rounded(1e3*seconds) + " ms"
	}
	return rounded(seconds) + " s"
}

func megabytes(bytes float64) string { return rounded(bytes/1e6) + " MB" }

// compare adds a row of speeds.
func (r *report) compare(work string, ours speed, peerName string, peer speed) {
	r.speeds.add(work, ours.text, peerName+": "+peer.text, times(peer.cost/ours.cost))
}

func (r *report) note(measure, ours, beside string) { r.figures.add(measure, ours, beside) }

// agree adds a check. One that fails makes the whole run fail.
func (r *report) agree(what string, ok bool, format string, args ...any) {
	verdict := "agrees"
	if !ok {
		verdict, r.disagreements = "**disagrees**", append(r.disagreements, fmt.Errorf("a check failed: %s", what))
	}
	r.checks.add(what, verdict, fmt.Sprintf(format, args...))
}
