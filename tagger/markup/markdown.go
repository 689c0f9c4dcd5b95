package markup

import (
	"fmt"
	"io"
	"iter"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
)

// Markdown is the [tagger.Markup] of CommonMark, with the HTML in it. The cells
// of a table are blocks, and front matter is left out. It reads the document
// whole, since a link may be defined anywhere, and refuses more than 64 MiB.
func Markdown(r io.Reader) iter.Seq2[tagger.Run, error] {
	return func(yield func(tagger.Run, error) bool) {
		p := newPage(yield)
		source, err := io.ReadAll(io.LimitReader(r, textio.MaxFile+1))
		if len(source) > textio.MaxFile {
			err = fmt.Errorf("the Markdown is longer than %d MiB; split it, or read it as plain text", textio.MaxFile>>20)
		}
		if err != nil {
			p.fail(err)
			return
		}
		m := markdown{page: p, source: string(source)}
		preamble := preambleLength(m.source)
		p.hide(m.source[:preamble])
		m.source = m.source[preamble:]
		_ = ast.Walk(commonMark().Parse(text.NewReader(source[preamble:])), m.visit) // visit returns no error
		m.take(len(m.source), len(m.source))
	}
}

// commonMark has none of goldmark's extensions, whose package would add a
// millisecond to the start of every program that imports this one.
var commonMark = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)
})

// preambleLength measures a byte-order mark and front matter in YAML or TOML.
func preambleLength(source string) int {
	body := strings.TrimPrefix(source, "\ufeff")
	mark := len(source) - len(body)
	n, fence := mark, ""
	for line := range strings.Lines(body) {
		n += len(line)
		line = strings.TrimRight(line, whiteSpace)
		switch {
		case fence == "" && (line == "---" || line == "+++"):
			fence = line
		case fence == "":
			return mark
		case line == fence:
			return n
		case line != "" && !strings.ContainsAny(line, ":=") && !strings.ContainsAny(line[:1], " \t#-[]"):
			return mark // prose between two rules
		}
	}
	return mark
}

// A markdown shows the nodes of a document in the order of its source.
type markdown struct {
	*page
	source  string
	done    int // bytes of it
	inTable bool
}

// take hides what lies before a range of the source, and returns the range.
func (m *markdown) take(start, end int) string {
	start = max(start, m.done)
	end = max(end, start)
	m.hide(m.source[m.done:start])
	m.done = end
	return m.source[start:end]
}

func (m *markdown) visit(node ast.Node, entering bool) (ast.WalkStatus, error) {
	if m.stopped {
		return ast.WalkStop, nil
	}
	if node.Type() == ast.TypeBlock {
		m.separate(newBlock)
		m.inTable = m.isTable(node)
		if node.Kind() != ast.KindHTMLBlock {
			m.open = m.open[:0] // prose such as "the <code> element" must not hide the rest
		}
	}
	if !entering {
		return ast.WalkContinue, nil
	}
	switch node := node.(type) {
	case *ast.Text:
		m.inline(node)
	case *ast.RawHTML:
		m.rawHTML(node.Segments.At(0), node.Segments.At(node.Segments.Len()-1))
	case *ast.HTMLBlock:
		last := node.Lines().At(node.Lines().Len() - 1)
		if node.HasClosure() {
			last = node.ClosureLine
		}
		m.rawHTML(node.Lines().At(0), last)
	case *ast.AutoLink:
		m.separate(space)
		if node.AutoLinkType == ast.AutoLinkEmail {
			start := node.Pos() + len("<")
			m.text(m.take(start, start+max(0, strings.IndexByte(m.source[start:], '>'))))
		}
	case *ast.CodeSpan, *ast.Image:
		m.separate(space)
		return ast.WalkSkipChildren, nil
	}
	return ast.WalkContinue, nil
}

func (m *markdown) rawHTML(first, last text.Segment) {
	m.html(strings.NewReader(m.take(first.Start, last.Stop)))
}

// isTable reports whether a block has a second line such as "|---|--:|".
func (m *markdown) isTable(block ast.Node) bool {
	if block.Lines().Len() < 2 {
		return false
	}
	second := block.Lines().At(1)
	return isTableRule(m.source[second.Start:second.Stop])
}

func isTableRule(line string) bool {
	return strings.Trim(line, "|-:"+whiteSpace) == "" && strings.Contains(line, "|") && strings.Contains(line, "-")
}

// inline shows a stretch of text, with its escapes undone.
func (m *markdown) inline(node *ast.Text) {
	rest := m.take(node.Segment.Start, node.Segment.Stop)
	if m.inTable && strings.Trim(rest, "|-:"+whiteSpace) == "" && strings.ContainsAny(rest, "|-") {
		m.separate(newBlock)
		m.hide(rest)
		return
	}
	for i := strings.IndexAny(rest, `\|~`); i >= 0; i = strings.IndexAny(rest, `\|~`) {
		m.text(rest[:i])
		n := m.punctuation(rest[i:])
		rest = rest[i+n:]
	}
	m.text(rest)
	switch {
	case node.HardLineBreak():
		m.separate(newLine)
	case node.SoftLineBreak() && m.inTable:
		m.separate(newBlock)
	case node.SoftLineBreak():
		m.lineEnd()
	}
}

// lineEnd shows the end of a wrapped line as a space.
func (m *markdown) lineEnd() {
	rest := m.source[m.done:]
	n := len(rest) - len(strings.TrimLeft(rest, " \t\r"))
	if strings.HasPrefix(rest[n:], "\n") {
		m.text(m.take(m.done, m.done+n+1))
	}
	m.separate(space)
}

// punctuation deals with the escape, bar or tilde that source starts with, and returns its length.
func (m *markdown) punctuation(source string) int {
	switch {
	case source[0] == '\\' && len(source) > 1 && util.IsPunct(source[1]):
		m.show(source[:2], source[1:2])
		return 2
	case strings.HasPrefix(source, "~~"):
		m.hide(source[:2])
		return 2
	case source[0] == '|' && m.inTable:
		m.separate(newBlock)
		m.hide(source[:1])
	default:
		m.show(source[:1], source[:1])
	}
	return 1
}
