package score

import (
	"errors"
	"slices"
	"strings"
)

// A wordPair is an index into the gold words and one into the system's.
type wordPair struct{ gold, system int }

// alignWords returns the pairs of gold and system words that stand for each other.
func alignWords(gold, system []word) (pairs []wordPair, err error) {
	for g, s := 0, 0; g < len(gold) && s < len(system); {
		switch {
		case gold[g].multi || system[s].multi:
			from, to := multiwordRegion(gold, system, g, s)
			pairs, err = appendCommon(pairs, gold, system, from, to)
			if err != nil {
				return nil, err
			}
			g, s = to.gold, to.system
		case gold[g].start == system[s].start && gold[g].end == system[s].end:
			pairs = append(pairs, wordPair{g, s})
			g, s = g+1, s+1
		case gold[g].precedes(system[s]):
			g++
		default:
			s++
		}
	}
	return pairs, nil
}

// precedes reports whether the alignment should pass w before other. Of two that
// start together w goes first, unless other is blank and so has ended already.
func (w word) precedes(other word) bool { return w.start <= other.start && w.start < other.end }

// multiwordRegion returns the words of both sides that overlap a multiword token at g or s.
func multiwordRegion(gold, system []word, g, s int) (from, to wordPair) {
	end := system[s].end
	if gold[g].multi {
		end = gold[g].end
		if !system[s].multi && system[s].start < gold[g].start {
			s++
		}
	} else if gold[g].start < system[s].start {
		g++
	}
	from = wordPair{g, s}
	inside := func(words []word, i int) bool {
		switch {
		case i >= len(words):
			return false
		case words[i].multi:
			return words[i].start < end
		}
		return words[i].end <= end
	}
	for inside(gold, g) || inside(system, s) {
		var w word
		if g < len(gold) && (s == len(system) || gold[g].precedes(system[s])) {
			w = gold[g]
			g++
		} else {
			w = system[s]
			s++
		}
		if w.multi {
			end = max(end, w.end)
		}
	}
	return from, wordPair{g, s}
}

// appendCommon aligns the words between from and to by their longest common subsequence.
func appendCommon(pairs []wordPair, gold, system []word, from, to wordPair) ([]wordPair, error) {
	const maxCells = 1 << 24
	a, b := lowerForms(gold[from.gold:to.gold]), lowerForms(system[from.system:to.system])
	width := len(b) + 1
	if len(a)*len(b) > maxCells {
		return nil, errors.New("multiword tokens overlap for thousands of words; check their ranges")
	}
	longest := make([]int32, (len(a)+1)*width) // of a[i:] and b[j:], at i*width+j
	for i := range slices.Backward(a) {
		for j := range slices.Backward(b) {
			at := i*width + j
			if a[i] == b[j] {
				longest[at] = longest[at+width+1] + 1
			} else {
				longest[at] = max(longest[at+width], longest[at+1])
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch at := i*width + j; {
		case a[i] == b[j]:
			pairs = append(pairs, wordPair{from.gold + i, from.system + j})
			i, j = i+1, j+1
		case longest[at] == longest[at+width]:
			i++
		default:
			j++
		}
	}
	return pairs, nil
}

func lowerForms(words []word) []string {
	forms := make([]string, len(words))
	for i, w := range words {
		forms[i] = strings.ToLower(comparableForm(w.form))
	}
	return forms
}
