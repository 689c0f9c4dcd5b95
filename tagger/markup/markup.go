// Package markup finds the text that a reader sees in HTML and Markdown. Give
// [HTML] or [Markdown] as the Markup of a [tagger.Source].
//
// Scripts, styles, code, comments, attributes and link targets are left out.
// Blocks end sentences, inline elements do not split words, and character
// references are decoded. It is a package of its own so that only its users
// link the parsers.
package markup

import (
	"fmt"
	"strings"

	"golang.org/x/net/html"

	"github.com/chaintag/chaintag/tagger"
)

// Named returns the markup "html" or "markdown", or nil for "text".
func Named(name string) (tagger.Markup, error) {
	switch name {
	case "text":
		return nil, nil
	case "html":
		return HTML, nil
	case "markdown":
		return Markdown, nil
	}
	return nil, fmt.Errorf("there is no markup %.40q; choose text, html or markdown", name)
}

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
	gap     gap // at the end of the text so far
	open    elements
}

func newPage(yield func(tagger.Run, error) bool) *page { return &page{yield: yield, gap: newBlock} }

func (p *page) emit(source, text string) {
	if !p.stopped && (source != "" || text != "") {
		p.stopped = !p.yield(tagger.Run{Source: source, Text: text}, nil)
	}
}

func (p *page) fail(err error) {
	if !p.stopped {
		p.yield(tagger.Run{}, err)
	}
	p.stopped = true
}

// hide passes over source that shows nothing.
func (p *page) hide(source string) { p.emit(source, "") }

// separate makes sure of a gap, which has no source of its own.
func (p *page) separate(g gap) {
	if len(g) > len(p.gap) || g == newLine && p.gap == space {
		p.emit("", string(g))
		p.gap = g
	}
}

// show gives source that stands for some text, unless it is in a hidden element.
func (p *page) show(source, text string) {
	switch {
	case source == "":
	case p.open.hidden() || text == "" || text == " " && p.gap != noGap:
		p.hide(source)
	default:
		p.emit(source, text)
		p.gap = noGap
		if strings.HasSuffix(text, " ") {
			p.gap = space
		}
	}
}

// text shows running text, with its references decoded and its white space collapsed.
func (p *page) text(source string) {
	done := 0 // source[done:i] shows as it is
	for i := 0; i < len(source); {
		n, text := special(source[i:], i == done)
		if n == 0 {
			i++
			continue
		}
		p.show(source[done:i], source[done:i])
		p.show(source[i:i+n], text)
		i += n
		done = i
	}
	p.show(source[done:], source[done:])
}

const (
	whiteSpace = " \t\n\f\r"
	softHyphen = "\u00ad"
)

// special measures what source starts with, if that does not show as it is.
func special(source string, opensRun bool) (n int, text string) {
	switch source[0] {
	case ' ', '\t', '\n', '\f', '\r':
		n = len(source) - len(strings.TrimLeft(source, whiteSpace))
		if source[:n] == " " && !opensRun {
			return 0, ""
		}
		return n, " "
	case '&':
		return reference(source)
	case softHyphen[0]:
		if strings.HasPrefix(source, softHyphen) {
			return len(softHyphen), ""
		}
	}
	return 0, ""
}

// reference decodes the character reference that source starts with, if it does.
func reference(source string) (n int, text string) {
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
	switch {
	case text == source[:n]:
		return 0, ""
	case text == softHyphen:
		return n, ""
	case strings.Trim(text, whiteSpace) == "":
		return n, " "
	}
	return n, text
}

func isAlphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }
