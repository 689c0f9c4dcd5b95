package stage

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/patterns"
)

// A Rule finds spans of one type without a model. It is immutable.
type Rule struct {
	typ  string
	find func(*doc.Doc) iter.Seq2[int, int] // ranges of tokens
	// inText finds the same by character, and across sentences, for redaction.
	inText patterns.Finder
}

// InText returns the type of a user's rule, and what finds it in plain text.
func InText(r Rule) (string, patterns.Finder, error) { return r.typ, r.inText, r.check() }

// Names returns a rule that finds the names as whole words, within a sentence.
func Names(typ string, names []string, inText patterns.Finder) Rule {
	env := features.Environment{Gazetteers: []features.Gazetteer{{Name: "names", Phrases: names}}}
	plan, _ := nameTemplates().Compile(env) // it has what it needs
	program := extract.ProgramOf(plan)
	program.Gazetteers = nil // the index is enough
	return Rule{typ, func(d *doc.Doc) iter.Seq2[int, int] {
		extractor := program.NewExtractor()
		extractor.Begin(extract.Window{Columns: []*extract.Column{&d.Words}, Ends: d.Ends})
		return extractor.Phrases(program.Rules[0].Terms[0].Source)
	}, inText}
}

var nameTemplates = sync.OnceValue(func() *features.Templates {
	templates, _ := features.ParseAs(features.Chaintag, "names", "listed(straight(word))")
	return templates
})

// Pattern returns a rule that finds what a group of an expression matches in a document's text.
func Pattern(typ string, re *regexp.Regexp, group int, inText patterns.Finder) Rule {
	rule := textRule(typ, func(text string) iter.Seq2[int, int] {
		return func(yield func(start, end int) bool) {
			for _, match := range re.FindAllStringSubmatchIndex(text, -1) {
				if start, end := match[2*group], match[2*group+1]; start < end && !yield(start, end) {
					return
				}
			}
		}
	})
	rule.inText = inText
	return rule
}

// textRule widens each match to the words that it touches.
func textRule(typ string, find patterns.Finder) Rule {
	return Rule{typ: typ, find: func(d *doc.Doc) iter.Seq2[int, int] {
		return func(yield func(first, end int) bool) {
			text, _ := d.Text()
			for start, end := range find(text) {
				first := sort.Search(d.Len(), func(t int) bool { return d.Word(t).End > start })
				endToken := sort.Search(d.Len(), func(t int) bool { return d.Word(t).Start >= end })
				if first < endToken && !yield(first, endToken) {
					return
				}
			}
		}
	}}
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

// checkRules says why a model with these labels cannot have the patterns, or
// avoid the layer, that its description names.
func checkRules(d *Description, labels *LabelSet) error {
	if (len(d.Patterns) > 0 || d.Avoids != "") && !takesRules(d, labels) {
		return errors.New("a model with patterns, or that avoids a layer, must read words and mark spans, with O for the other words")
	}
	known := slices.Concat(patterns.Types, patterns.PhraseTypes)
	for _, typ := range d.Patterns {
		if !slices.Contains(known, typ) {
			return fmt.Errorf("there is no built-in pattern %q; choose from %s", typ, strings.Join(slices.Sorted(slices.Values(known)), ", "))
		}
	}
	return nil
}
