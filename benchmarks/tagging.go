package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/english"
)

const (
	// Each side gets so many bytes of raw text, which is some seconds' worth.
	shortBytes, proseBytes, kernelBytes, longBytes = 250_000, 1_500_000, 2_500_000, 10_000_000

	firstSentence = "Susan Miller flew to Chicago.\n"
)

// A tagging is a rate of chaintag tag, and a digest of what it wrote.
type tagging struct {
	speed
	digest [sha256.Size]byte
}

// chunkerInput returns raw text as the chunker's corpus has it, in words and tags.
func chunkerInput(text []byte) (sentences []*corpus.Sentence) {
	for _, tagged := range must(english.Load("xpos")).Tag(string(text)) {
		sentences = append(sentences, &corpus.Sentence{Columns: tagged.Corpus().Columns})
	}
	return sentences
}

// chunk finds the chunks of the long text, from file to file.
func (s *suite) chunk(level string) tagging {
	return once(s, "chunk "+level, func() tagging {
		sentences, output := chunkerInput(wholeLines(s.wikipedia(), cut(longBytes))), s.path("chunks"+level)
		input := s.file("words.conll", asColumns(sentences))
		r := repeat(s.ours(1, level, "tag", "-m", s.chunker(1, "").model, input).to(output).run)
		return tagging{rate(r, countTokens(sentences)), sha256.Sum256(must(os.ReadFile(output)))}
	})
}

// crfsuiteChunk tags the start of the same with our model, exported.
func (s *suite) crfsuiteChunk() speed {
	return once(s, "crfsuite chunk", func() speed {
		sentences, model := chunkerInput(wholeLines(s.wikipedia(), cut(proseBytes))), s.path("exported.crfsuite")
		d := s.newDataset("words for CRFsuite", chunkingTemplates(), sentences)
		s.ours(1, "", "export", s.chunker(1, "").model, "-o", model).run()
		s.ours(1, "", "tag", "-m", s.chunker(1, "").model, d.columns).to(s.path("chunks.ours")).run()
		return rate(repeat(func() result { return s.peer("tag", d.attributes, model, s.path("chunks.peer")) }), countTokens(sentences))
	})
}

func (s *suite) tag() {
	s.compare("Tag chunks", s.chunk("").speed, "CRFsuite", s.crfsuiteChunk())
	theirs := lastFields(s.path("chunks.peer"))
	differ := differences(lastFields(s.path("chunks.ours")), theirs)
	s.agree("Chunk labels, both sides with our model", differ == 0, "%d of %d differ", differ, len(theirs))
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

const defaultLayers = "upos,xpos,ner"

func (s *suite) spacyText() speed {
	return once(s, "spacy text", func() speed {
		return s.peerText(shortBytes, func(file string) result { return s.peer("spacy_speed", file) })
	})
}

func (s *suite) text() {
	s.compare("Raw text to UPOS, XPOS and entities, 10 MB", s.tagText(longBytes, 1, "", defaultLayers).speed, "spaCy", s.spacyText())
	s.compare("The same on 250 kB, our start included", s.tagText(shortBytes, 1, "", defaultLayers).speed, "spaCy", s.spacyText())
	s.compare("Raw text to all layers, 10 MB", s.tagText(longBytes, 1, "", tagger.AllLayers).speed, "spaCy", s.spacyText())
}

func (s *suite) xpos() {
	peer := s.peerText(proseBytes, func(file string) result { return s.proseCommand("speed", file).run().asReported() })
	s.compare("Raw text to XPOS", s.tagText(longBytes, 1, "", "xpos").speed, "prose", peer)
}

func (s *suite) proseCommand(task, file string) command {
	return command{args: []string{s.prose, task, file}}
}

func (s *suite) threads() {
	one, two := s.tagText(longBytes, 1, "", defaultLayers), s.tagText(longBytes, 2, "", defaultLayers)
	s.note("Raw text on two threads", two.text+", or "+times(one.cost/two.cost), "one thread: "+one.text)
	s.agree("Output from one and two threads", one.digest == two.digest, "compared byte for byte")
}

func (s *suite) startUp() {
	file := s.file("sentence.txt", []byte(firstSentence))
	ours, peer := repeat(s.ours(0, "", "tag", file).run), repeat(s.proseCommand("first", file).run)
	s.compare("Start to the first tagged sentence", timed(ours), "prose", timed(peer))
	s.note("Peak memory for one sentence", megabytes(ours.Bytes), "prose: "+megabytes(peer.Bytes))
}

// options times, within this process, what a library user may turn on or off.
func (s *suite) options() {
	const calls = 20_000
	t := english.Tagger()
	seconds := func(work func()) float64 {
		return repeat(func() result {
			start := time.Now()
			work()
			return result{Seconds: time.Since(start).Seconds()}
		}).Seconds
	}
	each := func(tagger func() *tagger.Tagger) float64 {
		return seconds(func() {
			for range calls {
				tagger().Tag(firstSentence)
			}
		}) / calls
	}
	plain := each(func() *tagger.Tagger { return t })
	derived := each(func() *tagger.Tagger { return must(t.With(tagger.Options{Bias: map[string]float64{"O": -1}})) })
	s.note("`With` a bias, then `Tag` of one sentence", duration(derived)+", or "+times(derived/plain), "`Tag` alone: "+duration(plain))

	s.note("Time that entities' confidence adds", s.addedTime(t, must(t.With(tagger.Options{SkipConfidence: true}))), "`SkipConfidence`")
	listed := must(t.With(tagger.Options{Rules: []tagger.Rule{tagger.Names("NAME", titles()...)}}))
	s.note("Time that 100,000 listed names add", s.addedTime(listed, t), "no rules")
}

// titles returns those of 100,000 articles of Wikipedia.
func titles() (names []string) {
	for line := range strings.Lines(string(unzip("names/dbpedia.tsv.gz"))) {
		title, _, _ := strings.Cut(line, "\t")
		names = append(names, strings.ReplaceAll(title, "_", " "))
	}
	return names
}

// addedTime returns how much longer one tagger takes than another. They take
// turns on each window, since the machine's speed drifts by more than they differ.
func (s *suite) addedTime(slower, faster *tagger.Tagger) string {
	sides := [2]*tagger.Tagger{slower, faster}
	var spent [2]time.Duration
	var buffer tagger.Buffer
	for run := range 2 * *runs {
		side := run % 2
		for w, err := range (tagger.Source{Text: string(wholeLines(s.wikipedia(), cut(longBytes)))}).Windows(corpus.Bytes) {
			check(err)
			start := time.Now()
			must(sides[side].TagWindow(&buffer, &w))
			spent[side] += time.Since(start)
			side = 1 - side
		}
	}
	return fmt.Sprintf("%.0f%%", 100*(spent[0].Seconds()/spent[1].Seconds()-1))
}

func (s *suite) allocations() {
	t, buffer := english.Tagger(), new(tagger.Buffer)
	n := testing.AllocsPerRun(1000, func() { t.TagInto(buffer, firstSentence) })
	s.note("Allocations of a warm `Tagger.TagInto`", fmt.Sprint(n), "")
}

// kernels repeats the main rows on each lesser level of vector instructions.
func (s *suite) kernels() {
	for _, level := range map[string][]string{"avx512": {"avx2", "portable"}, "avx2": {"portable"}, "neon": {"portable"}}[vec.Level()] {
		suffix := ", " + strings.Replace(level, "avx2", "AVX2", 1) + " kernels"
		s.compare("Train a chunker"+suffix, timed(s.chunker(1, level).result), "CRFsuite", timed(s.crfsuiteChunker()))
		chunks, text := s.chunk(level), s.tagText(kernelBytes, 1, level, defaultLayers)
		s.compare("Tag chunks"+suffix, chunks.speed, "CRFsuite", s.crfsuiteChunk())
		s.compare("Raw text, 2.5 MB"+suffix, text.speed, "spaCy", s.spacyText())
		s.agree("Labels"+suffix, chunks.digest == s.chunk("").digest && text.digest == s.tagText(kernelBytes, 1, "", defaultLayers).digest,
			"chunks and raw text, compared byte for byte with %s", vec.Level())
	}
}
