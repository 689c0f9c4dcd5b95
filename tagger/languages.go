package tagger

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/tagger/internal/detect"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
)

// Languages maps codes such as "de" to functions such as german.Tagger. Each is
// called once, when a text in its language is first met.
type Languages map[string]func() *Tagger

// ErrLanguage is wrapped by the error for a text in a language that the tagger lacks.
var ErrLanguage = errors.New("there is no model for that language")

// WithLanguages returns a tagger that detects the language of each document of raw
// text, as [Tagger.For] does, and uses the model for that. Redaction detects the
// language of each paragraph. Words that have been split already are tagged by t.
//
// A text in a language that has no model gives [ErrLanguage]. [Tagger.Tag] and
// [Tagger.TagInto] cannot return an error, so they tag such a text with t.
func (t *Tagger) WithLanguages(others Languages) (*Tagger, error) {
	codes := append([]string{t.Language()}, slices.Sorted(maps.Keys(others))...)
	set := &languageSet{detect: detect.Choose}
	for i, code := range codes {
		language, isKnown := detect.Parse(code)
		if !isKnown {
			return nil, fmt.Errorf("the language %q cannot be detected; each tagger needs a code such as \"de\"", code)
		}
		if i > 0 && others[code] == nil {
			return nil, fmt.Errorf("the function for the language %q is nil", code)
		}
		set.offered, set.load = append(set.offered, language), append(set.load, sync.OnceValue(others[code]))
	}
	return (&Tagger{languages: set}).derive(t.pipeline), nil
}

// A languageSet is what a tagger chooses from. The first language is the tagger's own.
type languageSet struct {
	offered []detect.Language
	load    []func() *Tagger
	detect  func(string, []detect.Language) detect.Language // a field, so that only programs which detect link that model
}

// choose returns the place of a text's language.
func (s *languageSet) choose(text string) (int, error) {
	language := s.detect(text, s.offered)
	i := slices.Index(s.offered, language)
	if i < 0 {
		return 0, advice.Errorf("the text seems to be in %s, and %w; to read it all the same, name a model with %v", language.String(), ErrLanguage, advice.Model)
	}
	return i, nil
}

// Language returns the code of the language of t's own models, such as "en", or "" if they name none.
func (t *Tagger) Language() string { return t.pipeline.Language() }

// For returns the tagger for a text's language, among those of [Tagger.WithLanguages].
// That is t's own if the text is short or doubtful. If it is surely in none of them,
// the error wraps [ErrLanguage]. Of a long text only a sample is read.
//
// The tagger has t's options and layers. If its model lacks one that marks spans,
// t's model gives it; in any other that it lacks, the labels are "_".
func (t *Tagger) For(text string) (*Tagger, error) {
	if t.languages == nil {
		return t, nil
	}
	i, err := t.languages.choose(text)
	if err != nil {
		return nil, err
	}
	if t.byLanguage[i].Load() == nil {
		like := t.pipeline
		if i > 0 {
			like, err = t.languages.load[i]().pipeline.Like(t.pipeline, t.pipeline.Layers)
		}
		if err != nil {
			return nil, err
		}
		t.byLanguage[i].Store(&Tagger{pipeline: like})
	}
	return t.byLanguage[i].Load(), nil
}

// Assign detects the language of one document, for a caller that tags its windows
// itself. It sets the Tagger of each window to the one [Tagger.For] the start of the
// document, and ends after an error. [EagerWindows] cannot wait for enough text, so
// each of the first few gets the tagger for what has arrived so far.
func (t *Tagger) Assign(windows iter.Seq2[Window, error]) iter.Seq2[Window, error] {
	return func(yield func(Window, error) bool) {
		var held []Window
		chosen, start, isSettled := t, "", t.languages == nil
		release := func() bool {
			var err error
			if !isSettled {
				chosen, err = t.For(start)
				isSettled = len(start) >= detect.SampleBytes
			}
			if err != nil {
				yield(Window{}, err)
				return false
			}
			for _, w := range held {
				w.Tagger = chosen
				if !yield(w, nil) {
					return false
				}
			}
			held = held[:0]
			return true
		}
		for w, err := range windows {
			if err != nil {
				_ = release() && yield(Window{}, err)
				return
			}
			held = append(held, w)
			if !isSettled {
				start += w.Text
			}
			if (isSettled || w.isEager || len(start) >= detect.SampleBytes) && !release() {
				return
			}
		}
		release()
	}
}

// derive returns a tagger of another pipeline, with t's choice of languages.
func (t *Tagger) derive(p *pipeline.Pipeline) *Tagger {
	derived := &Tagger{pipeline: p, languages: t.languages}
	if t.languages != nil {
		derived.byLanguage = make([]atomic.Pointer[Tagger], len(t.languages.offered))
	}
	return derived
}
