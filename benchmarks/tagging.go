package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/english"
)

const (
	testCopies = 40
	// The slower taggers get only so many bytes of raw text, some seconds' worth.
	spacyBytes, proseBytes, kernelBytes, allBytes = 250_000, 1_500_000, 2_500_000, math.MaxInt32

	firstSentence = "Susan Miller flew to Chicago.\n"
)

// A tagging is a rate of chaintag tag, and a digest of what it wrote.
type tagging struct {
	speed
	digest [sha256.Size]byte
}

// chunk tags the copies of the test set, from file to file.
func (s *suite) chunk(level string) tagging {
	return once(s, "chunk "+level, func() tagging {
		test, output := s.chunking("test"), s.path("chunks"+level)
		input := s.file("copies.conll", bytes.Repeat(asColumns(test.sentences), testCopies))
		r := repeat(s.ours(1, level, "tag", "-m", s.chunker(1, "").model, input).to(output).run)
		return tagging{rate(r, testCopies*countTokens(test.sentences)), sha256.Sum256(must(os.ReadFile(output)))}
	})
}

// crfsuiteChunk tags the same with our model, exported.
func (s *suite) crfsuiteChunk() speed {
	return once(s, "crfsuite chunk", func() speed {
		test, model := s.chunking("test"), s.path("exported.crfsuite")
		s.ours(1, "", "export", s.chunker(1, "").model, "-o", model).run()
		r := repeat(func() result {
			return s.peer("tag", test.attributes, model, fmt.Sprint(testCopies), s.path("chunks.peer"))
		})
		return rate(r, testCopies*countTokens(test.sentences))
	})
}

func (s *suite) tag() {
	s.compare("Tag chunks", s.chunk("").speed, "CRFsuite", s.crfsuiteChunk(), 8)
	theirs := lastFields(s.path("chunks.peer"))
	differ := differences(lastFields(s.path("chunks"))[:len(theirs)], theirs)
	s.agree("Test labels, both sides with our model", differ == 0, "%d of %d differ", differ, len(theirs))
}

// tagText tags so many bytes of the raw text, from file to file.
func (s *suite) tagText(size, threads int, level, layers string) tagging {
	return once(s, fmt.Sprintln("text", size, threads, level, layers), func() tagging {
		input := s.file("wikipedia.txt", wholeLines(s.wikipedia(), cut(size)))
		r := repeat(s.ours(threads, level, "tag", "--from", "text", "--layers", layers, input).to(s.path("text.out")).run)
		output := must(os.ReadFile(s.path("text.out")))
		return tagging{rate(r, bytes.Count(output, []byte("\n"))-bytes.Count(output, []byte("\n\n"))), sha256.Sum256(output)}
	})
}

// peerText has a peer tag the start of the raw text. Its tokens are counted as
// we split them, so that all rates are in one unit.
func (s *suite) peerText(size int, tag func(file string) result) speed {
	text, tokens := wholeLines(s.wikipedia(), cut(size)), 0
	for _, sentence := range english.Tagger().Tag(string(text)) {
		tokens += len(sentence.Tokens)
	}
	file := s.file("prefix.txt", text)
	return rate(repeat(func() result { return tag(file) }), tokens)
}

const allLayers = "upos,xpos,ner"

func (s *suite) spacyText() speed {
	return once(s, "spacy text", func() speed {
		return s.peerText(spacyBytes, func(file string) result { return s.peer("spacy_speed", file) })
	})
}

func (s *suite) text() {
	s.compare("Raw text to UPOS, XPOS and entities", s.tagText(allBytes, 1, "", allLayers).speed, "spaCy", s.spacyText(), 100)
}

func (s *suite) xpos() {
	peer := s.peerText(proseBytes, func(file string) result { return s.proseCommand("speed", file).run().asReported() })
	s.compare("Raw text to XPOS", s.tagText(allBytes, 1, "", "xpos").speed, "prose", peer, 20)
}

func (s *suite) proseCommand(task, file string) command {
	return command{args: []string{s.prose, task, file}}
}

func (s *suite) threads() {
	one, two := s.tagText(allBytes, 1, "", allLayers), s.tagText(allBytes, 2, "", allLayers)
	gain := one.cost / two.cost
	s.note("Raw text on two threads", fmt.Sprintf("%.2f× (runs: %d)", gain, two.runs), "one thread", target{"at least 1.7×", gain >= 1.7})
	s.agree("Output from one and two threads", one.digest == two.digest, "compared byte for byte")
}

func (s *suite) startUp() {
	file := s.file("sentence.txt", []byte(firstSentence))
	ours, peer := repeat(s.ours(0, "", "tag", file).run), repeat(s.proseCommand("first", file).run)
	s.compare("Start to the first tagged sentence", timed(ours), "prose", timed(peer), 8)
	s.note("Peak memory for one sentence", megabytes(ours.Bytes), "prose: "+megabytes(peer.Bytes), target{"under 100 MB", ours.Bytes < 100e6})
}

func (s *suite) allocations() {
	t, buffer := english.Tagger(), new(tagger.Buffer)
	n := testing.AllocsPerRun(1000, func() { t.TagInto(buffer, firstSentence) })
	s.note("Allocations of a warm `Tagger.TagInto`", fmt.Sprint(n), "", target{"none", n == 0})
}

// kernels repeats the main rows on each lesser level of vector instructions.
func (s *suite) kernels() {
	for _, level := range map[string][]string{"avx512": {"avx2", "portable"}, "avx2": {"portable"}, "neon": {"portable"}}[vec.Level()] {
		suffix := ", " + strings.Replace(level, "avx2", "AVX2", 1) + " kernels"
		s.compare("Train a chunker"+suffix, timed(s.chunker(1, level).result), "CRFsuite", timed(s.crfsuiteChunker()), 1)
		chunks, text := s.chunk(level), s.tagText(kernelBytes, 1, level, allLayers)
		s.compare("Tag chunks"+suffix, chunks.speed, "CRFsuite", s.crfsuiteChunk(), 1)
		s.compare("Raw text, 2.5 MB"+suffix, text.speed, "spaCy", s.spacyText(), 0)
		s.agree("Labels"+suffix, chunks.digest == s.chunk("").digest && text.digest == s.tagText(kernelBytes, 1, "", allLayers).digest,
			"chunks and raw text, compared byte for byte with %s", vec.Level())
	}
}

// stream pipes the raw text through again and again. Its words are too many for
// the caches, so they must keep forgetting.
func (s *suite) stream() {
	text := s.wikipedia()
	peak := func(size int) float64 {
		var copies []io.Reader
		for left := cut(size); left > 0; left -= len(text) {
			copies = append(copies, bytes.NewReader(wholeLines(text, left)))
		}
		c := s.ours(2, "", "tag", "--from", "text", "--layers", "xpos").to(os.DevNull)
		c.input = io.MultiReader(copies...)
		return c.run().Bytes
	}
	short, long := peak(100e6), peak(1e9)
	s.note("Peak memory on a 1 GB stream, XPOS on two threads", megabytes(long), "on 100 MB: "+megabytes(short), target{"flat (within 25%)", long <= 1.25*short})
}
