// Benchmarks runs chaintag and its peers in turn on the same data, checks that
// they agree, and prints medians and ratios as Markdown.
//
//	CHAINTAG_SHARED=FOLDER go run -C benchmarks .
//
// docs/performance.md gives the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var (
	only     = flag.String("only", "", "run only these `NAMES`, between commas: "+strings.Join(names(), ", "))
	runs     = flag.Int("runs", 3, "take the median of `N` runs on each side")
	slice    = flag.Float64("slice", 1, "use only this `FRACTION` of all data, to try things out")
	write    = flag.Bool("write", false, "put the tables and the chart in the docs")
	docs     = flag.String("docs", filepath.Join("..", "docs"), "the `FOLDER` that -write writes to")
	shared   = flag.String("shared", os.Getenv("CHAINTAG_SHARED"), "the `FOLDER` that holds data/ (default $CHAINTAG_SHARED)")
	python   = flag.String("python", "", "an `INTERPRETER` that has the peers (default: install them in .peers)")
	chaintag = flag.String("chaintag", "", "the `PROGRAM` to measure (default: build it)")
)

// A benchmark adds rows to the suite's tables.
type benchmark struct {
	name, group string
	run         func(*suite)
}

// Only the timed group needs a quiet machine.
var benchmarks = []benchmark{
	{"train", "timed", (*suite).train},
	{"tag", "timed", (*suite).tag},
	{"text", "timed", (*suite).text},
	{"xpos", "timed", (*suite).xpos},
	{"threads", "timed", (*suite).threads},
	{"startup", "timed", (*suite).startUp},
	{"options", "timed", (*suite).options},
	{"labels", "timed", (*suite).manyLabels},
	{"sgd", "timed", (*suite).sgd},
	{"kernels", "timed", (*suite).kernels},
	{"growth", "timed", (*suite).growth},
	{"pairs", "timed", (*suite).pairs},
	{"large", "timed", (*suite).large},
	{"languages", "timed", (*suite).languages},
	{"serve", "timed", (*suite).serve},
	{"allocations", "untimed", (*suite).allocations},
	{"l1", "untimed", (*suite).l1},
	{"online", "untimed", (*suite).online},
	{"accuracy", "untimed", (*suite).accuracy},
	{"dates", "untimed", (*suite).dates},
	{"memory", "untimed", (*suite).memoryOfStreams},
	{"adapt", "untimed", (*suite).adapt},
	{"suggest", "untimed", (*suite).suggest},
	{"doubts", "untimed", (*suite).doubts},
}

func names() []string {
	list := []string{"timed", "untimed"}
	for _, b := range benchmarks {
		list = append(list, b.name)
	}
	return list
}

func main() {
	log.SetFlags(0)
	if report := os.Getenv(launcherVariable); report != "" {
		launch(report, os.Args[1:])
		return
	}
	flag.Parse()
	if err := attempt(runAll); err != nil {
		log.Fatal("benchmarks: ", err)
	}
}

func runAll() {
	chosen := names()
	if *only != "" {
		chosen = strings.Split(*only, ",")
	}
	for _, name := range chosen {
		if !slices.Contains(names(), name) {
			fail("there is no benchmark %q; choose from %s", name, strings.Join(names(), ", "))
		}
	}
	if *runs < 1 || !(0 < *slice && *slice <= 1) || flag.NArg() > 0 {
		fail("-runs takes 1 or more, -slice a fraction above 0 and up to 1, and there are no other arguments")
	}
	if _, err := os.Stat(filepath.Join(*shared, "data", "conll2000")); err != nil {
		fail("set CHAINTAG_SHARED to the absolute path of the folder that holds data/: %w", err)
	}
	s := &suite{folder: must(os.MkdirTemp("", "chaintag-benchmarks")), report: newReport(), memory: map[string]any{}}
	defer func() { _ = os.RemoveAll(s.folder) }()
	s.prepare()
	var failures []error
	for _, b := range benchmarks {
		if !slices.Contains(chosen, b.name) && !slices.Contains(chosen, b.group) {
			continue
		}
		start := time.Now()
		log.Printf("%s:", b.name)
		err := attempt(func() { b.run(s) })
		if err == nil && *write { // at once, so that an interruption loses little
			err = attempt(func() { s.save(*docs) })
		}
		if err != nil {
			log.Printf("  failed: %v", err)
			failures = append(failures, fmt.Errorf("%s failed", b.name))
		}
		log.Printf("  took %.0f s", time.Since(start).Seconds())
	}
	fmt.Print(s.report)
	check(errors.Join(append(failures, s.disagreements...)...))
}

// A failure ends one benchmark, and the others go on.
type failure struct{ error }

func attempt(work func()) (err error) {
	defer func() {
		r := recover()
		if f, ok := r.(failure); ok {
			err = f.error
		} else if r != nil {
			panic(r)
		}
	}()
	work()
	return nil
}

func fail(format string, args ...any) { check(fmt.Errorf(format, args...)) }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
