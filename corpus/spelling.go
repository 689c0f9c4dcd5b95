package corpus

import "strings"

// A Spelling is a way of writing the labels of a [Scheme]. The zero value is
// the standard one, as in "B-PER" and "O".
type Spelling struct {
	Underscore bool `json:"underscore,omitzero"` // B_PER
	Suffix     bool `json:"suffix,omitzero"`     // PER-B
	Lower      bool `json:"lower,omitzero"`      // b-PER
	LowerO     bool `json:"lower_o,omitzero"`    // o
}

// Respell returns a label in this spelling, with its letter and type unchanged.
// Labels that belong to no scheme stay as they are.
func (s Spelling) Respell(label string) string {
	if strings.Contains(label, "|") {
		members := strings.Split(label, "|")
		for i, member := range members {
			members[i] = s.Respell(member)
		}
		return strings.Join(members, "|")
	}
	l := parseLabel(label)
	if l.letter == 0 {
		return label
	}
	return s.join(l.letter, l.typ)
}

// join writes a label from its letter, in upper case, and its type.
func (s Spelling) join(letter byte, typ string) string {
	if letter == 'O' && s.LowerO || letter != 'O' && s.Lower {
		letter += 'a' - 'A'
	}
	separator := "-"
	if s.Underscore {
		separator = "_"
	}
	switch {
	case typ == "":
		return string(letter)
	case s.Suffix:
		return typ + separator + string(letter)
	}
	return string(letter) + separator + typ
}

// SplitLabel splits a label such as "B-creative-work", in any [Spelling], into
// its prefix and its type. The prefix is one of B, I, O, E, S, L and U, or 0 if
// no scheme has such a label; the M of BMES gives I. A prefix may stand alone,
// with the empty type.
func SplitLabel(label string) (prefix byte, typ string) {
	l := parseLabel(label)
	return l.prefix(), l.typ
}

// A spanLabel is a label taken apart.
type spanLabel struct {
	typ      string
	letter   byte // in upper case; 0 if the label belongs to no scheme
	spelling Spelling
}

func (l spanLabel) prefix() byte {
	if l.letter == 'M' {
		return 'I'
	}
	return l.letter
}

// parseLabel looks for the letter at both ends of a label, and prefers the front.
func parseLabel(label string) spanLabel {
	n := len(label)
	switch {
	case label == "O", label == "o":
		return spanLabel{"", 'O', Spelling{LowerO: label == "o"}}
	case n == 1:
		return newSpanLabel(label[0], '-', "", false)
	case n < 3:
		return spanLabel{}
	}
	front := newSpanLabel(label[0], label[1], label[2:], false)
	if front.letter != 0 && front.spelling == (Spelling{}) {
		return front
	}
	// In "e-mail-B" the capital is the letter.
	back := newSpanLabel(label[n-1], label[n-2], label[:n-2], true)
	if front.letter == 0 || front.spelling.Lower && back.letter != 0 && !back.spelling.Lower {
		return back
	}
	return front
}

func newSpanLabel(letter, separator byte, typ string, suffix bool) spanLabel {
	if separator != '-' && separator != '_' {
		return spanLabel{}
	}
	const lowerCase = 'a' - 'A' // the bit that ASCII sets in small letters
	switch upper := letter &^ lowerCase; upper {
	case 'B', 'I', 'M', 'E', 'S', 'L', 'U':
		return spanLabel{typ, upper, Spelling{Underscore: separator == '_', Suffix: suffix, Lower: upper != letter}}
	}
	return spanLabel{}
}
