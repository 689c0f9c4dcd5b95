package corpus

import (
	"iter"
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
)

var schemeNames = []string{"none", "IO", "IOB1", "IOB2", "BIOES", "BILOU"}

func (s Scheme) String() string { return nameOf(s, schemeNames) }

// MarshalText returns the scheme's name.
func (s Scheme) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a scheme's name in either case, or BIO, IOBES or BILUO.
func (s *Scheme) UnmarshalText(name []byte) error {
	if alias, ok := map[string]Scheme{"BIO": IOB2, "IOBES": BIOES, "BILUO": BILOU}[strings.ToUpper(string(name))]; ok {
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

// SplitLabel splits a label such as "B-creative-work" at its first hyphen.
// The prefix is one of B, I, O, E, S, L and U, or 0 if no scheme has such a
// label. A prefix may stand alone, with the empty type.
func SplitLabel(label string) (prefix byte, typ string) {
	if label == "O" {
		return 'O', ""
	}
	if len(label) == 1 || len(label) > 2 && label[1] == '-' {
		switch label[0] {
		case 'B', 'I', 'E', 'S', 'L', 'U':
			return label[0], label[min(2, len(label)):]
		}
	}
	return 0, ""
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
	all := AppendSpans(dst, labels)
	spans, dst := all[len(dst):], all[:len(dst)]
	var previous Span
	for _, span := range spans {
		t := span.Start
		for t < span.End && labels[t][0] == s.prefix(t, span, previous) {
			t++
		}
		if t == span.End {
			dst = append(dst, span)
		}
		previous = span
	}
	return dst
}

// Encode returns labels for n words. The spans must be in order, lie within
// the words and not overlap. None writes them as IOB2 does.
func (s Scheme) Encode(spans []Span, n int) []string {
	labels := make([]string, n)
	for t := range labels {
		labels[t] = "O"
	}
	var previous Span
	for _, span := range spans {
		for t := span.Start; t < span.End; t++ {
			labels[t] = string(s.prefix(t, span, previous))
			if span.Type != "" {
				labels[t] += "-" + span.Type
			}
		}
		previous = span
	}
	return labels
}

// Convert returns labels of any scheme rewritten in this one. Labels that
// belong to no scheme stay as they are; None changes nothing.
func (s Scheme) Convert(labels []string) []string {
	converted := s.Encode(AppendSpans(nil, labels), len(labels))
	for t, label := range labels {
		if prefix, _ := SplitLabel(label); prefix == 0 || s == None || strings.Contains(label, "|") {
			converted[t] = label
		}
	}
	return converted
}

// prefix returns the prefix of word t in a span that comes after previous.
func (s Scheme) prefix(t int, span, previous Span) byte {
	first, last := t == span.Start, t == span.End-1
	switch {
	case s == IO, s == IOB1 && (t == 0 || previous.End != t || previous.Type != span.Type):
		return 'I'
	case s == BIOES && last && first:
		return 'S'
	case s == BIOES && last:
		return 'E'
	case s == BILOU && last && first:
		return 'U'
	case s == BILOU && last:
		return 'L'
	case first:
		return 'B'
	}
	return 'I'
}

// Allows reports whether next may follow prev. The empty label stands for the
// edge of the sentence. It and labels of no scheme count as O.
func (s Scheme) Allows(prev, next string) bool {
	p, before := SplitLabel(prev)
	n, after := SplitLabel(next)
	if !s.has(p) || !s.has(n) {
		return false
	}
	open := p == 'B' || p == 'I'
	switch s {
	case IOB1:
		return n != 'B' || open && before == after
	case IOB2:
		return n != 'I' || open && before == after
	case BIOES, BILOU:
		return Continues(prev, next) || !open && n != 'I' && n != 'E' && n != 'L'
	}
	return true
}

func (s Scheme) has(prefix byte) bool {
	switch prefix {
	case 'B':
		return s != IO
	case 'E', 'S':
		return s == BIOES || s == None
	case 'L', 'U':
		return s == BILOU || s == None
	}
	return true
}

// DetectScheme returns the scheme of some sentences' labels. It is None if any
// label belongs to no scheme, apart from the partial labels "?", "_" and "A|B".
// Between IOB1 and IOB2 the majority of spans decides.
func DetectScheme(sentences iter.Seq[[]string]) Scheme {
	var seen [256]bool
	votesForIOB1, typed := 0, false
	for labels := range sentences {
		prev := "O"
		for _, label := range labels {
			if IsPartial(label) {
				for member := range strings.SplitSeq(label, "|") {
					prefix, typ := SplitLabel(member)
					seen[prefix], typed = seen[prefix] || member != label, typed || typ != ""
				}
				prev = ""
				continue
			}
			prefix, typ := SplitLabel(label)
			seen[prefix], typed = true, typed || typ != ""
			if prev != "" && prefix == 'I' && !IOB2.Allows(prev, label) {
				votesForIOB1++
			} else if prev != "" && prefix == 'B' && !IOB1.Allows(prev, label) {
				votesForIOB1--
			}
			prev = label
		}
		if seen[0] {
			return None
		}
	}
	bioes, bilou := seen['E'] || seen['S'], seen['L'] || seen['U']
	closes := seen['E'] || seen['L']
	switch {
	case seen == [256]bool{}, bioes && bilou, closes && !seen['B']:
		return None
	case !typed && (bioes || bilou) && !closes && (seen['B'] || seen['I']): // mere letters, such as B and S for buy and sell
		return None
	case bioes:
		return BIOES
	case bilou:
		return BILOU
	case seen['I'] && !seen['B']:
		return IO
	case votesForIOB1 > 0:
		return IOB1
	}
	return IOB2
}

// IsPartial reports whether, among labels of spans, a label leaves its word
// open to several: "?" or "_" to any, and "A|B" to those listed.
func IsPartial(label string) bool {
	return label == "?" || label == "_" || strings.IndexByte(label, '|') >= 0
}
