package main

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// A folder holds the published corpora, gzipped, as README.md lists them.
type folder string

// A fileReader reads one file of the folder.
type fileReader = func(r io.Reader, name string) error

// each calls read with the content of each file that matches one of the patterns.
func (f folder) each(patterns string, read fileReader) error {
	paths, err := f.find(patterns)
	if err != nil {
		return err
	}
	for _, path := range paths {
		if err := readGzip(path, read); err != nil {
			return err
		}
	}
	return nil
}

func (f folder) find(patterns string) (paths []string, err error) {
	for pattern := range strings.FieldsSeq(patterns) {
		matches, err := filepath.Glob(filepath.Join(string(f), pattern))
		if err != nil || len(matches) == 0 {
			return nil, fmt.Errorf("%s holds no %s; the recipe's README.md lists the files that it needs", f, pattern)
		}
		paths = append(paths, matches...)
	}
	return paths, nil
}

func readGzip(path string, read fileReader) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	r, err := gzip.NewReader(file)
	if err == nil {
		err = read(r, path)
	}
	if err != nil {
		return fmt.Errorf("reading %s: %w", path, err)
	}
	return nil
}

// eachRow calls use with each line of a file that has at least so many cells between tabs.
func (f folder) eachRow(file string, width int, use func(cells []string)) error {
	return f.each(file, func(r io.Reader, _ string) error {
		lines := bufio.NewScanner(r)
		for lines.Scan() {
			if cells := strings.Split(lines.Text(), "\t"); len(cells) >= width {
				use(cells)
			}
		}
		return lines.Err()
	})
}

// readAll joins what read returns for each file that matches one of the patterns.
func readAll[T any](f folder, patterns string, read func(r io.Reader, name string) ([]T, error)) (all []T, err error) {
	err = f.each(patterns, func(r io.Reader, name string) error {
		some, err := read(r, name)
		all = append(all, some...)
		return err
	})
	return all, err
}

// readSentences reads a well-formed file.
func readSentences(r io.Reader, name string) ([]*corpus.Sentence, error) {
	return corpus.NewReader(r, name, corpus.Options{}).ReadAll()
}

// A format reads the examples of one kind of file.
type format func(r io.Reader, name string) ([]example, error)

func readUniversalNER(r io.Reader, name string) (examples []example, err error) {
	sentences, err := readSentences(r, name)
	for _, s := range sentences {
		labels, err := s.Column("ner")
		if err != nil {
			return nil, err
		}
		examples = append(examples, example{s.Words(), corpus.AppendSpans(nil, labels), s.NewDocument})
	}
	return examples, err
}

// readWordsAndLabels reads a word and a label from each line.
func readWordsAndLabels(r io.Reader, _ string) ([]example, error) { return readColumns(r, 0) }

func readMASC(r io.Reader, _ string) ([]example, error) { return readColumns(r, 1) }

// readColumns reads a word from the start of each line, and a label that so many
// columns follow. Unlike package corpus, it passes over blank words, and it joins
// a lone "@" to the handle after it. Until a document is marked, each sentence is one.
func readColumns(r io.Reader, after int) (examples []example, err error) {
	var words, labels []string
	var marked, opens bool
	lines := bufio.NewScanner(io.MultiReader(r, strings.NewReader("\n\n")))
	for lines.Scan() {
		switch fields := strings.Fields(lines.Text()); {
		case len(fields) == 0 && len(words) > 0:
			examples = append(examples, example{words, spansOf(labels), opens || !marked})
			words, labels, opens = nil, nil, false
		case strings.HasPrefix(lines.Text(), "# newdoc"):
			marked, opens = true, true
		case len(fields) < 2+after || strings.HasPrefix(lines.Text(), "# id "):
		case len(words) > 0 && words[len(words)-1] == "@" && fields[len(fields)-1-after] != outside:
			words[len(words)-1] += fields[0]
		default:
			words, labels = append(words, fields[0]), append(labels, fields[len(fields)-1-after])
		}
	}
	return examples, lines.Err()
}

// spansOf reads IOB2, or bare types whose runs are spans.
func spansOf(labels []string) []corpus.Span {
	for t, label := range labels {
		if label != outside && !strings.HasPrefix(label, "B-") && !strings.HasPrefix(label, "I-") {
			labels[t] = "I-" + strings.Replace(label, "-", "_", 1)
		}
	}
	return corpus.AppendSpans(nil, labels)
}

// examples reads the files of a corpus.
func (f folder) examples(patterns string, read format) ([]example, error) {
	all, err := readAll(f, patterns, read)
	return keep(all, func(e example) bool { return len(e.words) > 0 }), err
}

// earlyArticles is how many of the Wikinews articles may be learnt. The rest are
// kept for testing.
const earlyArticles = 124

func readEarlyNews(r io.Reader, name string) ([]example, error) {
	examples, err := readWordsAndLabels(r, name)
	articles := 0
	for i, e := range examples {
		if e.opensDocument {
			articles++
		}
		if articles > earlyArticles {
			return examples[:i], err
		}
	}
	return examples, err
}

func readDocRED(r io.Reader, _ string) (examples []example, err error) {
	var documents []struct {
		Sentences [][]string `json:"sents"`
		Entities  [][]struct {
			Type     string `json:"type"`
			Sentence int    `json:"sent_id"`
			Position [2]int `json:"pos"`
		} `json:"vertexSet"`
	}
	if err := json.NewDecoder(r).Decode(&documents); err != nil {
		return nil, err
	}
	for _, d := range documents {
		mentions := slices.Concat(d.Entities...)
		for i, words := range d.Sentences {
			labels := allOutside(len(words))
			for _, m := range mentions {
				start, end := m.Position[0], m.Position[1]
				if m.Sentence == i && 0 <= start && start < end && end <= len(words) {
					mark(labels, corpus.Span{Type: m.Type, Start: start, End: end})
				}
			}
			e := withoutBlanks(words, labels)
			e.opensDocument = i == 0
			examples = append(examples, e)
		}
	}
	return examples, nil
}

// mark labels a span, unless another is in its way.
func mark(labels []string, span corpus.Span) {
	covered := labels[span.Start:span.End]
	if !hasLabel(covered) {
		copy(covered, spanLabels(span.Type, len(covered)))
	}
}

func withoutBlanks(words, labels []string) example {
	var keptWords, keptLabels []string
	for t, word := range words {
		if strings.TrimSpace(word) != "" {
			keptWords, keptLabels = append(keptWords, word), append(keptLabels, labels[t])
		}
	}
	return example{words: keptWords, spans: corpus.AppendSpans(nil, keptLabels)}
}
