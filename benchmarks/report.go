package main

import (
	"fmt"
	"log"
	"strings"
)

// A report is the tables of results.
type report struct {
	setting                             string // the hardware and the versions
	speeds, figures, checks, accuracies table
	disagreements                       []error
}

func newReport() *report {
	return &report{
		speeds:     table{name: "speed", header: "| Work | chaintag | Peer | Ratio | Target | Runs |\n|---|--:|--:|--:|--:|--:|"},
		figures:    table{name: "figures", header: "| Measure | chaintag | Beside | Target |\n|---|--:|--:|--:|"},
		checks:     table{name: "checks", header: "| Check | Result | Found |\n|---|---|---|"},
		accuracies: table{name: "accuracy", header: "| From raw text | Words | Sentences | UPOS | XPOS | Entities, `uner-ewt` | Entities, `wikigold` |\n|---|--:|--:|--:|--:|--:|--:|"},
	}
}

func (r *report) String() string {
	text := r.setting + "\n"
	for _, t := range []table{r.speeds, r.figures, r.checks, r.accuracies} {
		if len(t.rows) > 0 {
			text += "\n" + t.String()
		}
	}
	return text
}

// A table is Markdown. Its name is that of its marked place in the docs.
type table struct {
	name, header string
	rows         []string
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
	runs int
}

func timed(r result) speed { return speed{r.Seconds, duration(r.Seconds), r.runs} }

func rate(r result, tokens int) speed {
	perSecond := float64(tokens) / r.Seconds
	text := fmt.Sprintf("%.2f M tokens/s", perSecond/1e6)
	if perSecond < 1e5 {
		text = fmt.Sprintf("%.1f k tokens/s", perSecond/1e3)
	}
	return speed{1 / perSecond, text, r.runs}
}

func duration(seconds float64) string {
	if seconds < 1 {
		return fmt.Sprintf("%.0f ms", 1000*seconds)
	}
	return fmt.Sprintf("%.1f s", seconds)
}

func megabytes(bytes float64) string { return fmt.Sprintf("%.0f MB", bytes/1e6) }

// A target is what was aimed at, if anything.
type target struct {
	text string
	met  bool
}

func (t target) String() string {
	if t.text != "" && !t.met {
		return t.text + ", **missed**"
	}
	return t.text
}

// compare adds a row of speeds. An aim of 0 means that there is none.
func (r *report) compare(work string, ours speed, peerName string, peer speed, aim float64) {
	ratio, t := peer.cost/ours.cost, target{}
	if aim > 0 {
		t = target{fmt.Sprintf("%g×", aim), ratio >= aim}
	}
	r.speeds.add(work, ours.text, peerName+": "+peer.text, fmt.Sprintf("%.1f×", ratio), t.String(), fmt.Sprintf("%d and %d", ours.runs, peer.runs))
}

func (r *report) note(measure, ours, beside string, t target) {
	r.figures.add(measure, ours, beside, t.String())
}

// agree adds a check. One that fails makes the whole run fail.
func (r *report) agree(what string, ok bool, format string, args ...any) {
	verdict := "agrees"
	if !ok {
		verdict, r.disagreements = "**disagrees**", append(r.disagreements, fmt.Errorf("a check failed: %s", what))
	}
	r.checks.add(what, verdict, fmt.Sprintf(format, args...))
}
