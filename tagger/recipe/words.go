package main

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/wordfold"
	"github.com/chaintag/chaintag/rbm/words"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// levels are the numbers of classes, both of the RBM and of the vectors.
var levels = []int{32, 128, 512, 2048}

// wordTable joins the classes of the RBM and of the vectors.
func (r recipe) wordTable(ctx context.Context, treebank []*corpus.Sentence, tokenizer *tokenize.Tokenizer) (*features.WordTable, error) {
	vectors, err := r.readVectorClasses()
	if err != nil {
		return nil, err
	}
	learnt, err := r.keptClasses(ctx, tokenizer)
	if err != nil {
		return nil, err
	}
	favourNames(vectors, treebank)
	return r.joinClasses(learnt, vectors)
}

// keptClasses spares later runs the RBM, if there is a file to keep its classes in.
func (r recipe) keptClasses(ctx context.Context, tokenizer *tokenize.Tokenizer) (*features.WordTable, error) {
	path := r.modelPath(r.keptWords)
	if _, err := os.Stat(path); err == nil {
		return features.LoadWordTable(path, "")
	}
	log.Printf("%s: learning word classes", r.name)
	learnt, err := r.learnClasses(ctx, tokenizer)
	if err != nil || path == "" {
		return learnt, err
	}
	return learnt, learnt.Save(path)
}

// learnClasses trains the RBM on the plain text, split as the model will split it.
func (r recipe) learnClasses(ctx context.Context, tokenizer *tokenize.Tokenizer) (*features.WordTable, error) {
	files, err := findFiles(filepath.Join(r.data, "text-"+r.code, "*.txt.gz"))
	if err != nil {
		return nil, err
	}
	all := words.Corpus{Tokenized: true}
	defer all.Close()
	for _, file := range files {
		text, err := readGzip(file)
		if err != nil {
			return nil, err
		}
		if err := all.Read(ctx, strings.NewReader(tokenized(r.scripts.simplified(text), tokenizer)), file); err != nil {
			return nil, err
		}
	}
	return words.Train(ctx, &all, words.Options{MaxWords: r.textWords, Classes: levels, Dimensions: 64, Epochs: 4})
}

// tokenized turns a paragraph on each line into a sentence on each line, with spaces between its words.
func tokenized(text string, tokenizer *tokenize.Tokenizer) string {
	var lines strings.Builder
	var buffer tokenize.Buffer
	for paragraph := range strings.Lines(text) {
		for _, sentence := range tokenizer.SplitInto(&buffer, paragraph) {
			for _, word := range sentence.Words {
				lines.WriteString(wordfold.Normalise(word.Text))
				lines.WriteByte(' ')
			}
			lines.WriteByte('\n')
		}
	}
	return lines.String()
}

// joinClasses makes a table of the RBM's words and the first of the vectors'. Its numbered levels are the
// RBM's, and those from "topic32" to "topic2048" the vectors'. The words that one lacks share a further class there.
func (r recipe) joinClasses(learnt *features.WordTable, vectors []classedWord) (*features.WordTable, error) {
	var chosen []string
	for row := range learnt.Len() {
		chosen = append(chosen, learnt.Word(row))
	}
	topics := map[string][]int{}
	for i, w := range vectors {
		topics[w.text] = w.classes
		if i < r.vectorWords {
			chosen = append(chosen, w.text)
		}
	}
	standsFor := map[string]string{} // by spelling
	entries := features.WordEntries{Fold: true}
	for _, word := range chosen {
		for _, spelling := range r.scripts.spellings(word) {
			if standsFor[spelling] == "" {
				standsFor[spelling] = word
				entries.Words = append(entries.Words, spelling)
			}
		}
	}
	finest := len(learnt.Granularities()) - 1 // a short text has fewer levels
	for level, size := range levels {
		classes, topic := slices.Repeat([]int{size}, len(entries.Words)), slices.Repeat([]int{size}, len(entries.Words))
		for i, spelling := range entries.Words {
			word := standsFor[spelling]
			if row := learnt.Find(word); row >= 0 {
				classes[i] = learnt.Class(row, min(level, finest))
			}
			if topics[word] != nil {
				topic[i] = topics[word][level]
			}
		}
		entries.Classes, entries.Names = append(entries.Classes, classes), append(entries.Names, "")
		if vectors != nil {
			entries.Classes, entries.Names = append(entries.Classes, topic), append(entries.Names, fmt.Sprint("topic", size))
		}
	}
	return features.NewWordTable(entries)
}

func readGzip(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	text, err := io.ReadAll(unzipped)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return string(text), nil
}
