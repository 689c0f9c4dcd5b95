// Recipe builds the models of the built-in languages other than English.
//
//	go run ./tagger/recipe -o tagger FOLDER [LANGUAGE...]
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
)

func main() {
	var r recipe
	output := flag.String("o", "tagger", "write each model to NAME/NAME.model in this `FOLDER`")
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
	for _, r.language = range languages {
		if len(names) > 0 && !slices.Contains(names, r.name) {
			continue
		}
		folder := filepath.Join(output, r.name)
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return err
		}
		t, err := r.build(ctx)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		if err := t.Save(filepath.Join(folder, r.name+".model")); err != nil {
			return err
		}
	}
	return nil
}
