package markup

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/chaintag/chaintag/internal/lazy"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// A tag is a start or end tag. The tokenizer does not say where attributes are,
// and drops those that are repeated.
type tag struct {
	source, name string
	atom         atom.Atom
	attributes   []attribute
}

type attribute struct {
	name       string // "" for a word that has no value, and is not one of HTML's
	start, end int    // of the value or the word, in the tag
}

func parseTag(source string) tag {
	start := skip(source, 0, "</")
	i := find(source, start, whiteSpace+"/>")
	t := tag{source: source, name: strings.ToLower(source[start:i])}
	t.atom = atom.Lookup([]byte(t.name))
	for i = skip(source, i, whiteSpace+"/"); i < len(source)-1; i = skip(source, i, whiteSpace+"/") {
		a := attribute{start: i, end: find(source, i+1, whiteSpace+"/=>")}
		a.name = strings.ToLower(source[a.start:a.end])
		i = skip(source, a.end, whiteSpace)
		switch {
		case chars.ByteAt(source, i) == '=':
			a.start, a.end, i = attributeValue(source, skip(source, i+1, whiteSpace))
		case atom.Lookup([]byte(a.name)) != 0:
			a.start = a.end
		default:
			a.name = ""
		}
		t.attributes = append(t.attributes, a)
	}
	return t
}

func attributeValue(source string, i int) (start, end, next int) {
	if c := chars.ByteAt(source, i); c == '"' || c == '\'' {
		end = find(source, i+1, string(c))
		return i + 1, end, min(end+1, len(source))
	}
	end = find(source, i, whiteSpace+">")
	return i, end, end
}

func (t tag) index(name string) int {
	return slices.IndexFunc(t.attributes, func(a attribute) bool { return a.name == name })
}

// value returns an attribute in small letters, or "".
func (t tag) value(name string) string {
	if i := t.index(name); i >= 0 {
		return strings.ToLower(t.source[t.attributes[i].start:t.attributes[i].end])
	}
	return ""
}

func (t tag) hides() bool {
	if t.index("hidden") >= 0 && t.value("hidden") != "until-found" {
		return true
	}
	for rule := range strings.SplitSeq(strings.Join(strings.Fields(t.value("style")), ""), ";") {
		if strings.HasPrefix(rule, "display:none") || strings.HasPrefix(rule, "visibility:hidden") {
			return true
		}
	}
	return false
}

// isProse reports whether a tag is text that was not escaped, as <ann@example.org> is.
func (t tag) isProse() bool {
	if strings.ContainsAny(t.name, "@.") || t.name == "http:" || t.name == "https:" {
		return true
	}
	return t.atom == 0 && len(t.attributes) > 0 && !strings.ContainsAny(t.source, "=:-")
}

// tag gives the runs of a tag.
func (p *page) tag(t tag) {
	if t.isProse() {
		t.attributes = []attribute{{start: skip(t.source, 0, "</"), end: len(t.source) - len(">")}}
	}
	key := cmp.Or(t.value("name"), t.value("property"), t.value("itemprop"), t.value("http-equiv"), t.value("id"))
	done := 0
	for _, a := range t.attributes {
		if name, isData := t.dataName(a.name, key); isData && a.start < a.end && !isPresentation(a.name, t.source[a.start:a.end]) {
			p.syntax(t.source[done:a.start])
			p.hide(t.source[a.start:a.end], name, attributeReferences)
			done = a.end
		}
	}
	// A bare inline tag does not cut hidden text in two.
	p.emit(tagger.Run{Source: t.source[done:], Hidden: done == 0 && p.open.current().hidden && t.gap(false) == noGap})
}

// dataName reports whether an attribute may hold personal data, and returns the
// name that is evidence of what. The key is what the tag calls its own value.
func (t tag) dataName(attribute, key string) (name string, isData bool) {
	isControl := element{atom: t.atom}.is(atom.Meta, atom.Input, atom.Select, atom.Textarea, atom.Button, atom.Param)
	switch attribute {
	case "content", "value":
		if !isControl {
			return attribute, true
		}
		switch key {
		case "viewport", "robots", "theme-color", "color-scheme", "referrer", "content-type", "content-language", "x-ua-compatible":
			return "", t.atom != atom.Meta
		}
		return cmp.Or(key, attribute), true
	case "name": // these name a place in the page, not a person
		return "", !isControl
	case "id", "for":
		return "", true
	case "charset", "accept-charset", "type", "rel", "lang", "xml:lang", "hreflang", "dir", "xmlns", "http-equiv",
		"property", "itemprop", "itemtype", "role", "method", "enctype", "autocomplete", "target", "media", "sizes", "as",
		"integrity", "crossorigin", "referrerpolicy", "sandbox", "loading", "hidden", "tabindex", "maxlength", "size",
		"width", "height", "rows", "cols", "colspan", "rowspan", "scope", "align", "valign", "border", "cellpadding",
		"cellspacing", "color", "bgcolor", "face", "coords", "shape",
		"version", "viewbox", "d", "points", "transform", "fill", "stroke", "stroke-width", "font-family", "font-size",
		"x", "y", "x1", "y1", "x2", "y2", "dx", "dy", "cx", "cy", "r", "rx", "ry":
		return "", false
	}
	return attribute, !strings.HasPrefix(attribute, "xmlns:")
}

var (
	localAsset  = lazy.Regexp(`^[a-z0-9_./-]+\.(?:css|js|ico)$`)
	styleOfData = lazy.Regexp(`(?i)url\(|content\s*:|--|/\*|@|^[^:]*$`)
)

// isPresentation reports whether a value only says how the page looks, so that
// the font Georgia and the file main.css are not taken for names.
func isPresentation(attribute, value string) bool {
	switch attribute {
	case "style":
		return !styleOfData().MatchString(value)
	case "href", "src":
		return !strings.HasPrefix(value, "//") && localAsset().MatchString(value)
	}
	return false
}
