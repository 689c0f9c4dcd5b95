package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/tagger/internal/chars"
	"github.com/chaintag/chaintag/tagger/internal/names"
)

// A document is what has been learnt of one, so far.
type document struct {
	*Engine
	names names.Index
	known phrases[known]
	seen  map[mention]bool
}

type mention struct{ typ, text string }

// known is a phrase that has been found somewhere in the document.
type known struct {
	typ string
	// isCommon says that it is made of ordinary words, so its case and its neighbours must tell.
	isCommon bool
	// inFullName says that it is a word of a longer name of a person.
	inFullName bool
}

func (e *Engine) newDocument() *document {
	return &document{Engine: e, known: phrases[known]{loose: true}, seen: map[mention]bool{}}
}

// learn takes in the next part of a field. It takes the table that is open at the
// part's start, and returns the one at its end.
func (d *document) learn(part *part, open table) table {
	for _, p := range part.passages {
		from, to := p.textOffset(part.OwnStart), p.textOffset(part.OwnEnd)
		if p.hidden {
			d.readTables(p, 0, len(p.text), table{})
		} else {
			open = d.readTables(p, from, to, open)
		}
		d.settle(p)
		for _, s := range p.spans {
			if from <= s.Start && s.Start < to {
				d.remember(s.Type, p.text[s.Start:s.End])
				if d.tellsApart() && s.End-s.Start <= longestRemembered {
					d.names.Add(s.Type, p.text[s.Start:s.End], p.text[s.End:])
				}
			}
		}
	}
	return open
}

// unrepeated are the types whose words mean something else elsewhere, as "second" does.
var unrepeated = setOf("DATE TIME MONEY PERCENT QUANTITY NORP LANGUAGE LAW URL")

const longestRemembered = 200 // in bytes

func (d *document) remember(typ, text string) {
	const minLetters, minDigits = 3, 5
	if unrepeated[typ] || len(text) > longestRemembered || d.seen[mention{typ, text}] {
		return
	}
	d.seen[mention{typ, strings.Clone(text)}] = true
	if _, name, hasDomain := strings.Cut(text, `\`); hasDomain && typ == user {
		d.remember(user, name)
	}
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordRune(r) })
	if !strings.ContainsFunc(text, isLetter) && countDigits(text) < minDigits || len(text) < minLetters {
		return
	}
	if typ == person && len(words) > 1 {
		d.rememberPerson(words)
	}
	isCommon := typ != person || len(words) == 1
	for _, word := range words {
		isCommon = isCommon && d.isOrdinary(word)
	}
	d.known.add(text, known{typ: typ, isCommon: isCommon})
}

func (e *Engine) isOrdinary(word string) bool {
	return countDigits(word) == 0 && !chars.IsUnspaced(chars.First(word)) && (len(word) < 3 || e.IsCommon(word))
}

// rememberPerson lists each word of a name, and the ways in which handles join them.
func (d *document) rememberPerson(words []string) {
	var own []string
	for _, word := range words {
		if utf8.RuneCountInString(word) > 1 && countDigits(word) == 0 && !particles[word] && !names.IsTitle(word) {
			own = append(own, word)
			d.known.add(word, known{typ: person, isCommon: d.isOrdinary(word), inFullName: true})
		}
	}
	if len(own) < 2 {
		return
	}
	first, last := own[0], own[len(own)-1]
	d.known.add(last+" "+first, known{typ: person, isCommon: d.isOrdinary(first) && d.isOrdinary(last)})
	for _, handle := range names.Handles(first, last) {
		d.known.add(handle, known{typ: person, isCommon: d.IsCommon(handle)})
	}
}

// addRepeats gives a passage the spans of all that the document has taught.
func (d *document) addRepeats(p *passage) {
	found := len(p.spans)
	for m := range d.known.in(p.text) {
		before, text, after := p.text[:m.start], p.text[m.start:m.end], p.text[m.end:]
		if d.isSeveral(m.value.typ, text) || m.value.isCommon && !isNameHere(before, text, after, m.value.typ) {
			continue
		}
		s := Span{m.start, m.end, m.value.typ, byRepeat}
		if m.value.inFullName {
			s.Origin = byPersonsName
		}
		p.spans = append(p.spans, s)
	}
	if len(p.spans) > found {
		d.settle(p)
	}
}

// isSeveral reports whether the words of a phrase have met by chance, in cells, sentences or
// items that follow each other. Those of a person are then hidden one by one.
func (d *document) isSeveral(typ, text string) bool {
	isPunctuated := strings.ContainsAny(text, ",;:!?\n") || strings.Contains(text, ". ")
	return strings.ContainsAny(text, "\t|=") && typ != secret || strings.Contains(text, "   ") || typ == person && isPunctuated && !d.seen[mention{typ, text}]
}

// afterVerbs follow "Will", "May" and "Hope" where those are no names.
var afterVerbs = setOf("i you he she it we they this that these those there the a an all my your our his her their to not do be so")

// isNameHere reports whether ordinary words, which are a name elsewhere, are one at this place.
func isNameHere(before, text, after, typ string) bool {
	if (typ == person || typ == user) && (joins(after, strings.CutPrefix, chars.First) || joins(before, strings.CutSuffix, chars.Last)) {
		return true
	}
	if !unicode.IsUpper(chars.First(text)) {
		return false
	}
	before = strings.TrimRight(before, " \"'“‘(*>-")
	opensSentence := before == "" || strings.ContainsRune(".!?:\n", chars.Last(before))
	next := prefixOf(strings.TrimPrefix(after, " "), isWordRune)
	if typ != person {
		return !opensSentence || strings.Contains(text, " ")
	}
	return !chars.IsDigit(chars.First(next)) && (!opensSentence || !afterVerbs[strings.ToLower(next)])
}

// joins reports whether what is on one side of a word makes it a part of a file name or a handle.
func joins(side string, cut func(s, affix string) (string, bool), nearest func(string) rune) bool {
	beyond, hasStop := cut(side, ".")
	return nearest(side) == '_' || nearest(side) == '@' || chars.IsDigit(nearest(side)) || hasStop && unicode.IsLower(nearest(beyond))
}
