package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// scripts converts between simplified and traditional Chinese. The model learns all that
// it does in both, so tagging converts nothing. A nil scripts changes nothing.
type scripts struct {
	simple   map[rune]rune   // by traditional character
	variants map[rune][]rune // by simplified character: the traditional ones, in order
	// In traditional text: how often a character is used, and how often after or before another, simplified.
	uses          map[rune]int
	after, before map[[2]rune]int
}

// readScripts takes the variants from Unicode's Unihan, and their uses from a text.
func (r recipe) readScripts() (*scripts, error) {
	unihan, err := os.ReadFile(filepath.Join(r.data, "unihan", "Unihan_Variants.txt"))
	if err != nil {
		return nil, err
	}
	text, err := readGzip(filepath.Join(r.data, "text-zh", "drcd-traditional.txt.gz"))
	if err != nil {
		return nil, err
	}
	return newScripts(string(unihan), text), nil
}

func newScripts(unihan, traditionalText string) *scripts {
	s := &scripts{
		simple:   map[rune]rune{'「': '“', '」': '”', '『': '‘', '』': '’'},
		variants: map[rune][]rune{}, uses: map[rune]int{}, after: map[[2]rune]int{}, before: map[[2]rune]int{},
	}
	for line := range strings.Lines(unihan) {
		var traditional, first, second rune
		if n, _ := fmt.Sscanf(line, "%U kSimplifiedVariant %U %U", &traditional, &first, &second); n >= 2 {
			s.simple[traditional] = first
			if first == traditional && n == 3 { // it is kept in some words, and simplified in others
				s.simple[traditional] = second
			}
		}
	}
	for _, traditional := range slices.Sorted(maps.Keys(s.simple)) {
		s.variants[s.simple[traditional]] = append(s.variants[s.simple[traditional]], traditional)
	}
	written, simplified := []rune(traditionalText), []rune(s.simplified(traditionalText))
	for i := 1; i < len(written)-1; i++ {
		s.uses[written[i]]++
		s.after[[2]rune{written[i], simplified[i-1]}]++
		s.before[[2]rune{written[i], simplified[i+1]}]++
	}
	return s
}

func (s *scripts) simplified(text string) string {
	if s == nil {
		return text
	}
	return strings.Map(func(c rune) rune { return cmp.Or(s.simple[c], c) }, text)
}

// traditional respells a word. Where a character has several forms, as 发 has in 發現
// and 頭髮, it takes the commonest beside the same neighbours, or else the commonest.
func (s *scripts) traditional(word string) string {
	padded := []rune("\x00" + word + "\x00")
	var spelling []rune
	for i := 1; i < len(padded)-1; i++ {
		beside := func(c rune) int { return s.after[[2]rune{c, padded[i-1]}] + s.before[[2]rune{c, padded[i+1]}] }
		forms := slices.Concat(s.variants[padded[i]], padded[i:i+1])
		spelling = append(spelling, slices.MaxFunc(forms, func(a, b rune) int {
			return cmp.Or(cmp.Compare(beside(a), beside(b)), cmp.Compare(s.uses[a], s.uses[b]))
		}))
	}
	return string(spelling)
}

// spellings returns a word in each script.
func (s *scripts) spellings(word string) []string {
	if s == nil {
		return []string{word}
	}
	return slices.Compact([]string{word, s.traditional(word)})
}

// inBoth adds a copy of each sentence in traditional characters.
func (s *scripts) inBoth(sentences []*corpus.Sentence) []*corpus.Sentence {
	if s == nil {
		return sentences
	}
	both := slices.Clone(sentences)
	for _, sentence := range sentences {
		both = append(both, respelled(sentence, s.traditional))
	}
	return both
}
