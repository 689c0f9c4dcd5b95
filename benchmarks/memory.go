package main

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
)

// memoryOfStreams pipes the raw text through again and again. Its words are too
// many for the caches, so they must keep forgetting.
func (s *suite) memoryOfStreams() {
	peak := func(data []byte, size, threads int, flags ...string) string {
		var copies []io.Reader
		for left := cut(size); left > 0; left -= len(data) {
			copies = append(copies, bytes.NewReader(wholeLines(data, left)))
		}
		c := s.ours(threads, "", append([]string{"tag"}, flags...)...).to(os.DevNull)
		c.input = io.MultiReader(copies...)
		return megabytes(c.run().Bytes)
	}
	text := s.wikipedia()
	s.note("Peak memory on 10 MB with `--threads 32`", peak(text, longBytes, 32, "--from", "text"), "one thread: "+peak(text, longBytes, 1, "--from", "text"))

	document := []string{"--from", "text", "--to", "documents"}
	s.note("Peak memory on one document of 100 MB", peak(text, 100e6, 2, document...), "25 MB: "+peak(text, 25e6, 2, document...))

	var lines []byte
	for paragraph := range bytes.SplitSeq(text, []byte("\n\n")) {
		lines = append(append(lines, must(json.Marshal(map[string]string{"text": string(paragraph)}))...), '\n')
	}
	records := []string{"-m", "english", "--from", "jsonl", "--to", "documents", "--layers", "ner"} // a few are in languages that would be refused
	s.note("Peak memory on 1 GB of records, entities alone", peak(lines, 1e9, 2, records...), "100 MB: "+peak(lines, 100e6, 2, records...))
}
