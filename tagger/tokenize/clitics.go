package tokenize

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Clitics describe contractions that are too many for a treebank to show, such as
// a verb with its pronouns. Each host with each ending is one. All are in small letters.
type Clitics struct {
	// Hosts gives the word for each way to start: "lavando" for "lavándo".
	// If there are none, any start will do.
	Hosts map[string]string
	// Endings gives what each adds to that word, and then the words that follow it:
	// "", "se", "lo" for "selo"; "á", "se" for the "-se-á" of "realizar-se-á".
	Endings map[string][]string
}

// A cliticIndex finds endings by their last two bytes, the longest first.
type cliticIndex struct {
	groups  []Clitics
	endings [1 << 10][]ending
}

type ending struct {
	text  string
	words []string
	hosts map[string]string
}

// endKey keeps five bits of each byte, so that Latin capitals and small letters are alike.
func endKey(s string) int { return int(s[max(0, len(s)-2)]&31)<<5 | int(s[len(s)-1]&31) }

// endKeys returns the keys that a token with an ending may have.
func endKeys(ending string) (keys []int) {
	for before := range 32 {
		text := string(rune(before)) + ending
		keys = append(keys, endKey(text), endKey(norm.NFD.String(text)))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// newCliticIndex returns nil if there are no groups.
func newCliticIndex(groups []Clitics) (*cliticIndex, error) {
	if len(groups) == 0 {
		return nil, nil
	}
	index := &cliticIndex{groups: groups}
	for _, g := range groups {
		for host, word := range g.Hosts {
			if !isValidContraction(host, []string{word}) {
				return nil, fmt.Errorf("the host %q stands for %q; give it one word", host, word)
			}
		}
		for _, text := range slices.Sorted(maps.Keys(g.Endings)) {
			words := g.Endings[text]
			if text == "" || len(words) < 2 || !isValidContraction(text, words[1:]) || !isValidContraction(text, []string{text + words[0]}) {
				return nil, fmt.Errorf("the ending %q stands for %q; give what it adds to its host, and then its words", text, words)
			}
			for _, key := range endKeys(text) {
				index.endings[key] = append(index.endings[key], ending{text, words, g.Hosts})
			}
		}
	}
	for _, endings := range index.endings {
		slices.SortStableFunc(endings, func(a, b ending) int { return cmp.Compare(len(b.text), len(a.text)) })
	}
	return index, nil
}

// replaceLast takes the last of the words apart, if it is a host with an ending.
func (c *cliticIndex) replaceLast(words []Word) (_ []Word, ok bool) {
	dst, token := words[:len(words)-1], words[len(words)-1]
	endings := c.endings[endKey(token.Text)]
	if endings == nil || len(token.Text) > maxContractionBytes {
		return words, false
	}
	composed := token
	if isDecomposed(token.Text) {
		composed.Text = norm.NFC.String(token.Text)
	}
	var buffer [2 * maxContractionBytes]byte
	folded := appendFolded(buffer[:0], composed.Text)
	for _, e := range endings {
		n := len(folded) - len(e.text)
		if n <= 0 || string(folded[n:]) != e.text {
			continue
		}
		host, listed := e.hosts[string(folded[:n])]
		switch {
		case !listed && len(e.hosts) > 0:
			continue
		case composed == token && (!listed || host == string(folded[:n])) && spells(e.words, folded[n:]) && e.words[0] == "":
			return cutOff(dst, token, e.words[1:]), true
		case !listed:
			host = string(folded[:n])
		}
		dst = append(dst, Word{inCaseOf(token.Text, host+e.words[0]), token.Start, token.End, false})
		for _, word := range e.words[1:] {
			dst = append(dst, Word{word, token.Start, token.End, true})
		}
		return dst, true
	}
	return words, false
}

// inCaseOf gives a word in small letters the capitals of a token.
func inCaseOf(token, word string) string {
	switch _, k, _ := measureLetters(token); k {
	case upper:
		return strings.ToUpper(word)
	case title:
		return capitalised(word)
	}
	return word
}

// mayBeName reports whether segment i has a capital that its place does not call for.
func (p *paragraph) mayBeName(i int) bool {
	return p.kind(i) == title && p.segments[i].role != startsSentence && p.kind(i-1).isWordLike()
}
