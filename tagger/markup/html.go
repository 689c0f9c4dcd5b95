package markup

import (
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/chaintag/chaintag/tagger"
)

// HTML is the [tagger.Markup] of a page or a fragment, well formed or not. It
// holds one tag or one stretch of text in memory at a time. It reads no style
// sheet, but leaves out an element that its own attributes hide.
func HTML(r io.Reader) iter.Seq2[tagger.Run, error] {
	return func(yield func(tagger.Run, error) bool) { newPage(yield).html(r) }
}

// html uses the tokenizer, as the parser's tree does not say where its text was.
func (p *page) html(r io.Reader) {
	z := html.NewTokenizer(r)
	for !p.stopped {
		kind := z.Next()
		source := string(z.Raw())
		switch kind {
		case html.TextToken:
			p.text(source)
		case html.StartTagToken, html.SelfClosingTagToken:
			p.startTag(z, kind == html.SelfClosingTagToken)
			p.hide(source)
		case html.EndTagToken:
			name, _ := z.TagName()
			p.endTag(string(name))
			p.hide(source)
		case html.ErrorToken:
			p.hide(source + string(z.Buffered()))
			if !errors.Is(z.Err(), io.EOF) {
				p.fail(z.Err())
			}
			return
		default:
			p.hide(source)
		}
	}
}

func (p *page) startTag(z *html.Tokenizer, selfClosing bool) {
	name, hasAttributes := z.TagName()
	a := atom.Lookup(name)
	p.open.closeImplied(a)
	hides := isUnseen(a) || hasAttributes && hasHidingAttribute(z)
	if a == atom.Br && p.gap == newLine && !p.open.hidden() {
		p.separate(newBlock)
	} else if !p.open.hidden() {
		p.separate(gapAround(a))
	}
	if selfClosing {
		z.NextIsNotRawText() // as in XHTML; else <script/> would swallow the page
	} else if !isVoid(a) {
		p.open.push(element{string(name), a, hides})
	}
}

func (p *page) endTag(name string) {
	p.open.close(name)
	if !p.open.hidden() {
		p.separate(gapAround(atom.Lookup([]byte(name))))
	}
}

func hasHidingAttribute(z *html.Tokenizer) bool {
	for more := true; more; {
		var key, value []byte
		key, value, more = z.TagAttr()
		switch string(key) {
		case "hidden":
			return true
		case "style":
			if strings.Contains(strings.ToLower(strings.ReplaceAll(string(value), " ", "")), "display:none") {
				return true
			}
		}
	}
	return false
}

type element struct {
	name  string
	atom  atom.Atom // 0 for a name that HTML does not have
	hides bool      // it, or one around it
}

// elements are those that are open, the outermost first.
type elements []element

// maxDepth is where browsers stop nesting too. It bounds the search for a start tag.
const maxDepth = 512

func (open elements) hidden() bool { return len(open) > 0 && open[len(open)-1].hides }

func (open *elements) push(e element) {
	// Even at the limit, a script must not be taken for text.
	if len(*open) < maxDepth || e.hides && !open.hidden() {
		e.hides = e.hides || open.hidden()
		*open = append(*open, e)
	}
}

// close closes an element, with all that was left open in it.
func (open *elements) close(name string) {
	for i, e := range slices.Backward(*open) {
		if e.name == name {
			*open = (*open)[:i]
			return
		}
	}
}

// closeImplied closes what needs no end tag before the start of a.
func (open *elements) closeImplied(a atom.Atom) {
	if gapAround(a) != newBlock {
		return
	}
	for i, e := range slices.Backward(*open) {
		if endsBefore(e.atom, a) {
			*open = (*open)[:i]
		} else if gapAround(e.atom) == newBlock || e.atom == atom.Svg || e.atom == atom.Template {
			return
		}
	}
}

// endsBefore reports whether an open element ends where a block starts.
func endsBefore(open, block atom.Atom) bool {
	switch open {
	case atom.P:
		return true
	case atom.Li, atom.Tr, atom.Option:
		return block == open
	case atom.Dt, atom.Dd:
		return block == atom.Dt || block == atom.Dd
	case atom.Td, atom.Th:
		return block == atom.Td || block == atom.Th || block == atom.Tr
	}
	return false
}

// isUnseen reports whether an element's content is code, or is not shown.
func isUnseen(a atom.Atom) bool {
	switch a {
	case atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Noembed, atom.Noframes, atom.Iframe,
		atom.Svg, atom.Math, atom.Canvas, atom.Audio, atom.Video, atom.Datalist, atom.Rt, atom.Rp,
		atom.Code, atom.Pre, atom.Kbd, atom.Samp, atom.Xmp:
		return true
	}
	return false
}

func isVoid(a atom.Atom) bool {
	switch a {
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Input,
		atom.Link, atom.Meta, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return true
	}
	return false
}

// gapAround returns what parts an element from the text before and after it.
func gapAround(a atom.Atom) gap {
	switch a {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Button, atom.Caption, atom.Center,
		atom.Dd, atom.Details, atom.Dialog, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure,
		atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hgroup, atom.Hr,
		atom.Legend, atom.Li, atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.Option, atom.P, atom.Pre, atom.Section,
		atom.Summary, atom.Table, atom.Td, atom.Textarea, atom.Th, atom.Title, atom.Tr, atom.Ul, atom.Xmp:
		return newBlock
	case atom.Br:
		return newLine
	case atom.Code, atom.Kbd, atom.Samp, atom.Img, atom.Input, atom.Svg, atom.Math, atom.Iframe:
		return space
	}
	return noGap
}
