// Recipe builds the models of the built-in languages other than English.
//
//	go run ./tagger/recipe -teacher OUT FOLDER [LANGUAGE...]
//
// README.md lists the files that FOLDER must hold.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	var r recipe
	output := flag.String("o", "tagger/NAME/NAME.model", "write each model to this `FILE`, where NAME stands for its language")
	flag.StringVar(&r.teacher, "teacher", "", "learn also from the text that the teacher has labelled in this `FOLDER`")
	flag.StringVar(&r.keptWords, "words", "", "keep the RBM's classes in this `FILE`, named as for -o, or use those that it has")
	flag.StringVar(&r.keptTokenizer, "tokenizer", "", "keep the tokenizer of this `MODEL`, named as for -o")
	flag.BoolVar(&r.holdOut, "hold-out", false, "leave half of each dev file out of training, and score on it")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Print("give one folder of corpora after the flags, and then any languages")
		flag.Usage()
		os.Exit(2)
	}
	r.data = flag.Arg(0)
	if err := run(r, *output, flag.Args()[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(r recipe, output string, names []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	for _, name := range names {
		if !slices.ContainsFunc(languages, func(l language) bool { return l.name == name }) {
			return fmt.Errorf("the table has no language %q", name)
		}
	}
	if len(names) != 1 && !strings.Contains(output, "NAME") {
		return fmt.Errorf("each model would replace the last in %s; put NAME in -o", output)
	}
	for _, r.language = range languages {
		if len(names) > 0 && !slices.Contains(names, r.name) {
			continue
		}
		if err := r.save(ctx, r.modelPath(output)); err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
	}
	return nil
}

func (l language) modelPath(pattern string) string {
	return strings.ReplaceAll(pattern, "NAME", l.name)
}

// maxModelBytes bounds what a language adds to a program.
const maxModelBytes = 7_000_000

func (r recipe) save(ctx context.Context, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	t, err := r.build(ctx)
	if err != nil {
		return err
	}
	if err := t.Save(path); err != nil {
		return err
	}
	file, err := os.Stat(path)
	if err != nil {
		return err
	}
	log.Printf("%s: wrote %.2f MB", r.name, float64(file.Size())/1e6)
	if file.Size() > maxModelBytes {
		log.Printf("%s: that is too large to build in; raise its penalties, or keep fewer words", r.name)
	}
	return nil
}
