package main

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/corpus/score"
	"github.com/chaintag/chaintag/tagger"
)

// goal is the objective that both sides must reach on CoNLL-2000. The optimum is 12887.2.
const goal = 12888.5

// A training is a run of chaintag train.
type training struct {
	result
	summary tagger.Description
	model   string
}

func (s *suite) trainCommand(d dataset, model string, threads int, level string, flags ...string) command {
	return s.ours(threads, level, append([]string{"train", "--json", "-o", model, "-t", d.templates, d.columns}, flags...)...)
}

// chunker trains on CoNLL-2000 with c2 = 1 until it stops by itself.
func (s *suite) chunker(threads int, level string) training {
	name := fmt.Sprintf("chunker%d%s", threads, level)
	return once(s, name, func() training {
		r := repeat(s.trainCommand(s.chunking("train"), s.path(name), threads, level, "--c2", "1").run)
		t := training{r, decode[tagger.Description](r), s.path(name)}
		if *slice == 1 && t.summary.Objective > goal {
			fail("chaintag stopped at an objective of %.2f, short of %.1f", t.summary.Objective, goal)
		}
		return t
	})
}

// crfsuite trains with L-BFGS, and returns what is reported of the run.
func (s *suite) crfsuite(d dataset, model, parameters string) result {
	return s.peer("train", d.attributes, s.path(model), "lbfgs", parameters)
}

// crfsuiteChunker is timed up to the iteration that reaches the goal. It cannot
// be stopped there, so it runs a little further.
func (s *suite) crfsuiteChunker() result {
	return once(s, "crfsuite chunker", func() result {
		objective := goal
		if *slice < 1 {
			objective = s.chunker(1, "").summary.Objective * (1 + 1e-4)
		}
		return repeat(func() result {
			r := s.crfsuite(s.chunking("train"), "chunker.crfsuite", `{"c2": 1, "delta": 3e-5}`)
			reached := slices.IndexFunc(r.Objectives, func(x float64) bool { return x <= objective })
			if reached < 0 {
				fail("CRFsuite stopped short of an objective of %.1f", objective)
			}
			r.Seconds, r.Iterations = r.Iterations[reached], r.Iterations[:reached+1]
			return r
		})
	})
}

func (s *suite) train() {
	one, two, peer := s.chunker(1, ""), s.chunker(2, ""), s.crfsuiteChunker()
	s.compare("Train a chunker, one thread", timed(one.result), "CRFsuite", timed(peer))
	s.compare("Train a chunker, two threads", timed(two.result), "CRFsuite", timed(peer))
	s.note("Iterations to train the chunker", fmt.Sprint(one.summary.Iterations), fmt.Sprint("CRFsuite: ", len(peer.Iterations)))
	peak := max(one.Bytes, two.Bytes)
	s.note("Peak memory in that training", megabytes(peak), "CRFsuite: "+megabytes(peer.Bytes))

	objective := peer.Objectives[len(peer.Objectives)-1]
	s.agree("Final objective", math.Abs(objective/one.summary.Objective-1) < 2e-4, "%.2f; CRFsuite %.2f", one.summary.Objective, objective)
	distance := weightDistance(one.model, s.path("chunker.crfsuite"))
	s.agree("Weights", one.summary.Weights == peer.Weights && distance < 0.03,
		"%d; CRFsuite %d; the vectors are %.1f%% of their length apart", one.summary.Weights, peer.Weights, 100*distance)
	s.agree("Model files from one and two threads", bytes.Equal(must(os.ReadFile(one.model)), must(os.ReadFile(two.model))), "compared byte for byte")

	test := s.chunking("test")
	s.ours(1, "", "tag", "-m", one.model, test.columns).to(s.path("ours.out")).run()
	s.peer("tag", test.attributes, s.path("chunker.crfsuite"), s.path("peer.out"))
	labels := lastFields(s.path("ours.out"))
	differ := differences(labels, lastFields(s.path("peer.out")))
	s.agree("Test labels, each side with its own model", differ <= len(labels)/500, "%d of %d differ", differ, len(labels))
	f1, seqeval := s.chunkF1(one.model), s.peer("seqeval", s.path("ours.out")).F1
	s.agree("Chunk F1", math.Abs(100*seqeval-f1) < 1e-9, "%.4f; seqeval %.4f", f1, 100*seqeval)
}

// weightDistance returns ‖a − b‖ / ‖b‖ for the weights in two model files.
func weightDistance(a, b string) float64 {
	gaps := map[tagger.Feature]float64{}
	var distance, length float64
	for sign, path := range map[float64]string{1: a, -1: b} {
		for f := range must(tagger.Load(path)).Models()[0].Features() {
			weight := float64(f.Weight)
			f.Weight = 0
			gaps[f] += sign * weight
			if path == b {
				length += weight * weight
			}
		}
	}
	for _, gap := range gaps {
		distance += gap * gap
	}
	return math.Sqrt(distance / length)
}

func (s *suite) chunkF1(model string) float64 {
	return 100 * decode[score.Counts](s.ours(0, "", "eval", "--json", "-m", model, s.chunking("test").columns).run()).F1
}

const czechTemplates = `bias
lower(word)[-2..2]
prefix(lower(word), 1..3)[0]
suffix(lower(word), 1..4)[0]
suffix(lower(word), 2)[-1]
suffix(lower(word), 2)[1]
shape(word)[0]
`

func (s *suite) manyLabels() {
	sentences := readCorpus("ud-cs/train.conllu.gz")
	for i, sentence := range sentences {
		sentences[i] = corpus.NewSentence(sentence.Words(), nil, corpus.Layer{Name: "xpos", Labels: must(sentence.Column("xpos"))})
	}
	d := s.newDataset("czech", czechTemplates, sentences)
	ours := repeat(func() result {
		return s.trainCommand(d, s.path("czech.model"), 1, "", "--c2", "1", "--max-iterations", "5").run().perIteration()
	})
	peer := repeat(func() result { return s.crfsuite(d, "czech.crfsuite", `{"c2": 1, "max_iterations": 5}`).perIteration() })
	s.compare("An iteration with 304 labels", timed(ours), "CRFsuite", timed(peer))
	weights := decode[tagger.Description](ours).Weights
	s.agree("Weights with 304 labels", weights == peer.Weights, "%d; CRFsuite %d", weights, peer.Weights)
}

func (s *suite) sgd() {
	d, model := s.chunking("train"), s.path("sgd.model")
	ours := repeat(func() result {
		return s.trainCommand(d, model, 1, "", "--c2", "1", "--algorithm", "sgd").run().perIteration()
	})
	// An epoch costs the same at any rate, so the search for one is kept short.
	const parameters = `{"c2": 1, "max_iterations": 8, "calibration.samples": 100}`
	peer := repeat(func() result {
		return s.peer("train", d.attributes, s.path("sgd.crfsuite"), "l2sgd", parameters).perIteration()
	})
	s.compare("An epoch of SGD", timed(ours), "CRFsuite", timed(peer))
	f1 := s.chunkF1(model)
	s.note("Chunk F1 by SGD", fmt.Sprintf("%.2f", f1), "")
}

func (s *suite) l1() {
	model := s.path("l1.model")
	summary := decode[tagger.Description](s.trainCommand(s.chunking("train"), model, 0, "", "--c1", "1", "--c2", "0").run())
	share, f1 := 100*float64(summary.NonZero)/float64(summary.Weights), s.chunkF1(model)
	s.note("Weights kept by `--c1 1 --c2 0`", fmt.Sprintf("%.1f%%", share), "")
	s.note("Chunk F1 with those weights", fmt.Sprintf("%.2f", f1), "")
}

// online scores the algorithms that learn from mistakes, after 20 passes on each side.
func (s *suite) online() {
	train, test := s.chunking("train"), s.chunking("test")
	for _, algorithm := range [][2]string{{"perceptron", "ap"}, {"pa", "pa"}, {"arow", "arow"}} {
		ours, theirs := s.path("online.model"), s.path("online.crfsuite")
		s.trainCommand(train, ours, 1, "", "--algorithm", algorithm[0]).run()
		s.peer("train", train.attributes, theirs, algorithm[1], `{"max_iterations": 20}`)
		s.peer("tag", test.attributes, theirs, s.path("online.out"))
		peer := spanF1(test.sentences, inSentences(lastFields(s.path("online.out")), test.sentences))
		s.note("Chunk F1 by `"+algorithm[0]+"`", fmt.Sprintf("%.2f", s.chunkF1(ours)), fmt.Sprintf("CRFsuite: %.2f", peer))
	}
}

// pairs adds to the chunker a template that weighs each pair of labels by a column.
func (s *suite) pairs() {
	d := s.chunking("train")
	measure := func(line string) result {
		d.templates = s.file("pairs.template", []byte(chunkingTemplates()+line))
		return repeat(s.trainCommand(d, s.path("pairs.model"), 1, "", "--c2", "1").run)
	}
	plain := measure("")
	for column, name := range []string{"word", "tag"} {
		r := measure(fmt.Sprintf("B1:%%x[0,%d]\n", column))
		s.note("Train the chunker with `pair:` on the "+name,
			fmt.Sprintf("%s, or %s; an iteration %s", duration(r.Seconds), times(r.Seconds/plain.Seconds), times(r.perIteration().Seconds/plain.perIteration().Seconds)),
			"without: "+duration(plain.Seconds))
	}
}
