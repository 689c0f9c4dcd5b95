package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger"
)

type sentenceSeq = iter.Seq2[*corpus.Sentence, error]

// weighted returns the sentences of the training files, which can be read again and again.
func (c *training) weighted(paths []string) (sentenceSeq, error) {
	weights, err := c.fileWeights(paths)
	if err != nil {
		return nil, err
	}
	var files []sentenceSeq
	for _, path := range paths {
		files = append(files, c.in.rereadable(path))
	}
	return func(yield func(*corpus.Sentence, error) bool) {
		for i, file := range files {
			for s, err := range file {
				if err == nil {
					s.Weight = cmp.Or(s.Weight, 1) * cmp.Or(weights[paths[i]], 1)
				}
				if !yield(s, err) || err != nil {
					return
				}
			}
		}
	}, nil
}

func (c *training) fileWeights(paths []string) (map[string]float64, error) {
	weights := map[string]float64{}
	for _, flag := range c.weights {
		cut := strings.LastIndexByte(flag, '=')
		x, err := strconv.ParseFloat(flag[cut+1:], 64)
		if cut < 0 || err != nil || !(x > 0) || math.IsInf(x, 0) || !slices.Contains(paths, flag[:cut]) {
			return nil, usagef("--weight is %q; give one of the training files and a positive number, as in %s=0.5", flag, paths[0])
		}
		weights[flag[:cut]] = x
	}
	return weights, nil
}

// preview reads the corpus once and --dev, and tells how they are understood.
func (c *training) preview(sentences sentenceSeq, paths []string, o *tagger.TrainOptions) (err error) {
	sample := corpus.NewSample(o.Labels...)
	for s, err := range sentences {
		if err != nil {
			return err
		}
		sample.Add(s)
	}
	some := sample.Sentences()
	if len(some) == 0 {
		return fmt.Errorf("%s: there are no sentences to train on", strings.Join(paths, ", "))
	}
	if c.dev != nil {
		o.Dev, err = c.in.readAll(c.dev...)
		if err != nil {
			return err
		} else if len(o.Dev) == 0 {
			return errors.New("there are no sentences in --dev")
		}
	}
	noteLayouts(slices.Concat(some, o.Dev), o.Labels)
	c.english = looksEnglish(some)
	return nil
}

// looksEnglish goes by words that other languages hardly have. They are about
// a tenth of English prose, and a twentieth of chat.
func looksEnglish(sentences []*corpus.Sentence) bool {
	markers := strings.Fields("the and of to that with for you this from it have are were")
	words, found := 0, 0
	for _, s := range sentences {
		for _, word := range s.Words() {
			words++
			if slices.Contains(markers, strings.ToLower(word)) {
				found++
			}
		}
	}
	return found >= 10 && 25*found > words
}

// loadFeatures loads what --templates and --words name, if anything.
func (a *app) loadFeatures(o *tagger.TrainOptions, templates, words string) (err error) {
	if templates != "" {
		o.Templates, err = loadTemplates(templates, a.encoding)
	}
	if err != nil || words == "" {
		return err
	}
	o.Words, o.Pretrained, err = a.loadWords(words)
	if err == nil && o.Words == nil {
		notef("warning: the model %s has no word table", words)
	}
	return err
}

func (c *training) loadResources(o *tagger.TrainOptions) (err error) {
	if err := c.app.loadFeatures(o, c.templates, c.words); err != nil {
		return err
	}
	for _, path := range c.gazetteers {
		err := withInput(path, func(r io.Reader, name string) error {
			g, err := features.ReadGazetteer(r, name, c.app.encoding)
			o.Gazetteers = append(o.Gazetteers, g)
			return err
		})
		if err != nil {
			return err
		}
	}
	if c.adapt != "" {
		o.Adapt, err = c.app.loadModel(c.adapt)
		return err
	}
	start := c.start
	if _, missing := os.Stat(c.checkpointPath()); c.resume && missing == nil {
		start, c.resumed = c.checkpointPath(), true
		notef("going on from %s", start)
	} else if c.resume {
		notef("there is no %s, so training starts afresh", c.checkpointPath())
	}
	if start != "" {
		o.Start, err = c.app.loadModel(start)
	}
	return err
}
