package corpus

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Scheme is a way of writing spans as one label for each word.
type Scheme int

// The schemes, with the labels that each gives to a span of two words followed
// at once by a span of one word of the same type.
const (
	None  Scheme = iota // labels are not spans, as with parts of speech
	IO                  // I I I: such neighbours merge
	IOB1                // I I B
	IOB2                // B I B
	BIOES               // B E S
	BILOU               // B L U
	BMES                // B E S, with M where BIOES has I
	IOE1                // I E I
	IOE2                // I E E
)

var schemeNames = []string{"none", "IO", "IOB1", "IOB2", "BIOES", "BILOU", "BMES", "IOE1", "IOE2"}

func (s Scheme) String() string { return nameOf(s, schemeNames) }

// MarshalText returns the scheme's name.
func (s Scheme) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a scheme's name in either case, or BIO, IOBES, BILUO,
// BMEOS or IOE.
func (s *Scheme) UnmarshalText(name []byte) error {
	aliases := map[string]Scheme{"BIO": IOB2, "IOBES": BIOES, "BILUO": BILOU, "BMEOS": BMES, "IOE": IOE2}
	if alias, ok := aliases[strings.ToUpper(string(name))]; ok {
		*s = alias
		return nil
	}
	return parseName(s, string(name), "scheme", schemeNames)
}

// A Span is a run of words of one type, from Start up to but not including End.
type Span struct {
	Type       string
	Start, End int
}

// Continues reports whether a span that holds a word labelled prev takes in
// the next word too, by the lenient rule of [AppendSpans].
func Continues(prev, next string) bool {
	p, before := SplitLabel(prev)
	n, after := SplitLabel(next)
	return (p == 'B' || p == 'I') && (n == 'I' || n == 'E' || n == 'L') && before == after
}

// AppendSpans appends the spans that labels of any scheme mark. It is lenient,
// as conlleval is: a label that cannot continue a span starts one. Labels that
// belong to no scheme count as O.
func AppendSpans(dst []Span, labels []string) []Span {
	for t, label := range labels {
		switch prefix, typ := SplitLabel(label); {
		case prefix == 0 || prefix == 'O':
		case t > 0 && Continues(labels[t-1], label):
			dst[len(dst)-1].End++
		default:
			dst = append(dst, Span{typ, t, t + 1})
		}
	}
	return dst
}

// AppendStrictSpans is like [AppendSpans] but leaves out the spans that the
// scheme would have labelled otherwise.
func (s Scheme) AppendStrictSpans(dst []Span, labels []string) []Span {
	spans := AppendSpans(nil, labels)
	for i, span := range spans {
		t := span.Start
		for t < span.End && parseLabel(labels[t]).letter == s.letter(spans, i, t) {
			t++
		}
		if t == span.End {
			dst = append(dst, span)
		}
	}
	return dst
}

// Encode returns labels for n words. The spans must be in order, lie within
// the words and not overlap. None writes them as IOB2 does.
func (s Scheme) Encode(spans []Span, n int) []string {
	labels := slices.Repeat([]string{"O"}, n)
	for i, span := range spans {
		for t := span.Start; t < span.End; t++ {
			labels[t] = Spelling{}.join(s.letter(spans, i, t), span.Type)
		}
	}
	return labels
}

// Convert returns labels of any scheme rewritten in this one, each in the
// [Spelling] that it had. Labels that belong to no scheme stay as they are,
// and a "?" ends the span before it. None changes nothing.
func (s Scheme) Convert(labels []string) []string {
	converted := append([]string{}, labels...)
	if s == None {
		return converted
	}
	spans := AppendSpans(nil, labels)
	for i, span := range spans {
		for t := span.Start; t < span.End; t++ {
			old := parseLabel(labels[t])
			letter := s.letter(spans, i, t)
			if letter != old.letter && !IsPartial(labels[t]) {
				converted[t] = old.spelling.join(letter, span.Type)
			}
		}
	}
	return converted
}

// ConvertColumn is like [Scheme.Convert] for labels of a sentence, but also rewrites
// the choices in "A|B". It refuses a whole label that a partial one beside it leaves open.
func (s Scheme) ConvertColumn(sentence *Sentence, labels []string) ([]string, error) {
	converted := s.Convert(labels)
	if s == None || !slices.ContainsFunc(labels, IsPartial) {
		return converted, nil
	}
	for t, label := range labels {
		choices := s.convertChoices(labels, t)
		converted[t] = strings.Join(choices, "|")
		if len(choices) > 1 && !IsPartial(label) {
			open := t - 1
			if t+1 < len(labels) && IsPartial(labels[t+1]) {
				open = t + 1
			}
			err := fmt.Errorf("label %.40q leaves the edge of the span beside it open, so that cannot be written in %v; give the word a whole label", labels[open], s)
			return nil, &ParseError{sentence.File, sentence.LineOf(open), err}
		}
	}
	return converted, nil
}

// convertChoices returns every label that word t can have in this scheme.
func (s Scheme) convertChoices(labels []string, t int) (converted []string) {
	for choice := range strings.SplitSeq(labels[t], "|") {
		_, typ := SplitLabel(choice)
		for _, prev := range asNeighbour(labels, t-1, typ) {
			for _, next := range asNeighbour(labels, t+1, typ) {
				if label := s.Convert([]string{prev, choice, next})[1]; !slices.Contains(converted, label) {
					converted = append(converted, label)
				}
			}
		}
	}
	return converted
}

// asNeighbour returns the labels that word t may show to a span of some type beside it,
// with O for other types. "I-PER|I-LOC" leaves only the type open, so it is taken to agree.
func asNeighbour(labels []string, t int, typ string) (choices []string) {
	switch {
	case t < 0 || t == len(labels):
		return []string{"O"}
	case labels[t] == "?" || labels[t] == "_":
		return []string{"O", Spelling{}.join('I', typ)}
	}
	agrees := map[byte]bool{} // by letter, whether some choice has it with this type
	for choice := range strings.SplitSeq(labels[t], "|") {
		l := parseLabel(choice)
		agrees[l.letter] = agrees[l.letter] || l.typ == typ && l.letter != 0
	}
	for _, letter := range slices.Sorted(maps.Keys(agrees)) {
		if agrees[letter] {
			choices = append(choices, Spelling{}.join(letter, typ))
		} else {
			choices = append(choices, "O")
		}
	}
	return choices
}

// letter returns the letter of word t, which is in spans[i].
func (s Scheme) letter(spans []Span, i, t int) byte {
	// touchesNext reports whether the span after j follows it at once, with the same type.
	touchesNext := func(j int) bool {
		return j >= 0 && j+1 < len(spans) && spans[j].End == spans[j+1].Start && spans[j].Type == spans[j+1].Type
	}
	first, last := t == spans[i].Start, t == spans[i].End-1
	switch {
	case s == IOB1 && !touchesNext(i-1), s == IOE1 && !touchesNext(i):
		return 'I'
	case first && last:
		return letters[s][3]
	case first:
		return letters[s][0]
	case last:
		return letters[s][2]
	}
	return letters[s][1]
}

// letters gives for each scheme the letters of a span's first, inner and last
// words, and of a word alone.
var letters = [...]string{
	None: "BIIB", IO: "IIII", IOB1: "BIIB", IOB2: "BIIB", BIOES: "BIES", BILOU: "BILU", BMES: "BMES", IOE1: "IIEE", IOE2: "IIEE",
}

// Allows reports whether next may follow prev. The empty label stands for the
// edge of the sentence. It and labels of no scheme count as O.
func (s Scheme) Allows(prev, next string) bool {
	p, n := parseLabel(prev), parseLabel(next)
	if !s.has(p.letter) || !s.has(n.letter) {
		return false
	}
	open, sameType := p.prefix() == 'B' || p.prefix() == 'I', p.typ == n.typ
	continuing := n.prefix() == 'I' || n.letter == 'E' || n.letter == 'L'
	switch s {
	case IOB1:
		return n.letter != 'B' || open && sameType
	case IOB2:
		return !continuing || open && sameType
	case IOE1:
		return p.letter != 'E' || continuing && sameType
	case IOE2:
		return !open || continuing && sameType
	case BIOES, BILOU, BMES:
		return open == continuing && (!open || sameType)
	}
	return true
}

func (s Scheme) has(letter byte) bool {
	return s == None || letter == 0 || letter == 'O' || strings.IndexByte(letters[s], letter) >= 0
}

// IsPartial reports whether, among labels of spans, a label leaves its word
// open to several: "?" or "_" to any, and "A|B" to those listed.
func IsPartial(label string) bool {
	return label == "?" || label == "_" || strings.IndexByte(label, '|') >= 0
}
