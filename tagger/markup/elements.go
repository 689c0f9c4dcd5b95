package markup

import (
	"slices"

	"golang.org/x/net/html/atom"
)

type element struct {
	name    string
	atom    atom.Atom // 0 for a name that HTML does not have
	hides   bool
	isApart bool // a superscript that is no part of a word

	// These hold for the elements within it too.
	hidden, preformatted bool
	foreign              bool // SVG or MathML
}

// elements are those that are open, the outermost first. They open and close as
// in the HTML standard's "tree construction", but none is moved or opened again.
type elements []element

// maxDepth is where browsers stop nesting too. It bounds the search for a start tag.
const maxDepth = 512

func (open elements) current() element {
	if len(open) == 0 {
		return element{}
	}
	return open[len(open)-1]
}

func (open *elements) push(e element) {
	// Even at the limit, a script must not be taken for text.
	if len(*open) < maxDepth || e.hides && !open.current().hidden {
		*open = append(*open, e)
		open.inherit(len(*open) - 1)
	}
}

// inherit sets what the elements from i on take from those around them.
func (open elements) inherit(i int) {
	for ; i < len(open); i++ {
		e, parent := &open[i], open[:i].current()
		e.hidden = parent.hidden || e.hides
		e.foreign = (parent.foreign || e.is(atom.Svg, atom.Math)) && e.name != "foreignobject"
		e.preformatted = parent.preformatted || e.is(atom.Pre, atom.Textarea, atom.Listing, atom.Xmp, atom.Plaintext)
	}
}

func (e element) is(atoms ...atom.Atom) bool { return slices.Contains(atoms, e.atom) }

// innermost returns the place of the last element that is one of some, or −1.
func (open elements) innermost(atoms ...atom.Atom) int {
	return open.search(func(e element) bool { return e.is(atoms...) }, endsNothing)
}

// search returns the place of the last element that is wanted, or −1 if a barrier comes first.
func (open elements) search(isWanted, isBarrier func(element) bool) int {
	for i, e := range slices.Backward(open) {
		if isWanted(e) {
			return i
		}
		if isBarrier(e) {
			break
		}
	}
	return -1
}

// closeWithin closes the last element that is one of some, with all that was
// left open in it, unless a barrier comes first.
func (open *elements) closeWithin(isBarrier func(element) bool, atoms ...atom.Atom) {
	if i := open.search(func(e element) bool { return e.is(atoms...) }, isBarrier); i >= 0 {
		*open = (*open)[:i]
	}
}

// closeWhile closes the current element for as long as it passes a test.
func (open *elements) closeWhile(test func(element) bool) {
	for len(*open) > 0 && test(open.current()) {
		*open = (*open)[:len(*open)-1]
	}
}

// close follows an end tag.
func (open *elements) close(name string, a atom.Atom) {
	switch e := (element{atom: a}); {
	case e.is(headings...):
		open.closeWithin(endsScope, headings...)
	case a == atom.P:
		open.closeWithin(endsButtonScope, a)
	case a == atom.Li:
		open.closeWithin(func(e element) bool { return endsScope(e) || e.is(atom.Ul, atom.Ol) }, a)
	case a == atom.Table || isTablePart(a):
		open.closeWithin(func(e element) bool { return e.is(atom.Table, atom.Template) }, a)
	case e.is(atom.Template, atom.Noscript, atom.Svg):
		open.closeWithin(endsNothing, a)
	case isSpecial(e):
		open.closeWithin(endsScope, a)
	default:
		open.closeInline(name, isFormatting(e))
	}
}

// closeInline closes an inline element. Only one that formats can end within a
// block that it opened, which stays open.
func (open *elements) closeInline(name string, formats bool) {
	isBarrier := isSpecial
	if formats {
		isBarrier = endsScope
	}
	if i := open.search(func(e element) bool { return e.name == name }, isBarrier); i >= 0 {
		blocks := slices.DeleteFunc((*open)[i:], func(e element) bool { return !isSpecial(e) })
		*open = (*open)[:i+len(blocks)]
		open.inherit(i)
	}
}

// closeImplied closes what needs no end tag before the start of a.
func (open *elements) closeImplied(a atom.Atom) {
	if isBlock(a) {
		open.closeWhile(func(e element) bool { return e.foreign })
	}
	switch a {
	case atom.Td, atom.Th:
		open.closeAbove(atom.Table, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr)
	case atom.Tr:
		open.closeAbove(atom.Table, atom.Thead, atom.Tbody, atom.Tfoot)
	case atom.Thead, atom.Tbody, atom.Tfoot, atom.Caption, atom.Colgroup, atom.Col:
		open.closeAbove(atom.Table)
	case atom.Table:
		open.closeWithin(endsScope, a)
	case atom.Li:
		open.closeWithin(endsItem, a)
	case atom.Dt, atom.Dd:
		open.closeWithin(endsItem, atom.Dt, atom.Dd)
	case atom.Option:
		open.closeWithin(isSpecial, a)
	case atom.Optgroup:
		open.closeWithin(isSpecial, atom.Option)
		open.closeWithin(isSpecial, a)
	case atom.Rb, atom.Rt, atom.Rp:
		open.closeWhile(func(e element) bool { return e.is(atom.Rb, atom.Rt, atom.Rp) })
	case atom.Button:
		open.closeWithin(endsScope, a)
	case atom.Input, atom.Select:
		open.closeWithin(endsScope, atom.Select)
	case atom.A, atom.Nobr:
		open.closeInline(a.String(), true)
	}
	if isBlock(a) {
		open.closeWithin(endsButtonScope, atom.P)
	}
	if slices.Contains(headings, a) && open.current().is(headings...) {
		*open = (*open)[:len(*open)-1]
	}
}

// closeAbove closes all that is open in the nearest of some parts of a table.
// A fragment may be rows with no table, so there the last row or cell is closed.
func (open *elements) closeAbove(parts ...atom.Atom) {
	if i := open.innermost(append(parts, atom.Template)...); i >= 0 {
		*open = (*open)[:i+1]
	} else if i := slices.IndexFunc(*open, func(e element) bool { return isTablePart(e.atom) }); i >= 0 {
		*open = (*open)[:i]
	}
}

var headings = []atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}

// isBlock reports whether an element cannot be in a paragraph.
func isBlock(a atom.Atom) bool {
	switch a {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Center, atom.Dd, atom.Details, atom.Dialog,
		atom.Dir, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hgroup, atom.Hr, atom.Li, atom.Listing,
		atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.P, atom.Plaintext, atom.Pre, atom.Search, atom.Section,
		atom.Summary, atom.Table, atom.Ul, atom.Xmp:
		return true
	}
	return false
}

func isTablePart(a atom.Atom) bool {
	return element{atom: a}.is(atom.Caption, atom.Colgroup, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Td, atom.Th)
}

func isFormatting(e element) bool {
	return e.is(atom.A, atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small,
		atom.Strike, atom.Strong, atom.Tt, atom.U)
}

// The barriers are the standard's "special" elements and its scopes.

func isSpecial(e element) bool {
	return isBlock(e.atom) || isTablePart(e.atom) || endsButtonScope(e) || e.atom == atom.Select
}

func endsScope(e element) bool {
	return e.is(atom.Table, atom.Td, atom.Th, atom.Caption, atom.Template, atom.Object, atom.Marquee, atom.Applet, atom.Foreignobject)
}

func endsButtonScope(e element) bool { return endsScope(e) || e.atom == atom.Button }
func endsItem(e element) bool        { return isSpecial(e) && !e.is(atom.Address, atom.Div, atom.P) }
func endsNothing(element) bool       { return false }
