// Mrf times package undirected beside pgmpy and toulbar2 on UAI instances,
// checks that they agree, measures the error of the approximate methods and the
// growth of denoising, and prints Markdown tables.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chaintag/chaintag/undirected"
	"github.com/chaintag/chaintag/undirected/uai"
)

var (
	python   = flag.String("python", "python3", "a Python that has pgmpy and opt_einsum")
	chaintag = flag.String("chaintag", "chaintag", "the built command")
	toulbar2 = flag.String("toulbar2", "toulbar2", "the toulbar2 command")
	shared   = flag.String("shared", os.Getenv("CHAINTAG_SHARED"), "the folder that holds uai/")
	tables   = flag.String("tables", "marginals,map,approximate,denoise", "the tables to print")
	match    = flag.String("instances", "*", "a pattern for the names of the instances")
	full     = flag.Bool("full", false, "give every peer a minute on every instance, which takes most of an hour")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	all := map[string]func([]instance) error{
		"marginals": marginalsTable, "map": mapTable, "approximate": approximateTable, "denoise": denoiseTable,
	}
	instances, err := readInstances()
	if err != nil {
		log.Fatal(err)
	}
	for name := range strings.SplitSeq(*tables, ",") {
		if all[name] == nil {
			log.Fatalf("there is no table %q; see -help", name)
		}
		if err := all[name](instances); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
}

type instance struct {
	name, path string
	model      *undirected.Model
	evidence   undirected.Evidence
}

func readInstances() ([]instance, error) {
	pattern, err := filepath.Abs(filepath.Join(*shared, "uai", *match+".uai"))
	if err != nil {
		return nil, err
	}
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		return nil, fmt.Errorf("no file matches %s; set -shared", pattern)
	}
	var instances []instance
	for _, path := range paths {
		model, err := readFile(path, uai.ReadModel)
		if err != nil {
			return nil, err
		}
		sets, err := readFile(path+".evid", func(r io.Reader, name string) ([]undirected.Evidence, error) {
			return uai.ReadEvidence(r, name, model)
		})
		if err != nil {
			return nil, err
		}
		instances = append(instances, instance{strings.TrimSuffix(filepath.Base(path), ".uai"), path, model, sets[0]})
	}
	return instances, nil
}

func readFile[T any](path string, read func(io.Reader, string) (T, error)) (value T, err error) {
	f, err := os.Open(path)
	if err != nil {
		return value, err
	}
	defer f.Close()
	return read(f, path)
}

// median runs f three times and returns the middle time in seconds.
func median(f func() error) (float64, error) {
	var seconds [3]float64
	for i := range seconds {
		start := time.Now()
		if err := f(); err != nil {
			return 0, err
		}
		seconds[i] = time.Since(start).Seconds()
	}
	slices.Sort(seconds[:])
	return seconds[1], nil
}

func header(title string, columns ...string) {
	fmt.Printf("\n### %s\n\n", title)
	row(columns...)
	fmt.Println("|---" + strings.Repeat("|--:", len(columns)-1) + "|")
}

func row(cells ...string) { fmt.Println("|", strings.Join(cells, " | "), "|") }

func seconds(s float64) string {
	if s < 1 {
		return fmt.Sprintf("%.3g ms", 1000*s)
	}
	return fmt.Sprintf("%.3g s", s)
}
