package features

import "strings"

// A Gazetteer is a named list of phrases, such as places. Templates read it
// with listed(word, "name").
type Gazetteer struct {
	Name    string
	Phrases []string // with spaces between their tokens
}

const maxPhrase = 100

// A matcher finds phrases in sentences. It compares the hashes of tokens
// joined without spaces, so it does not matter how "St. John's" was split.
type matcher struct {
	normalise func(string) string
	phrases   map[uint64]bool // true for a whole phrase, false for only the start of one
}

func newMatcher(g Gazetteer, normalise func(string) string) *matcher {
	m := &matcher{normalise, map[uint64]bool{}}
	for _, phrase := range g.Phrases {
		var key uint64
		for token := range strings.FieldsSeq(phrase) {
			text := normalise(compose(token))
			for i := range len(text) {
				key = extend(key, text[i])
				insideWord := i+1 < len(text) && isLetter(text[i]) && isLetter(text[i+1])
				if !insideWord && !m.phrases[key] { // a token may end here
					m.phrases[key] = false
				}
			}
		}
		m.phrases[key] = true
	}
	return m
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// mark labels the longest phrases from left to right with B, I and E, or S if
// they have one token.
func (m *matcher) mark(marks, tokens []string) {
	for t, token := range tokens {
		marks[t] = m.normalise(compose(token))
	}
	for t := 0; t < len(marks); {
		end, key := t, uint64(0)
		for next := t; next < min(len(marks), t+4*maxPhrase); next++ {
			key = hashOf(marks[next]).after(key)
			whole, ok := m.phrases[key]
			if !ok || marks[next] == "" {
				break
			} else if whole {
				end = next + 1
			}
		}
		switch end - t {
		case 0:
			marks[t] = ""
		case 1:
			marks[t] = "S"
		default:
			for inside := t + 1; inside < end; inside++ {
				marks[inside] = "I"
			}
			marks[t], marks[end-1] = "B", "E"
		}
		t = max(end, t+1)
	}
}
