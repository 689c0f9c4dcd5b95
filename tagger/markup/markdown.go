package markup

import (
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// ErrTooLong is the error of [Markdown] for a document past its limit.
var ErrTooLong = fmt.Errorf("the Markdown is longer than %d MiB; split it, or read it as plain text", textio.MaxFile>>20)

// Markdown is the [tagger.Markup] of GitHub Flavored Markdown, with footnotes,
// front matter and the HTML in it. It reads the document whole, since a link may
// be defined anywhere, and refuses more than 64 MiB. Its time is linear.
func Markdown(r io.Reader) iter.Seq2[tagger.Run, error] {
	return func(yield func(tagger.Run, error) bool) {
		var all strings.Builder
		n, err := io.Copy(&all, io.LimitReader(r, textio.MaxFile+1))
		if n > textio.MaxFile {
			err = ErrTooLong
		}
		if err != nil {
			yield(tagger.Run{}, err)
			return
		}
		source := all.String()
		p := newPage(withSource(source, yield))
		text := source
		if !strings.Contains(text, "\n") {
			text = strings.ReplaceAll(text, "\r", "\n")
		}
		m := markdown{page: p, document: parseBlocks(text[p.frontMatter(text):])}
		m.blocks()
	}
}

// withSource gives runs their true source, as the parser reads a copy in which
// line ends and the marks of quotations are replaced. A mark gets a run of its
// own, so that it outlasts a name around it.
func withSource(source string, yield func(tagger.Run, error) bool) func(tagger.Run, error) bool {
	return func(run tagger.Run, err error) bool {
		copied, text, isLiteral := run.Source, run.Text, len(run.Source) == len(run.Text)
		for {
			n := 0
			for n < len(copied) && (source[n] != '>' || copied[n] == '>') {
				n++
			}
			shown := len(text)
			if isLiteral {
				shown = n
			}
			run.Source, run.Text = source[:n], text[:shown]
			source, copied, text = source[n:], copied[n:], text[shown:]
			if !yield(run, err) {
				return false
			}
			if copied == "" {
				return true
			}
			run.Source, run.Text = source[:1], ""
			source, copied, text = source[1:], copied[1:], strings.TrimPrefix(text, " ")
			if !yield(run, err) {
				return false
			}
		}
	}
}

// A role is what a byte of Markdown is. Parsing gives each byte one, and builds
// no tree: Markdown libraries lose the places of link targets and labels, and
// take quadratic time on runs of brackets or emphasis.
type role byte

const (
	syntax role = iota
	inlines
	htmlBlock
	code
	target // of a link, or its title
	label  // of a link or a footnote

	// These take the place of inlines.
	prose
	linkLabel // prose that is a link's label too
	autolink
	inlineHTML
	hardBreak
	spacer // syntax that parts two words
	imageStart
	imageEnd
	alternative // the text of an image
)

// A document is Markdown with a role for each byte.
type document struct {
	text   string // the source, with spaces for the margins of quotations
	roles  []role
	labels map[string]bool // that are defined, by labelKey
}

func (d *document) paint(start, end int, r role) {
	for i := start; i < end; i++ {
		d.roles[i] = r
	}
}

// stretches yields where each stretch of one role starts and ends.
func (d *document) stretches(start, limit int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for end := start; start < limit; start = end {
			for end < limit && d.roles[end] == d.roles[start] {
				end++
			}
			if !yield(start, end) {
				return
			}
		}
	}
}

// A markdown shows a document on a page.
type markdown struct {
	*page
	document *document
	inline   inlineParser
	images   int // that are open
	colon    int // where the leaf has one that could be a link definition's, or −1
}

func (m *markdown) blocks() {
	for start, end := range m.document.stretches(0, len(m.document.text)) {
		if m.stopped {
			return
		}
		m.stretch(start, end)
	}
}

// leaf shows a paragraph, a heading or a cell.
func (m *markdown) leaf(start, end int) {
	m.open.closeWhile(func(e element) bool { return !isSpecial(e) })
	depth := len(m.open)
	m.separate(newBlock)
	m.inline.parse(m.document, start, end)
	text := m.document.text[:end]
	m.colon = find(text, start, ":")
	if _, ok := parseDefinitionTail(text, m.colon); !ok {
		m.colon = -1
	}
	for start, end := range m.document.stretches(start, end) {
		m.stretch(start, end)
	}
	m.open = m.open[:min(depth, len(m.open))] // prose such as "the <code> element" must not hide the rest
	m.separate(newBlock)
}

func (m *markdown) stretch(start, end int) {
	source, r := m.document.text[start:end], m.document.roles[start]
	switch r {
	case label, linkLabel:
		m.brackets = parentheses
	case imageStart:
		m.images += len(source)
	case imageEnd:
		m.images -= len(source)
	}
	if m.images > 0 && (r == prose || r == linkLabel || r == autolink) {
		r = alternative
	}
	switch r {
	case syntax:
		m.syntax(source)
	case inlines:
		m.leaf(start, end)
	case htmlBlock:
		m.separate(newBlock)
		m.html(strings.NewReader(source))
	case inlineHTML:
		m.html(strings.NewReader(source))
	case code:
		m.hide(source, "", verbatim)
	case target, label:
		m.hide(source, "", escapes)
	case alternative:
		m.hide(source, "alt", escapes)
	case prose:
		m.prose(start, end)
	case linkLabel:
		m.text(source, escapes)
	case autolink:
		m.text(source, verbatim)
	case hardBreak:
		m.separate(newLine)
		m.syntax(source)
	case spacer, imageStart, imageEnd:
		m.endsWord = true
		m.syntax(source)
	}
	m.brackets = ""
}

// The brackets of a stand-in, where square ones would be syntax.
const (
	parentheses     = "()"
	escapedBrackets = `\[\]`
	quotedBrackets  = `"[]"`
)

// prose shows text, and marks each word whose stand-in would become a part of a
// link, as in "[PER](she)", or its definition, as in "[PER]: yes".
func (m *markdown) prose(start, end int) {
	text, done := m.document.text, start
	for word := start; word < end; {
		wordEnd := find(text[:end], word+1, whiteSpace+"([:")
		for wordEnd < end && text[wordEnd-1] == '\\' { // an escape stays whole
			wordEnd = find(text[:end], wordEnd+1, whiteSpace+"([:")
		}
		next := chars.ByteAt(text, wordEnd)
		opensLink := next == '(' || next == '[' || wordEnd == m.colon
		if !isSpace(text[wordEnd-1]) && (opensLink || word == start && chars.ByteAt(text, word-1) == ']') {
			m.text(text[done:word], escapes)
			m.brackets = escapedBrackets
			m.text(text[word:wordEnd], escapes)
			m.brackets = ""
			done = wordEnd
		}
		word = wordEnd
	}
	m.text(text[done:end], escapes)
}

// escapes decodes backslashes, and the character references that end in a semicolon.
func escapes(source string, i int) (n int, text string) {
	if isEscape(source, i) {
		return 2, source[i+1 : i+2]
	}
	if n, text = references(source, i); n > 0 && source[i+n-1] == ';' {
		return n, text
	}
	return 0, ""
}

func isEscape(s string, i int) bool {
	next := chars.ByteAt(s, i+1)
	return s[i] == '\\' && '!' <= next && next <= '~' && !isAlphanumeric(next)
}
