package tagger

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/tagger/internal/patterns"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// A Rule finds entities of one type without a model; see [Options.Rules]. Get
// one from [Names] or [Pattern]. It is immutable, and many taggers may share it.
type Rule struct {
	typ  string
	find func(*tokenWindow) iter.Seq2[int, int] // ranges of tokens
}

// Names returns a rule that finds the names as whole words, within a sentence.
// Case matters, but not white space, nor the style of quotes and dashes.
func Names(typ string, names ...string) Rule {
	env := features.Environment{Gazetteers: []features.Gazetteer{{Name: "names", Phrases: names}}}
	plan, _ := nameTemplates().Compile(env) // it has what it needs
	program := extract.ProgramOf(plan)
	program.Gazetteers = nil // the index is enough
	return Rule{typ, func(w *tokenWindow) iter.Seq2[int, int] {
		extractor := program.NewExtractor()
		extractor.Begin(extract.Window{Columns: []*extract.Column{&w.words}, Ends: w.ends})
		return extractor.Phrases(program.Rules[0].Terms[0].Source)
	}}
}

var nameTemplates = sync.OnceValue(func() *features.Templates {
	templates, _ := features.ParseAs(features.Chaintag, "names", "listed(straight(word))")
	return templates
})

// Pattern returns a rule that finds the matches of an expression in the text of
// each [Window]. A match takes in the whole of each word that it touches.
func Pattern(typ string, re *regexp.Regexp) Rule {
	if re == nil {
		return Rule{typ: typ}
	}
	return textRule(typ, func(text string) iter.Seq2[int, int] {
		return func(yield func(start, end int) bool) {
			for _, match := range re.FindAllStringIndex(text, -1) {
				if match[0] < match[1] && !yield(match[0], match[1]) {
					return
				}
			}
		}
	})
}

func textRule(typ string, find patterns.Finder) Rule {
	return Rule{typ, func(w *tokenWindow) iter.Seq2[int, int] {
		return func(yield func(first, end int) bool) {
			text, tokenized := w.tokenizedText()
			for start, end := range find(text) {
				first := w.searchTokens(tokenized, func(word *tokenize.Word) bool { return word.End <= start })
				endToken := w.searchTokens(tokenized, func(word *tokenize.Word) bool { return word.Start < end })
				if first < endToken && !yield(first, endToken) {
					return
				}
			}
		}
	}}
}

// searchTokens returns the index of the first token for which holds is false. It
// searches by halves, so holds must be false for all later tokens too.
func (w *tokenWindow) searchTokens(tokenized []tokenize.Sentence, holds func(*tokenize.Word) bool) int {
	return sort.Search(w.len(), func(t int) bool {
		i := sort.SearchInts(w.ends, t+1)
		words := tokenized[i].Words
		return !holds(&words[t-w.ends[i]+len(words)])
	})
}

func (r Rule) check() error {
	if r.find == nil {
		return errors.New("a rule has nothing to find; make each with Names, or with Pattern and an expression")
	}
	if r.typ == "" || r.typ == "O" || strings.ContainsFunc(r.typ, func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("_-./:", c)
	}) {
		return fmt.Errorf("%q cannot be a type of entity; use letters, digits and _, as in DRUG_NAME", r.typ)
	}
	return nil
}

// builtInRules returns those that a model's description names.
func builtInRules(types []string) (rules []Rule) {
	for _, typ := range types {
		rules = append(rules, textRule(typ, patterns.ByType[typ]))
	}
	return rules
}

// checkRules says why a model with these labels cannot have the patterns, or
// avoid the layer, that its description names.
func checkRules(d *Description, labels *labelSet) error {
	if len(d.Patterns) > 0 || d.Avoids != "" {
		if spans := newSpanLabels(labels); spans == nil || spans.outside == crf.None || d.Attributes {
			return errors.New("a model with patterns, or that avoids a layer, must read words and mark spans, with O for the other words")
		}
	}
	for _, typ := range d.Patterns {
		if patterns.ByType[typ] == nil {
			return fmt.Errorf("there is no built-in pattern %q; choose from %s", typ, strings.Join(slices.Sorted(maps.Keys(patterns.ByType)), ", "))
		}
	}
	return nil
}
