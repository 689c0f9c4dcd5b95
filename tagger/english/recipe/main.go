// Recipe rebuilds the English models from the published corpora:
//
//	go run ./tagger/english/recipe -o tagger/english/english.model FOLDER
//
// README.md lists the files of the folder, and explains the steps.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/signal"
	"strings"
)

func main() {
	r := recipe{sources: sources}
	output := flag.String("o", "english.model", "write the models to `FILE`")
	flag.StringVar(&r.wordFile, "words", "", "read the word table from `FILE`, and do not learn it")
	flag.StringVar(&r.baseFile, "keep", "", "learn only the layer personal, and keep the others of the models in `FILE`")
	flag.BoolVar(&r.holdOut, "hold-out", false, "leave a part of each corpus out of training, and score on it")
	flag.Func("without", "leave out these `CORPORA` of names, such as crossner,wnut17", func(list string) (err error) {
		r.sources, err = without(strings.Split(list, ","))
		return err
	})
	flag.IntVar(&r.threads, "threads", 0, "use `N` threads (default all cores)")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Print("give one folder of corpora, after the flags")
		flag.Usage()
		os.Exit(2)
	}
	r.data = folder(flag.Arg(0))
	if err := run(r, *output); err != nil {
		log.Fatal(err)
	}
}

func run(r recipe, output string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	t, err := r.build(ctx)
	if err != nil {
		return err
	}
	return t.Save(output)
}
