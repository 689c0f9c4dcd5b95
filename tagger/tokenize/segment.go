package tokenize

// A segment is the unit that gets a label: a run of letters, a number, a
// punctuation mark, a link or an emoji. No token boundary falls within one.
type segment struct {
	start, end int
	kind       kind
	gap        gap  // before it
	decomposed bool // it has a combining accent

	role       role
	contracted bool // it ends a token of several words
	fixed      bool // no model may change its role
}

// A paragraph is the segments between two blank lines. The same type holds a
// block: the part of a paragraph between two hard breaks.
type paragraph struct {
	text     string // the whole input
	segments []segment
}

// slice returns the segments from start to end.
func (p *paragraph) slice(start, end int) *paragraph {
	return &paragraph{p.text, p.segments[start:end]}
}

// textOf returns the text of segment i, or "" if there is none.
func (p *paragraph) textOf(i int) string {
	if uint(i) >= uint(len(p.segments)) {
		return ""
	}
	return p.text[p.segments[i].start:p.segments[i].end]
}

// kind returns the kind of segment i, or edge if there is none.
func (p *paragraph) kind(i int) kind {
	if uint(i) >= uint(len(p.segments)) {
		return edge
	}
	return p.segments[i].kind
}

// attached reports whether segment i touches the one before.
func (p *paragraph) attached(i int) bool {
	return uint(i) < uint(len(p.segments)) && p.segments[i].gap == noGap
}

// spaced reports whether plain white space comes before segment i.
func (p *paragraph) spaced(i int) bool { return i < len(p.segments) && p.segments[i].gap == space }

// A role says what boundary, if any, comes before a segment.
type role uint8

const (
	continues role = iota // the token before
	startsToken
	startsSentence
	roles // how many there are
)

// A gap is the white space between two segments.
type gap uint8

const (
	noGap     gap = iota
	space         // or the end of a wrapped line
	lineEnd       // until resolveLineEnds makes it a space or a hardBreak
	hardBreak     // no sentence crosses it
	gaps          // how many there are
)

// A kind is a class of segments. Stored models depend on the numbers.
type kind uint8

const (
	lower    kind = iota // word
	title                // Word, McWord, W
	upper                // WORD
	caseless             // a word in a script that has spaces but no capitals
	number
	unspaced // a character of a script without spaces
	link     // a URL, an e-mail address, a handle or a hashtag
	emoji    // or emoticon
	period
	ellipsis
	strongStop // ? ! 。 and their like, which never mark an abbreviation
	comma
	colon // or semicolon
	hyphen
	dash
	apostrophe
	quote
	opener
	closer
	symbol
	edge // beyond the paragraph
	kinds
)

func (k kind) isCased() bool        { return k <= upper }
func (k kind) isLetters() bool      { return k <= caseless }
func (k kind) isAlphanumeric() bool { return k <= number }
func (k kind) isCapitalised() bool  { return k == title || k == upper }
func (k kind) isWordLike() bool     { return k <= link }
func (k kind) isPunctuation() bool  { return period <= k && k <= symbol }
func (k kind) isStop() bool         { return period <= k && k <= strongStop }
func (k kind) mayOpen() bool        { return k == apostrophe || k == quote || k == opener }
func (k kind) mayClose() bool       { return k == apostrophe || k == quote || k == closer }

// mayStart reports whether the rules let a sentence start with a segment of this
// kind, after any opening quotes and brackets.
func (k kind) mayStart() bool { return k.isWordLike() || k == symbol || k == dash || k == hyphen }

// mayEnd reports whether the rules let a sentence end with a segment of this kind.
func (k kind) mayEnd() bool { return k.isStop() || k.mayClose() || k == emoji }
