package main

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger/internal/detect"
)

// moreText has what some languages learn from, besides their files in language-samples.
var moreText = map[string][]string{
	"en":      {"ewt/train.conllu.gz", "wnut17/wnut17train.conll.gz", "btc/[ab].conll.gz", "silver-uner/irc.conll.gz", "silver-uner/dialogues.conll.gz", "text/enwiki-2021.txt.gz", "text/oanc-plos.txt.gz"},
	"de":      {"ud-de/train.conllu.gz", "text-de/*.txt.gz"},
	"fr":      {"ud-fr/train.conllu.gz", "ud-fr/extra.conllu.gz", "text-fr/wivico-wikipedia.txt.gz"},
	"es":      {"ud-es/train.conllu.gz", "text-es/*.txt.gz"},
	"pt":      {"ud-pt/train.conllu.gz", "text-pt/wikipedia-sentences.txt.gz"},
	"it":      {"ud-it/train.conllu.gz", "text-it/*.txt.gz"},
	"nl":      {"ud-nl/train*.conllu.gz", "text-nl/wikipedia-sentences.txt.gz"},
	"ru":      {"ud-ru/train*.conllu.gz", "text-ru/wikinews.txt.gz"},
	"zh":      {"ud-zh/train.conllu.gz", "text-zh/*-simplified.txt.gz"},
	"zh-Hant": {"text-zh/drcd-traditional.txt.gz"},
	"ja":      {"ud-ja/train.conllu.gz", "text-ja/*.txt.gz"},
}

// linesOf returns the text that a language learns from. Of each file that is at
// most maxBytes, from all over it. Every tenth line is held out, which in the
// files of NTREX is the same sentence in all languages.
func linesOf(l detect.Language, folder string) (lines []string, err error) {
	const maxBytes = 500_000
	if l == detect.Other {
		return gibberish(), nil
	}
	for _, pattern := range append([]string{"language-samples/*/" + l.Code() + ".txt.gz"}, moreText[l.Code()]...) {
		paths, _ := filepath.Glob(filepath.Join(folder, pattern)) // the patterns are well formed
		if paths == nil {
			return nil, &os.PathError{Op: "find", Path: pattern, Err: os.ErrNotExist}
		}
		for _, path := range paths {
			all, err := readLines(path)
			if err != nil {
				return nil, err
			}
			stride := 1 + len(strings.Join(all, ""))/maxBytes
			for i := 0; i < len(all); i += stride {
				if i%10 != 9 {
					lines = append(lines, all[i])
				}
			}
		}
	}
	return lines, nil
}

// readLines returns the lines of a text, or the sentences of a corpus.
func readLines(path string) (lines []string, err error) {
	if !strings.HasSuffix(path, ".txt.gz") {
		sentences, err := corpus.ReadFile(path, corpus.Options{})
		for _, s := range sentences {
			lines = append(lines, s.Text())
		}
		return lines, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := textio.ReadAll(file, path, "")
	return slices.Collect(strings.Lines(text)), err
}

// otherScripts are the living ones that no known language has.
var otherScripts = strings.Fields("Armenian Ethiopic Georgian Gujarati Gurmukhi Kannada Khmer Lao Malayalam Myanmar Oriya Sinhala Telugu Thaana Tibetan")

// gibberish returns random words in those.
func gibberish() (words []string) {
	const wordsPerScript, lettersPerWord = 500, 5
	random := rand.New(rand.NewPCG(1, 1))
	for _, script := range otherScripts {
		var letters []rune
		for r := range rune(0x1800) {
			if unicode.Is(unicode.Scripts[script], r) && unicode.In(r, unicode.Letter, unicode.Mark) {
				letters = append(letters, r)
			}
		}
		for range wordsPerScript {
			word := make([]rune, lettersPerWord)
			for i := range word {
				word[i] = letters[random.IntN(len(letters))]
			}
			words = append(words, string(word))
		}
	}
	return words
}
