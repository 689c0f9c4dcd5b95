package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/chaintag/chaintag/internal/textio"
)

// progress shows long work on standard error: as a bar on a terminal, and as
// plain lines elsewhere.
type progress struct{ bar *progressbar.ProgressBar }

const barSteps = 1000

func newProgress() progress {
	if !isTerminal(os.Stderr) {
		return progress{}
	}
	return progress{progressbar.NewOptions(barSteps,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetWidth(16),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionThrottle(50*time.Millisecond),
	)}
}

// show reports that the given fraction of the work is done.
func (p progress) show(fraction float64, status string) {
	if p.bar == nil {
		notef("%s", status)
		return
	}
	p.bar.Describe(textio.Printable(status))
	_ = p.bar.Set(min(int(fraction*barSteps), barSteps-1))
}

// clear removes the bar, so that other lines can follow.
func (p progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
