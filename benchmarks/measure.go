package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"time"
)

// A result is what was measured of a run. Peers report some fields themselves.
type result struct {
	Seconds    float64
	Bytes      float64   // of memory, at the peak
	Iterations []float64 // the time at the end of each
	Objectives []float64
	Weights    int
	F1         float64
	Sentences  int
	Versions   string

	output []byte
}

// asReported returns the program's own account of its run.
func (r result) asReported() result { return decode[result](r) }

// perIteration returns the mean time of the iterations after the first, which
// includes setting up.
func (r result) perIteration() result {
	last := len(r.Iterations) - 1
	if last < 1 {
		fail("training ended after %d iterations, too few to time", last+1)
	}
	r.Seconds = (r.Iterations[last] - r.Iterations[0]) / float64(last)
	return r
}

// repeat returns the median of as many runs as -runs asks for.
func repeat(measure func() result) result {
	all := make([]result, *runs)
	for i := range all {
		all[i] = measure()
	}
	slices.SortFunc(all, func(a, b result) int { return cmp.Compare(a.Seconds, b.Seconds) })
	return all[len(all)/2]
}

type command struct {
	args, env []string
	input     io.Reader
	output    string // a file; by default the output is kept in the result
}

func (c command) to(file string) command {
	c.output = file
	return c
}

// launcherVariable makes this program a launcher, and names its report. Linux
// starts a child's peak memory at its parent's, so the parent must be small.
const launcherVariable = "CHAINTAG_BENCHMARK_REPORT"

// run times the whole process.
func (c command) run() (r result) {
	report := must(os.CreateTemp("", "chaintag-report"))
	defer func() { _, _ = report.Close(), os.Remove(report.Name()) }()
	var stdout bytes.Buffer
	stderr := &trainingLog{start: time.Now()}
	cmd := exec.Command(must(os.Executable()), c.args...)
	cmd.Env = slices.Concat(os.Environ(), c.env, []string{launcherVariable + "=" + report.Name()})
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.input, &stdout, stderr
	if c.output != "" {
		f := must(os.Create(c.output))
		defer f.Close()
		cmd.Stdout = f
	}
	if err := cmd.Run(); err != nil {
		fail("%s: %w\n%s", c.args[0], err, stderr.text[max(0, len(stderr.text)-2000):])
	}
	check(json.NewDecoder(report).Decode(&r))
	r.output, r.Iterations = stdout.Bytes(), stderr.iterations
	return r
}

func launch(report string, args []string) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
	data, err := json.Marshal(result{Seconds: time.Since(start).Seconds(), Bytes: peakMemory(cmd.ProcessState)})
	if err := cmp.Or(err, os.WriteFile(report, data, 0o600)); err != nil {
		log.Fatal(err)
	}
}

// A trainingLog keeps standard error, and notes when each iteration is reported.
type trainingLog struct {
	start      time.Time
	text       []byte
	iterations []float64
}

func (l *trainingLog) Write(p []byte) (int, error) {
	for range bytes.Count(p, []byte("  objective ")) {
		l.iterations = append(l.iterations, time.Since(l.start).Seconds())
	}
	l.text = append(l.text, p...)
	return len(p), nil
}
