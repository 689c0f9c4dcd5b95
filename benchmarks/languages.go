package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/corpus/score"
)

var treebanks = [][2]string{
	{"german", "ud-de"}, {"french", "ud-fr"}, {"spanish", "ud-es"}, {"portuguese", "ud-pt"}, {"chinese", "ud-zh"}, {"japanese", "ud-ja"},
}

// languages tags the text of each treebank once, and then eight times over. There
// is no more of it to be had, and so short a run is mostly meeting new words.
func (s *suite) languages() {
	const copies = 8
	for _, l := range treebanks {
		var text strings.Builder
		for _, part := range []string{"train", "dev", "test"} {
			for _, sentence := range readCorpus(l[1] + "/" + part + ".conllu.gz") {
				text.WriteString(sentence.Text() + "\n\n")
			}
		}
		run := func(text string) (result, int) {
			r := repeat(s.ours(1, "", "tag", "-m", l[0], "--from", "text", s.file("language.txt", []byte(text))).to(s.path("language.out")).run)
			return r, len(lastFields(s.path("language.out")))
		}
		first, _, _ := strings.Cut(text.String(), "\n")
		start, _ := run(first)
		size := must(os.Stat(filepath.Join("..", "tagger", l[0], l[0]+".model"))).Size()
		s.languageSpeeds.add("`"+l[0]+"`", megabytes(float64(size)), duration(start.Seconds), rate(run(text.String())).text, rate(run(strings.Repeat(text.String(), copies))).text)
	}
}

// udpipe holds our Spanish, which has no word table, against UDPipe trained on the same two files.
func (s *suite) udpipe() {
	if *rscript == "" {
		log.Print("  skipped: name with -rscript an Rscript that has the package udpipe")
		return
	}
	script := func(args ...string) command { return command{args: append([]string{*rscript, "udpipe.R"}, args...)} }
	model := filepath.Join(".peers", fmt.Sprintf("spanish-%g.udpipe", *slice)) // kept, as it takes long to train
	if _, err := os.Stat(model); err != nil {
		check(os.MkdirAll(".peers", 0o700))
		var treebank []byte
		for _, sentence := range append(readCorpus("ud-es/train.conllu.gz"), readCorpus("ud-es/dev.conllu.gz")...) {
			treebank = corpus.Append(treebank, sentence, corpus.CoNLLU)
		}
		script("train", s.path("spanish.udpipe"), s.file("spanish.conllu", treebank)).run()
		check(os.WriteFile(model, must(os.ReadFile(s.path("spanish.udpipe"))), 0o600))
	}
	test := s.newYardstick("ud-es/test.conllu.gz", "upos", "feats", "lemma")
	output := s.path("spanish.out.conllu")
	scored := func(name string, r result) speed {
		tagged := must(corpus.ReadFile(output, corpus.Options{}))
		a := must(score.Align(test.gold, tagged, test.layers, score.Options{})).Alignment
		row := []string{name, fmt.Sprintf("%.1f", 100*a.Words.F1), fmt.Sprintf("%.1f", 100*a.Sentences.F1)}
		for _, layer := range a.Layers {
			row = append(row, fmt.Sprintf("%.1f", 100*layer.F1))
		}
		s.besideUDPipe.add(row...)
		return rate(r, countTokens(test.gold))
	}
	ours := scored("chaintag", repeat(s.ours(1, "", "tag", "-m", "spanish", "--from", "text", "--to", "conllu", test.text).to(output).run))
	theirs := scored("UDPipe 1", repeat(func() result { return script("tag", model, test.text, output).run().asReported() }))
	s.compare("12,000 words of Spanish to lemmas, our start included", ours, "UDPipe", theirs)
}
