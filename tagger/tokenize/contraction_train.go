package tokenize

import (
	"maps"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// minStems is how many stems a suffix must have followed to be trusted after others.
const minStems = 3

// learnContractions keeps each suffix that follows several stems, and the
// commonest expansion of each token that those suffixes do not explain.
// Where clitics list their hosts, a suffix alone is no evidence: "secolo" is not "seco" and "lo".
func learnContractions(sentences []*corpus.Sentence, clitics ...Clitics) *contractions {
	whole := map[string][]string{}
	for form, counts := range countExpansions(sentences) {
		expansions := slices.Sorted(maps.Keys(counts))
		commonest := slices.MaxFunc(expansions, func(a, b string) int { return counts[a] - counts[b] })
		whole[form] = strings.Split(commonest, " ")
	}
	if slices.ContainsFunc(clitics, func(c Clitics) bool { return len(c.Hosts) > 0 }) {
		return newContractions(whole, nil)
	}
	suffixes := productiveSuffixes(whole)
	bySuffix := newContractions(nil, suffixes)
	maps.DeleteFunc(whole, func(form string, words []string) bool {
		found := bySuffix.expand(nil, Word{Text: form, End: len(form)})
		return slices.EqualFunc(found, words, func(w Word, text string) bool { return w.Text == text })
	})
	return newContractions(whole, suffixes)
}

// countExpansions counts the tokens of several words: by their form, and then by
// their words with spaces between. Both are folded.
func countExpansions(sentences []*corpus.Sentence) map[string]map[string]int {
	counts := map[string]map[string]int{}
	for _, s := range sentences {
		for _, token := range s.Tokens() {
			if token.End-token.Start < 2 {
				continue
			}
			var words []string
			for _, word := range s.Words()[token.Start:token.End] {
				words = append(words, string(appendFolded(nil, word)))
			}
			form := string(appendFolded(nil, token.Form))
			if !isValidContraction(form, words) {
				continue
			}
			if counts[form] == nil {
				counts[form] = map[string]int{}
			}
			counts[form][strings.Join(words, " ")]++
		}
	}
	return counts
}

// productiveSuffixes returns the suffixes that follow at least minStems stems,
// each with its words.
func productiveSuffixes(expansions map[string][]string) map[string][]string {
	suffixes, stems := map[string][]string{}, map[string]int{}
	for _, form := range slices.Sorted(maps.Keys(expansions)) {
		stem, rest := expansions[form][0], expansions[form][1:]
		suffix, ok := strings.CutPrefix(form, stem)
		if ok && (spells(rest, []byte(suffix)) || isHyphenated(rest, suffix)) {
			stems[suffix]++
			if stems[suffix] == minStems {
				suffixes[suffix] = rest
			}
		}
	}
	return suffixes
}
