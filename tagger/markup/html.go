package markup

import (
	"errors"
	"io"
	"iter"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// HTML is the [tagger.Markup] of a page or a fragment in UTF-8, well formed or
// not; see [DecodeHTML] for files. It holds one tag or one stretch of text in
// memory at a time. It reads no style sheet, but knows an element that its own
// attributes hide.
func HTML(r io.Reader) iter.Seq2[tagger.Run, error] {
	return func(yield func(tagger.Run, error) bool) { newPage(yield).html(r) }
}

// html uses the tokenizer, as the parser's tree does not say where its text was.
func (p *page) html(r io.Reader) {
	z := html.NewTokenizer(r)
	for !p.stopped {
		z.AllowCDATA(p.open.current().foreign)
		kind := z.Next()
		source := string(z.Raw())
		switch kind {
		case html.TextToken:
			p.content(source)
		case html.StartTagToken, html.SelfClosingTagToken:
			t := parseTag(source)
			p.startTag(t, kind == html.SelfClosingTagToken)
			// Else <script/>, as XHTML has it, would swallow the page.
			if kind == html.SelfClosingTagToken || t.atom == atom.Noscript || t.atom == atom.Title && p.open.current().foreign {
				z.NextIsNotRawText()
			}
		case html.EndTagToken:
			p.endTag(parseTag(source))
		case html.CommentToken:
			p.comment(source)
		case html.DoctypeToken:
			p.syntax(source)
		case html.ErrorToken:
			p.hide(source+string(z.Buffered()), "", references) // a tag that was cut short
			if !errors.Is(z.Err(), io.EOF) {
				p.fail(z.Err())
			}
			return
		}
	}
}

func (p *page) content(source string) {
	e := p.open.current()
	switch data, isCDATA := strings.CutPrefix(source, "<![CDATA["); {
	case isCDATA && e.foreign:
		text := strings.TrimSuffix(data, "]]>")
		p.syntax(source[:len(source)-len(data)])
		p.text(text, verbatim)
		p.syntax(data[len(text):])
	case e.atom == atom.Script:
		p.script(source)
	case e.atom == atom.Xmp, e.atom == atom.Plaintext:
		p.text(source, verbatim)
	default:
		p.text(source, references)
	}
}

// script asks for quotation marks around the stand-in of a number that is a value of JSON.
func (p *page) script(source string) {
	done, inString, outer := 0, false, p.brackets
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\':
			i++
		case c == '"' || c == '\n':
			inString = c == '"' && !inString
		case !inString && (c == ':' || c == ',' || c == '['):
			start := skip(source, i+1, whiteSpace)
			end := skip(source, start, "0123456789-+.eE")
			if next := chars.ByteAt(source, skip(source, end, whiteSpace)); isDigit(chars.ByteAt(source, end-1)) && (next == ',' || next == ']' || next == '}') {
				p.text(source[done:start], references)
				p.brackets = quotedBrackets
				p.show(source[start:end], source[start:end]+" ") // longer than its source, so it is replaced whole
				p.brackets, done = outer, end
			}
		}
	}
	p.text(source[done:], references)
}

func (p *page) comment(source string) {
	if strings.HasPrefix(source, "<?xml ") {
		p.syntax(source)
		return
	}
	start := skip(source, 0, "<!?-/")
	end := max(start, len(strings.TrimRight(source, "!?->")))
	p.syntax(source[:start])
	p.hide(source[start:end], "", references)
	p.syntax(source[end:])
}

func (p *page) startTag(t tag, selfClosing bool) {
	p.open.closeImplied(t.atom)
	g := t.gap(p.open.current().foreign)
	if t.atom == atom.Br && p.gap == newLine {
		g = newBlock
	}
	p.separate(g)
	p.tag(t)
	// A page that is hidden as a whole waits for a script to show it.
	isRoot := t.atom == atom.Html || t.atom == atom.Head || t.atom == atom.Body
	if !isRoot && !selfClosing && !isVoid(t.atom) {
		p.open.push(element{name: t.name, atom: t.atom, hides: t.hides() || isUnseen(t.name, p.open.current().foreign)})
		p.inSuperscript = p.inSuperscript || t.atom == atom.Sup
	}
}

func (p *page) endTag(t tag) {
	g := t.gap(p.open.current().foreign)
	if t.atom == atom.Sup {
		p.inSuperscript = false
		p.endsWord = p.endsWord || p.open.current().isApart
	}
	p.open.close(t.name, t.atom)
	p.separate(g)
	p.tag(t)
}

// isUnseen reports whether an element's content is code, or is not shown.
func isUnseen(name string, inSVG bool) bool {
	switch name {
	case "script", "style", "template", "noscript", "noembed", "noframes", "iframe", "math", "canvas",
		"audio", "video", "datalist", "rt", "rp", "code", "kbd", "samp":
		return true
	case "title", "desc", "metadata":
		return inSVG
	}
	return false
}

func isVoid(a atom.Atom) bool {
	switch a {
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Frame, atom.Hr, atom.Img, atom.Input,
		atom.Link, atom.Meta, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return true
	}
	return false
}

// gap returns what parts an element from the text before and after it.
func (t tag) gap(inSVG bool) gap {
	switch t.name {
	case "body", "button", "caption", "legend", "option", "td", "text", "textarea", "th", "tr", "foreignobject":
		return newBlock
	case "title":
		if !inSVG {
			return newBlock
		}
	case "br":
		return newLine
	case "code", "kbd", "samp", "img", "input", "svg", "math", "iframe":
		return space
	case "tspan": // a line of SVG text, if it is placed
		if t.value("x")+t.value("y")+t.value("dy") != "" {
			return space
		}
	}
	if isBlock(t.atom) {
		return newBlock
	}
	return noGap
}
