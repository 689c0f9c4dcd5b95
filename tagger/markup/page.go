package markup

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// A gap is white space that markup stands for. A wider one is a longer string.
type gap string

const (
	noGap    gap = ""
	space    gap = " "
	newLine  gap = "\n"
	newBlock gap = "\n\n"
)

// A page turns markup into runs, as a browser lays it out.
type page struct {
	yield   func(tagger.Run, error) bool
	stopped bool
	open    elements

	gap           gap    // at the end of the text so far
	last          string // the text that was last shown
	inSuperscript bool   // that has had no text yet
	endsWord      bool   // something that is not shown has come since that text
	brackets      string // of the runs from here on
}

func newPage(yield func(tagger.Run, error) bool) *page { return &page{yield: yield, gap: newBlock} }

func (p *page) emit(run tagger.Run) {
	if !p.stopped && (run.Source != "" || run.Text != "") {
		run.Brackets = p.brackets
		p.stopped = !p.yield(run, nil)
	}
}

func (p *page) fail(err error) {
	if !p.stopped {
		p.yield(tagger.Run{}, err)
	}
	p.stopped = true
}

// syntax passes over source that holds no data.
func (p *page) syntax(source string) { p.emit(tagger.Run{Source: source}) }

// separate makes sure of a gap, which has no source of its own.
func (p *page) separate(g gap) {
	if !p.open.current().hidden && (len(g) > len(p.gap) || g == newLine && p.gap == space) {
		p.emit(tagger.Run{Text: string(g)})
		p.gap = g
	}
}

// show gives source that stands for some text, which is hidden if its element is.
func (p *page) show(source, text string) {
	switch {
	case source == "":
	case p.open.current().hidden:
		p.emit(tagger.Run{Source: source, Text: text, Hidden: true})
	case text == "" || text == " " && p.gap != noGap:
		p.syntax(source)
	default:
		if p.endsWord && text[0] != ' ' && !unicode.In(chars.First(text), unicode.Terminal_Punctuation, unicode.Pe, unicode.Pf) {
			p.separate(space)
		}
		p.emit(tagger.Run{Source: source, Text: text})
		p.gap, p.last, p.endsWord = noGap, text, false
		if strings.HasSuffix(text, " ") {
			p.gap = space
		}
	}
}

// text shows running text.
func (p *page) text(source string, d decoder) {
	if p.inSuperscript {
		p.placeSuperscript(source)
	}
	if e := p.open.current(); !e.hidden && !e.preformatted {
		d = collapsing(d)
	}
	decode(source, d, p.show)
}

// hide gives data that a reader does not see.
func (p *page) hide(source, name string, d decoder) {
	decode(source, d, func(source, text string) {
		p.emit(tagger.Run{Source: source, Text: text, Hidden: true, Name: name})
	})
}

// A decoder measures what source has at i, if that does not stand for itself.
type decoder func(source string, i int) (n int, text string)

// decode cuts source into its escapes and the stretches between them.
func decode(source string, d decoder, give func(source, text string)) {
	done := 0
	for i := 0; i < len(source); {
		n, text := d(source, i)
		if n == 0 {
			i++
			continue
		}
		give(source[done:i], source[done:i])
		give(source[i:i+n], text)
		i += n
		done = i
	}
	give(source[done:], source[done:])
}

const (
	whiteSpace = " \t\n\f\r"
	softHyphen = "\u00ad"
)

func isSpace(c byte) bool        { return c == ' ' || '\t' <= c && c <= '\r' && c != '\v' }
func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isAlphanumeric(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

// skip returns where the bytes from i on stop being in a set.
func skip(s string, i int, set string) int { return len(s) - len(strings.TrimLeft(s[i:], set)) }

// find returns where the first byte from i on is in a set, or the end.
func find(s string, i int, set string) int {
	if n := strings.IndexAny(s[i:], set); n >= 0 {
		return i + n
	}
	return len(s)
}

func verbatim(string, int) (int, string) { return 0, "" }

// collapsing makes a decoder turn white space into one space, and drop soft hyphens.
func collapsing(d decoder) decoder {
	return func(source string, i int) (n int, text string) {
		switch {
		case source[i] == ' ' && i > 0 && source[i-1] != ';' && !isSpace(chars.ByteAt(source, i+1)):
			return 0, "" // between words
		case isSpace(source[i]):
			return skip(source, i, whiteSpace) - i, " "
		case strings.HasPrefix(source[i:], softHyphen):
			return len(softHyphen), ""
		}
		if n, text = d(source, i); text != "" && isSpace(text[0]) {
			return n, " "
		}
		return n, text
	}
}

// references decodes HTML's character references.
func references(source string, i int) (n int, text string) {
	if source[i] != '&' {
		return 0, ""
	}
	source = source[i:]
	const longest = len("&CounterClockwiseContourIntegral;")
	for n = 1; n < min(len(source), longest) && (isAlphanumeric(source[n]) || n == 1 && source[n] == '#'); {
		n++
	}
	if n < len(source) && source[n] == ';' {
		n++
	}
	text = html.UnescapeString(source[:n])
	// An old name needs no semicolon, so more may have been taken: "&eacutecole".
	for len(text) > 1 && text[len(text)-1] == source[n-1] {
		n, text = n-1, text[:len(text)-1]
	}
	switch text {
	case source[:n]:
		return 0, ""
	case softHyphen:
		return n, ""
	}
	return n, text
}

// attributeReferences leaves the parameters of an address alone: "?a=1&copy=2".
func attributeReferences(source string, i int) (n int, text string) {
	n, text = references(source, i)
	if next := chars.ByteAt(source, i+n); n > 0 && source[i+1] != '#' && source[i+n-1] != ';' && (next == '=' || isAlphanumeric(next)) {
		return 0, ""
	}
	return n, text
}
