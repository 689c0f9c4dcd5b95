package markup

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/chaintag/chaintag/internal/lazy"
	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// maxContainers bounds the work for each line. Deeper marks are read as text.
const maxContainers = 64

// A container is an open quotation, list item or footnote.
type container struct {
	indent  int  // that continues it; 0 for a quotation
	isEmpty bool // a list item that has had no content
}

// A leaf is the kind of block that the next line may continue.
type leaf int

const (
	noLeaf leaf = iota
	paragraph
	table
	indentedCode
	fencedCode
	rawHTML
)

// A blockParser finds the blocks of a document, a line at a time, by the
// strategy in the appendix of the CommonMark specification.
type blockParser struct {
	document
	blanked    []byte // becomes the document's text
	containers []container

	leaf               leaf
	leafStart, leafEnd int
	lastLine           int    // where that of a paragraph starts
	closer             string // the fence, or what ends the HTML; "" for a blank line

	// The current line has been read up to at, which is not white space.
	at, end        int
	column, margin int // that of at, and that up to which containers have taken it
}

func parseBlocks(source string) *document {
	b := blockParser{blanked: []byte(source)}
	b.document = document{source, make([]role, len(source)), map[string]bool{}}
	for b.at < len(source) {
		b.end, b.column, b.margin = find(source, b.at, "\r\n"), 0, 0
		b.advance(0)
		b.line()
		b.at = afterLineEnd(source, b.end)
	}
	b.closeLeaf()
	b.text = string(b.blanked)
	return &b.document
}

func afterLineEnd(text string, i int) int {
	if strings.HasPrefix(text[i:], "\r\n") {
		return i + 2
	}
	return min(i+1, len(text))
}

func (b *blockParser) rest() string { return b.text[b.at:b.end] }
func (b *blockParser) indent() int  { return b.column - b.margin }

// advance passes a mark of n bytes, and the white space after it.
func (b *blockParser) advance(n int) {
	b.at += n
	b.column += n
	for ; b.at < b.end && (b.text[b.at] == ' ' || b.text[b.at] == '\t'); b.at++ {
		b.column++
		if b.text[b.at] == '\t' {
			b.column = (b.column + 3) &^ 3
		}
	}
}

func (b *blockParser) line() {
	matched := 0
	for matched < len(b.containers) && b.continues(&b.containers[matched]) {
		matched++
	}
	if matched == len(b.containers) && b.continuesRaw() {
		return
	}
	for b.indent() < 4 && b.rest() != "" {
		interrupts := b.leaf == paragraph && matched == len(b.containers)
		if b.opensLeaf(matched, interrupts) {
			return
		}
		if matched == maxContainers || !b.opensContainer(matched, interrupts) {
			break
		}
		matched++
	}
	switch {
	case b.rest() == "":
		b.closeFrom(matched)
	case b.leaf == paragraph:
		b.lastLine, b.leafEnd = b.at, b.end
	case b.indent() >= 4:
		b.open(matched, indentedCode, b.at)
	case b.leaf == table && matched == len(b.containers):
		b.row(b.at, b.end)
	default:
		b.open(matched, paragraph, b.at)
	}
}

// continues passes a container's margin, if the line has it.
func (b *blockParser) continues(c *container) bool {
	switch {
	case c.indent == 0:
		return b.passQuote()
	case b.rest() == "":
		return !c.isEmpty
	case b.indent() < c.indent:
		return false
	}
	b.margin += c.indent
	c.isEmpty = false
	return true
}

func (b *blockParser) passQuote() bool {
	if b.indent() >= 4 || !strings.HasPrefix(b.rest(), ">") {
		return false
	}
	b.blanked[b.at] = ' '
	afterMark := b.column + 1
	b.advance(1)
	b.margin = min(afterMark+1, b.column)
	return true
}

// continuesRaw adds the line to open code or HTML, if it belongs there.
func (b *blockParser) continuesRaw() bool {
	rest := b.rest()
	switch {
	case b.leaf == fencedCode && b.indent() < 4 && strings.HasPrefix(rest, b.closer) && isBlank(strings.TrimLeft(rest, b.closer[:1])):
		b.closeLeaf()
	case b.leaf == fencedCode, b.leaf == indentedCode && (b.indent() >= 4 || rest == ""):
		b.leafEnd = b.end
	case b.leaf == rawHTML && (b.closer != "" || rest != ""):
		b.leafEnd = b.end
		if b.closer != "" && strings.Contains(strings.ToLower(rest), b.closer) {
			b.closeLeaf()
		}
	default:
		return false
	}
	return true
}

func isBlank(s string) bool { return skip(s, 0, whiteSpace) == len(s) }

// open starts a leaf in the first so many containers.
func (b *blockParser) open(containers int, kind leaf, start int) {
	b.closeFrom(containers)
	b.leaf, b.leafStart, b.lastLine, b.leafEnd = kind, start, start, b.end
}

func (b *blockParser) closeFrom(container int) {
	b.closeLeaf()
	b.containers = b.containers[:container]
}

func (b *blockParser) closeLeaf() {
	switch b.leaf {
	case paragraph:
		start := b.leafStart
		if b.text[start] == '[' {
			start += b.definitions(string(b.blanked[start:b.leafEnd]), start)
		}
		b.paintInlines(start, b.leafEnd)
	case indentedCode, fencedCode:
		b.paint(b.leafStart, b.leafEnd, code)
	case rawHTML:
		b.paint(b.leafStart, b.leafEnd, htmlBlock)
	case noLeaf, table:
	}
	b.leaf = noLeaf
}

func (b *blockParser) paintInlines(start, end int) {
	start = skip(b.text[:max(start, end)], start, whiteSpace)
	b.paint(start, len(strings.TrimRight(b.text[:end], whiteSpace)), inlines)
}

// opensContainer passes the mark of a new container, if the line has one.
func (b *blockParser) opensContainer(matched int, interrupts bool) bool {
	var c container
	rest, outer := b.rest(), b.margin
	switch mark, note := listMark(rest, interrupts), footnoteLength(rest); {
	case b.passQuote():
		if n := len(alert().FindString(b.rest())); n > 0 {
			b.advance(n)
		}
	case mark > 0:
		afterMark := b.column + mark
		b.advance(mark)
		b.margin = b.column
		if b.rest() == "" || b.column-afterMark > 4 {
			b.margin = afterMark + 1
		}
		c = container{indent: b.margin - outer, isEmpty: b.rest() == ""}
		if task := b.rest(); b.indent() == 0 && len(task) > 3 && isSpace(task[3]) && task[0] == '[' && task[2] == ']' && strings.Contains(" xX", task[1:2]) {
			b.advance(len("[x]"))
			b.margin = b.column
		}
	case note > 0 && chars.ByteAt(rest, note) == ':':
		b.labels[labelKey(rest[1:note-1])] = true
		b.paint(b.at+len("[^"), b.at+note-1, label)
		b.advance(note + 1)
		b.margin, c.indent = b.column, 4
	default:
		return false
	}
	b.closeFrom(matched)
	b.containers = append(b.containers, c)
	return true
}

var alert = lazy.Regexp(`^\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]\s*$`)

// listMark measures the bullet or number that a line starts with, if any.
func listMark(line string, interruptsParagraph bool) int {
	digits := skip(line, 0, "0123456789")
	marks := "-+*"
	if digits > 0 {
		marks = ".)"
	}
	n := digits + 1
	switch {
	case digits > 9, n > len(line), strings.IndexByte(marks, line[digits]) < 0, n < len(line) && !isSpace(line[n]):
		return 0
	case interruptsParagraph && (isBlank(line[n:]) || digits > 0 && line[:digits] != "1"):
		return 0
	}
	return n
}

// opensLeaf reads the line if it starts a block that is not a paragraph.
func (b *blockParser) opensLeaf(matched int, interrupts bool) bool {
	rest := b.rest()
	first := rest[:1]
	run := skip(rest, 0, first)
	switch {
	case interrupts && (first == "=" || first == "-") && isBlank(rest[run:]): // under a heading
		b.closeLeaf()
	case strings.Contains("-*_", first) && skip(rest, 0, first+" \t") == len(rest) && strings.Count(rest, first) >= 3:
		b.closeFrom(matched)
	case first == "#" && run <= 6 && (run == len(rest) || isSpace(rest[run])):
		b.closeFrom(matched)
		title := strings.TrimRight(rest[run:], whiteSpace)
		if open := strings.TrimRight(title, "#"); open != "" && isSpace(open[len(open)-1]) {
			title = open
		}
		b.paintInlines(b.at+run, b.at+run+len(title))
	case run >= 3 && (first == "~" || first == "`" && !strings.Contains(rest[run:], "`")):
		language := skip(rest, run, " abcdefghijklmnopqrstuvwxyz")
		if language < len(rest) { // more than a language's name
			language = run
		}
		b.open(matched, fencedCode, b.at+language)
		b.closer = rest[:run]
	case first == "<":
		closer, ok := htmlCloser(rest, b.leaf == paragraph)
		if ok {
			b.open(matched, rawHTML, b.at)
			b.closer = closer
			b.continuesRaw()
		}
		return ok
	default:
		return interrupts && b.opensTable()
	}
	return true
}

var (
	htmlBlockName = lazy.Regexp(`^</?([A-Za-z][A-Za-z0-9]*)(?:\s|/?>|$)`)
	tableRule     = lazy.Regexp(`^\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)*\|?\s*$`)
)

// htmlCloser reports whether a line starts a block of HTML, and what ends that.
func htmlCloser(line string, inParagraph bool) (closer string, ok bool) {
	if closer := commentCloser(line); closer != "" {
		return closer, true
	}
	if m := htmlBlockName().FindStringSubmatch(line); m != nil {
		e := element{atom: atom.Lookup([]byte(strings.ToLower(m[1])))}
		switch isRaw := e.is(atom.Script, atom.Pre, atom.Style, atom.Textarea); {
		case isRaw && line[1] != '/':
			return "</" + e.atom.String() + ">", true
		case !isRaw && (isBlock(e.atom) || isTablePart(e.atom)),
			e.is(atom.Html, atom.Head, atom.Body, atom.Title, atom.Link, atom.Iframe, atom.Legend, atom.Option, atom.Col):
			return "", true
		}
	}
	n := len(htmlTag().FindString(line))
	return "", !inParagraph && n > 0 && isBlank(line[n:])
}

// opensTable takes the last line of a paragraph for headings, if this one rules them off.
func (b *blockParser) opensTable() bool {
	rule := b.rest()
	if skip(rule, 0, "|-: \t") < len(rule) || listMark(rule, true) > 0 || !tableRule().MatchString(rule) {
		return false
	}
	start, end := b.lastLine, b.leafEnd
	if len(cells(b.text[start:end])) != len(cells(rule)) {
		return false
	}
	b.leafEnd = max(b.leafStart, strings.LastIndexAny(b.text[:start], "\r\n"))
	b.closeLeaf()
	b.row(start, end)
	b.leaf = table
	return true
}

func (b *blockParser) row(start, end int) {
	for _, cell := range cells(b.text[start:end]) {
		b.paintInlines(start+cell.start, start+cell.end)
	}
}

type span struct{ start, end int }

// cells cuts a row at the bars that are not escaped.
func cells(row string) (all []span) {
	row = strings.TrimRight(row, whiteSpace)
	start := len(row) - len(strings.TrimPrefix(row, "|"))
	for i := start; i < len(row); i++ {
		if row[i] == '|' && row[i-1] != '\\' {
			all = append(all, span{start, i})
			start = i + 1
		}
	}
	if start < len(row) {
		all = append(all, span{start, len(row)})
	}
	return all
}
