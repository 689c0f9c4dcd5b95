package main

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
)

func dataPath(name string) string { return filepath.Join(*shared, "data", filepath.FromSlash(name)) }

func unzip(name string) []byte {
	file := must(os.Open(dataPath(name)))
	defer file.Close()
	return must(io.ReadAll(must(gzip.NewReader(file))))
}

// cut returns how many of n things the flag -slice keeps.
func cut(n int) int { return max(1, int(float64(n)**slice)) }

func readCorpus(name string) []*corpus.Sentence {
	sentences := must(corpus.ReadFile(dataPath(name), corpus.Options{}))
	return sentences[:cut(len(sentences))]
}

func countTokens(sentences []*corpus.Sentence) (n int) {
	for _, s := range sentences {
		n += s.Len()
	}
	return n
}

func asColumns(sentences []*corpus.Sentence) (data []byte) {
	for _, s := range sentences {
		data = corpus.Append(data, s, corpus.CoNLL)
	}
	return data
}

// A dataset is a corpus in a form for each side.
type dataset struct {
	sentences []*corpus.Sentence
	// Files: the templates and columns for us, and what they make for CRFsuite.
	templates, columns, attributes string
}

func (s *suite) newDataset(name, templates string, sentences []*corpus.Sentence) dataset {
	plan := must(must(features.Parse(name, templates)).Compile(features.Environment{}))
	var items []byte
	for _, sentence := range sentences {
		var columns [][]string
		for _, column := range plan.Columns() {
			columns = append(columns, must(sentence.Column(column)))
		}
		attributes, _, err := plan.Attributes(columns, sentence.Len())
		check(err)
		for t, label := range must(sentence.Column("")) {
			items = append(items, label...)
			for _, a := range attributes[t] {
				items = append(append(items, '\t'), a.Name...)
			}
			items = append(items, '\n')
		}
		items = append(items, '\n')
	}
	return dataset{sentences, s.file(name+".template", []byte(templates)), s.file(name+".conll", asColumns(sentences)), s.file(name+".items", items)}
}

func chunkingTemplates() string { return string(must(os.ReadFile(dataPath("chunking.template")))) }

// chunking returns the part "train" or "test" of CoNLL-2000.
func (s *suite) chunking(part string) dataset {
	return once(s, "chunking "+part, func() dataset {
		return s.newDataset(part, chunkingTemplates(), readCorpus("conll2000/"+part+".txt.gz"))
	})
}

// wikipedia returns the raw text, without its markup lines.
func (s *suite) wikipedia() []byte {
	return once(s, "wikipedia", func() (text []byte) {
		for line := range bytes.Lines(unzip("text/enwiki-2021.txt.gz")) {
			if !bytes.HasPrefix(line, []byte("<doc ")) && !bytes.HasPrefix(line, []byte("</doc>")) {
				text = append(text, line...)
			}
		}
		return wholeLines(text, cut(len(text)))
	})
}

// wholeLines returns the first n bytes, and the rest of their last line.
func wholeLines(text []byte, n int) []byte {
	if n >= len(text) {
		return text
	}
	return text[:n+1+bytes.IndexByte(text[n:], '\n')]
}

// lastFields returns the last field of each line of a file that has any.
func lastFields(path string) (fields []string) {
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		line = strings.TrimSpace(line)
		if line != "" {
			fields = append(fields, line[1+strings.LastIndexAny(line, " \t"):])
		}
	}
	return fields
}

// differences counts the places where two lists of labels differ.
func differences(a, b []string) (n int) {
	if len(a) != len(b) || len(a) == 0 {
		fail("the two sides gave %d and %d labels", len(a), len(b))
	}
	for i := range a {
		if a[i] != b[i] {
			n++
		}
	}
	return n
}
