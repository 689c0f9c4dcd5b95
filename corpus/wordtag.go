package corpus

import "strings"

// A wordTagShape says how tags are joined to their words.
type wordTagShape struct {
	separator string
	tags      int  // for each word
	prefixed  bool // tags such as B_PER hold the separator
}

// wordTagShapeOf returns the shape that most tokens have.
func wordTagShapeOf(tokens []string) (best wordTagShape) {
	best = wordTagShape{separator: "/", tags: 1}
	most := 0
	for _, separator := range []string{"/", "_"} {
		fitting := func(tags int) int {
			return count(tokens, wordTagShape{separator: separator, tags: tags}.fits)
		}
		if n := fitting(1); n > most {
			best, most = wordTagShape{separator: separator, tags: 1}, n
			// Words may hold the separator, but hardly all of them.
			for n > 2 && best.tags < maxWordTags && 10*fitting(best.tags+1) > 9*n {
				best.tags++
			}
		}
	}
	if best.separator == "_" && best.tags == 1 {
		best.prefixed = mostly(tokens, func(token string) bool { return strings.HasSuffix(token, "_O") || prefixedTag().MatchString(token) })
	}
	return best
}

func (s wordTagShape) fits(token string) bool { return s.split(token) != nil }

const maxWordTags = 16

var prefixedTag = lazyRegexp(`^(.+?)_([BIESLU]_.+)$`)

// split returns a token's word and tags, or nil if it lacks any.
func (s wordTagShape) split(token string) []string {
	if s.prefixed && !strings.HasSuffix(token, "_O") {
		if match := prefixedTag().FindStringSubmatch(token); match != nil {
			return match[1:]
		}
	}
	cells := make([]string, 1+s.tags)
	for c := s.tags; c > 0; c-- {
		// The last character belongs to the tag, even if it is the separator.
		i := strings.LastIndex(token[:len(token)-1], s.separator)
		if i < 1 {
			return nil
		}
		token, cells[c] = token[:i], token[i+1:]
	}
	cells[0] = strings.ReplaceAll(token, `\/`, "/") // as the Penn Treebank writes it
	return cells
}

// A wordTagParser reads a sentence of word/TAG or word_TAG from each line.
type wordTagParser struct {
	*Reader
	shape  wordTagShape
	layout *Layout
}

func (r *Reader) newWordTagParser() *wordTagParser {
	rows := r.firstRows(func(string) bool { return false })
	return &wordTagParser{Reader: r, shape: wordTagShapeOf(appendFields(nil, strings.Join(rows, " ")))}
}

func (p *wordTagParser) parse() *Sentence {
	if !p.next() || isBlank(p.lines.Bytes()) {
		return nil
	}
	tokens := appendFields(nil, p.lines.Text())
	if !p.checkSize(len(tokens), 0) {
		return nil
	}
	s := newTable(len(tokens), 1+p.shape.tags)
	for t, token := range tokens {
		cells := p.shape.split(token)
		if cells == nil {
			p.faultf(p.lines.Number(), "token %.40q is not written as word%s; mend it", token, strings.Repeat(p.shape.separator+"TAG", p.shape.tags))
			return nil
		}
		for c, cell := range cells {
			s.Columns[c][t] = cell
		}
	}
	if p.layout == nil {
		p.layout = &Layout{Format: WordTag, Label: p.shape.tags}
	}
	s.Layout, s.Line = p.layout, p.lines.Number()
	return s
}
