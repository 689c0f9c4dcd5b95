package main

import (
	"bytes"
	"fmt"
	"os"
)

// growth repeats the corpus, first as it is and then with every copy's words
// spelt anew. The attributes of real text grow at a rate between the two.
func (s *suite) growth() {
	const copies = 10
	d := s.chunking("train")
	columns, tokens := asColumns(d.sentences), float64(countTokens(d.sentences))
	var respelt []byte
	for n := range copies {
		for line := range bytes.Lines(columns) {
			if len(line) > 1 {
				respelt = append(respelt, byte('0'+n))
			}
			respelt = append(respelt, line...)
		}
	}
	measure := func(columns []byte) result {
		d.columns = s.file("growth.conll", columns)
		return repeat(func() result {
			return s.trainCommand(d, s.path("growth.model"), 1, "", "--c2", "1", "--max-iterations", "8").run().perIteration()
		})
	}
	before := measure(columns)
	grow := func(corpus string, columns []byte) {
		after := measure(columns)
		s.note("An iteration on "+corpus, duration(after.Seconds)+", or "+times(after.Seconds/before.Seconds),
			"one copy: "+duration(before.Seconds))
		s.note("Training memory on "+corpus, fmt.Sprintf("%s, or %s; %s bytes a token", megabytes(after.Bytes), times(after.Bytes/before.Bytes), rounded(after.Bytes/(copies*tokens))),
			fmt.Sprintf("one copy: %s bytes a token", rounded(before.Bytes/tokens)))
	}
	grow("ten copies", bytes.Repeat(columns, copies))
	grow("ten copies with new words", respelt)
}

// large trains on 30 copies of the corpus, in memory and then within a limit.
func (s *suite) large() {
	d := s.chunking("train")
	d.columns = s.file("large.conll", bytes.Repeat(asColumns(d.sentences), 30))
	train := func(model string, flags ...string) result {
		return s.trainCommand(d, s.path(model), 2, "", append(flags, "--c2", "1", "--max-iterations", "40")...).run()
	}
	free, limited := train("free.model"), train("limited.model", "--max-memory", "400M")
	s.note("Train on 30 copies with `--max-memory 400M`",
		fmt.Sprintf("%s; %s, or %s", megabytes(limited.Bytes), duration(limited.Seconds), times(limited.Seconds/free.Seconds)),
		"in memory: "+megabytes(free.Bytes)+"; "+duration(free.Seconds))
	s.agree("Model files from memory and from temporary files",
		bytes.Equal(must(os.ReadFile(s.path("free.model"))), must(os.ReadFile(s.path("limited.model")))), "compared byte for byte")
}
