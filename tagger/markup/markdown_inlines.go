package markup

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/internal/lazy"
	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// An inlineParser gives roles to the bytes of one leaf.
type inlineParser struct {
	*document
	leaf       string // the text up to its end
	start      int
	delimiters []delimiter
	brackets   []bracket
	linkEnd    int // of the last link, as links do not nest

	// What spares a second vain search to the end of the leaf.
	lastBackticks map[int]int // where the last run of each length starts
	unclosed      map[string]bool
}

// A delimiter is a run of *, _ or ~, or what is left of one.
type delimiter struct {
	start, end        int32
	lengthMod3        byte
	canOpen, canClose bool
}

type bracket struct {
	at, delimiters int32 // the second counts those before it
	isImage        bool
}

func (p *inlineParser) parse(d *document, start, end int) {
	*p = inlineParser{document: d, leaf: d.text[:end], start: start, delimiters: p.delimiters[:0], brackets: p.brackets[:0]}
	p.paint(start, end, prose)
	for i := start; i < end; {
		i = p.read(i)
	}
	p.matchEmphasis(0)
}

// read reads what starts at i, and returns its end.
func (p *inlineParser) read(i int) int {
	switch p.leaf[i] {
	case '\\':
		if isEscape(p.leaf, i) {
			return i + 2
		}
		if next := chars.ByteAt(p.leaf, i+1); next == '\r' || next == '\n' {
			return p.take(i, skip(p.leaf, i+1, whiteSpace), hardBreak)
		}
	case ' ':
		end := skip(p.leaf, i, " ")
		if next := chars.ByteAt(p.leaf, end); end > i+1 && (next == '\r' || next == '\n') {
			return p.take(i, skip(p.leaf, end, whiteSpace), hardBreak)
		}
		return end
	case '`':
		return p.codeSpan(i)
	case '<':
		return p.angle(i)
	case '*', '_', '~':
		return p.delimiter(i)
	case '!':
		if chars.ByteAt(p.leaf, i+1) == '[' && chars.ByteAt(p.leaf, i+2) != '^' {
			return p.openBracket(i+1, true)
		}
	case '[':
		return p.openBracket(i, false)
	case ']':
		return p.closeBracket(i)
	case 'h', 'w':
		return p.bareLink(i)
	}
	return i + 1
}

func (p *inlineParser) take(start, end int, r role) int {
	p.paint(start, end, r)
	return end
}

func (p *inlineParser) codeSpan(start int) int {
	nextRun := func(i int) (int, int) {
		i = find(p.leaf, i, "`")
		return i, skip(p.leaf, i, "`")
	}
	_, inside := nextRun(start)
	if p.lastBackticks == nil {
		p.lastBackticks = map[int]int{}
		for i, end := nextRun(inside); i < end; i, end = nextRun(end) {
			p.lastBackticks[end-i] = i
		}
	}
	if p.lastBackticks[inside-start] < inside {
		return inside
	}
	i, end := nextRun(inside)
	for end-i != inside-start {
		i, end = nextRun(end)
	}
	p.paint(start, end, spacer)
	p.paint(inside, i, code)
	return end
}

var (
	angledLink = lazy.Regexp("^<(?:[A-Za-z][A-Za-z0-9+.-]{1,31}:[^\x00- <>]*|[\\w.!#$%&'*+/=?^`{|}~-]+@[A-Za-z0-9][A-Za-z0-9.-]*)>")
	htmlTag    = lazy.Regexp(`^(?:</[A-Za-z][A-Za-z0-9-]*\s*|<[A-Za-z][A-Za-z0-9-]*` +
		`(?:\s+[A-Za-z_:][\w.:-]*(?:\s*=\s*(?:[^\s"'=<>` + "`" + `]+|'[^']*'|"[^"]*"))?)*\s*/?)>`)
)

// commentCloser returns what ends the comment, or the like, that text starts with.
func commentCloser(text string) string {
	switch {
	case strings.HasPrefix(text, "<!--"):
		return "-->"
	case strings.HasPrefix(text, "<?"):
		return "?>"
	case strings.HasPrefix(text, "<![CDATA["):
		return "]]>"
	case strings.HasPrefix(text, "<!") && isAlphanumeric(chars.ByteAt(text, 2)):
		return ">"
	}
	return ""
}

// angle reads an autolink or HTML.
func (p *inlineParser) angle(i int) int {
	rest := p.leaf[i:]
	if closer := commentCloser(rest); closer != "" && !p.unclosed[closer] {
		if n := strings.Index(rest[2:], closer); n >= 0 {
			return p.take(i, i+2+n+len(closer), inlineHTML)
		}
		if p.unclosed == nil {
			p.unclosed = map[string]bool{}
		}
		p.unclosed[closer] = true
	}
	if n := len(angledLink().FindString(rest)); n > 0 {
		p.paint(i, i+n, spacer)
		p.paint(i+1, i+n-1, autolink)
		return i + n
	}
	if n := len(htmlTag().FindString(rest)); n > 0 {
		return p.take(i, i+n, inlineHTML)
	}
	return i + 1
}

// bareLink reads a web address, in which * and _ are no emphasis.
func (p *inlineParser) bareLink(i int) int {
	rest := p.leaf[i:]
	isAddress := strings.HasPrefix(rest, "http://") || strings.HasPrefix(rest, "https://") || strings.HasPrefix(rest, "www.")
	if !isAddress || len(p.brackets) > 0 || i > p.start && strings.IndexByte(whiteSpace+"*_~(", p.leaf[i-1]) < 0 {
		return i + 1
	}
	return i + len(strings.TrimRight(rest[:find(rest, 0, whiteSpace+"<[`")], "?!.,:;*_~)'\"\\"))
}

func (p *inlineParser) openBracket(i int, isImage bool) int {
	if n := footnoteLength(p.leaf[i:]); n > 0 && p.labels[labelKey(p.leaf[i+1:i+n-1])] {
		p.paint(i, i+n, spacer)
		p.paint(i+len("[^"), i+n-1, label)
		return i + n
	}
	p.brackets = append(p.brackets, bracket{int32(i), int32(len(p.delimiters)), isImage})
	return i + 1
}

func (p *inlineParser) closeBracket(i int) int {
	if len(p.brackets) == 0 {
		return i + 1
	}
	opener := p.brackets[len(p.brackets)-1]
	p.brackets = p.brackets[:len(p.brackets)-1]
	start := int(opener.at)
	if start < p.linkEnd && !opener.isImage {
		return i + 1
	}
	end, ok := p.linkTail(start, i)
	if !ok {
		return i + 1
	}
	p.matchEmphasis(int(opener.delimiters))
	p.roles[start], p.roles[i] = syntax, syntax
	if opener.isImage {
		p.roles[start-1], p.roles[i] = imageStart, imageEnd
	} else {
		p.linkEnd = end
	}
	return end
}

// linkTail reads what makes a link of the text between two brackets, if anything does.
func (p *inlineParser) linkTail(opener, closer int) (end int, ok bool) {
	if l, ok := parseInlineLink(p.leaf, closer+1); ok {
		p.paint(closer, l.end, syntax)
		p.paintLink(l, 0)
		return l.end, true
	}
	end = closer + 1
	name, hasLabel := parseLabel(p.leaf, end)
	if hasLabel {
		end = name.end + 1
	}
	isOwnLabel := !hasLabel || name.start == name.end
	if isOwnLabel {
		if name, ok = parseLabel(p.leaf, opener); !ok || name.end != closer {
			return 0, false
		}
	}
	if !p.labels[labelKey(p.leaf[name.start:name.end])] {
		return 0, false
	}
	p.paint(closer, end, syntax)
	for i := name.start; i < name.end; i++ {
		if !isOwnLabel {
			p.roles[i] = label
		} else if p.roles[i] == prose {
			p.roles[i] = linkLabel
		}
	}
	return end, true
}

// delimiter notes a run that may open or close emphasis, by what flanks it.
func (p *inlineParser) delimiter(start int) int {
	mark := p.leaf[start : start+1]
	end := skip(p.leaf, start, mark)
	before, after := ' ', ' '
	if start > p.start {
		before, _ = utf8.DecodeLastRuneInString(p.leaf[:start])
	}
	if end < len(p.leaf) {
		after, _ = utf8.DecodeRuneInString(p.leaf[end:])
	}
	left, right := flanks(after, before), flanks(before, after)
	d := delimiter{int32(start), int32(end), byte((end - start) % 3), left, right}
	if mark == "_" {
		d.canOpen, d.canClose = left && (!right || isPunctuation(before)), right && (!left || isPunctuation(after))
	}
	if (d.canOpen || d.canClose) && (mark != "~" || end-start <= 2) {
		p.delimiters = append(p.delimiters, d)
	}
	return end
}

func flanks(inner, outer rune) bool {
	return !unicode.IsSpace(inner) && (!isPunctuation(inner) || unicode.IsSpace(outer) || isPunctuation(outer))
}

func isPunctuation(r rune) bool { return unicode.In(r, unicode.P, unicode.S) }

// matchEmphasis pairs the delimiters from first on, and drops them.
func (p *inlineParser) matchEmphasis(first int) {
	// Below its floor, no opener fits a kind of closer: by mark, length and canOpen.
	var floors [3][3][2]int32
	openers := p.delimiters[first:first]
	for _, closer := range p.delimiters[first:] {
		kinds := &floors[strings.IndexByte("*_~", p.leaf[closer.start])][closer.lengthMod3]
		floor := &kinds[0]
		if closer.canOpen {
			floor = &kinds[1]
		}
		for i := len(openers) - 1; closer.canClose && closer.start < closer.end && i >= 0 && openers[i].end > *floor; i-- {
			opener := &openers[i]
			if !p.pairs(*opener, closer) {
				continue
			}
			n := min(opener.end-opener.start, closer.end-closer.start)
			opener.end -= n
			p.paint(int(opener.end), int(opener.end+n), syntax)
			p.paint(int(closer.start), int(closer.start+n), syntax)
			closer.start += n
			openers = openers[:i+1]
			if opener.start == opener.end {
				openers = openers[:i]
			}
		}
		if closer.start < closer.end && closer.canClose {
			*floor = closer.start
		}
		if closer.start < closer.end && closer.canOpen {
			openers = append(openers, closer)
		}
	}
	p.delimiters = p.delimiters[:first]
}

func (p *inlineParser) pairs(opener, closer delimiter) bool {
	switch mark := p.leaf[closer.start]; {
	case p.leaf[opener.start] != mark:
		return false
	case mark == '~':
		return opener.lengthMod3 == closer.lengthMod3
	}
	// CommonMark's "rule of 3", for runs that could do both.
	return !opener.canClose && !closer.canOpen || opener.lengthMod3+closer.lengthMod3 != 3
}
