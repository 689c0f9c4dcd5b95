package redact

import (
	"slices"
	"strings"
	"unicode"

	"github.com/chaintag/chaintag/tagger/internal/chars"
	"github.com/chaintag/chaintag/tagger/internal/names"
)

// maxValueBytes is the length of the longest value that a key vouches for.
const maxValueBytes = marginBytes

// findByKeys finds the values whose keys say what they are: the passage's own
// name, and the keys of key=value, key: value and <key>value in its text.
func (e *Engine) findByKeys(p *passage) {
	if p.name != "" && len(p.text) <= maxValueBytes {
		e.addValue(p, evidenceOf(p.name), 0, len(p.text))
	}
	for at := 0; ; at++ {
		if at += indexAny(p.text[at:], ":=>-"); at == len(p.text) {
			return
		}
		if p.text[at] == '-' {
			e.findByOption(p, at)
			continue
		}
		if key := keyBefore(p.text, at); key != "" {
			if says := evidenceOf(key); e.Hides[says.typ] {
				start, end := valueAfter(p.text[:min(len(p.text), at+maxValueBytes)], at, says)
				e.addValue(p, says, start, end)
				if says.typ == secret { // which may hold anything
					at = max(at, end-1)
				}
			}
		}
	}
}

// findByOption finds the value of the likes of --password, if that starts at an offset.
func (e *Engine) findByOption(p *passage, at int) {
	if chars.Last(p.text[:at]) != ' ' || !strings.HasPrefix(p.text[at:], "--") {
		return
	}
	option := prefixOf(p.text[at:], isKeyRune)
	start := at + len(option) + 1
	line, hasValue := strings.CutPrefix(p.text[start-1:min(len(p.text), start+maxValueBytes)], " ")
	if says := evidenceOf(option); hasValue && chars.First(line) != '-' && (says.typ == secret || says.typ == user) {
		if size := quotedSize(line[:indexAny(line, "\n")]); size > 0 {
			e.addValue(p, says, start+1, start+size-1)
		} else if word := line[:indexAny(line, " \t\r\n")]; says.typ == secret || !strings.Contains(word, ":") {
			e.addValue(p, says, start, start+len(word))
		}
	}
}

// keyBefore returns the key that the separator at an offset ends, or "".
func keyBefore(text string, at int) string {
	const maxKeyBytes, maxTagBytes = 48, 160
	separator, before, after := text[at], text[max(0, at-maxKeyBytes):at], text[at+1:]
	if strings.HasPrefix(after, "//") || chars.First(after) == rune(separator) || chars.IsDigit(chars.Last(before)) && chars.IsDigit(chars.First(after)) {
		return ""
	}
	if separator == '>' { // the name of an opening tag, without its namespace or attributes
		tag := text[max(0, at-maxTagBytes):at]
		if open := strings.LastIndexAny(tag, "<>"); open >= 0 && tag[open] == '<' && chars.Last(tag) != '/' {
			name := prefixOf(tag[open+1:], func(r rune) bool { return isKeyRune(r) || r == ':' })
			return name[strings.IndexByte(name, ':')+1:]
		}
		return ""
	}
	before = strings.TrimRight(before, " \"'*]#")
	rest := strings.TrimRightFunc(before, func(r rune) bool {
		return isKeyRune(r) || separator == ':' && (r == ' ' || r == '\'' || r == '’')
	})
	if separator == ':' && len(rest) == len(before) && strings.HasSuffix(before, ".") { // as in "Tel.:"
		return keyBefore(before[:len(before)-1]+":", len(before)-1)
	}
	return before[len(rest):]
}

// valueAfter returns the range of the value after the separator at an offset.
func valueAfter(text string, at int, says evidence) (start, end int) {
	start = at + 1
	if strings.HasPrefix(text[at:], "=>") || strings.HasPrefix(text[at:], ":=") {
		start++
	}
	if text[at] != '=' || text[at-1] == ' ' { // "user= next=1" has no value
		start = len(text) - len(strings.TrimLeft(strings.TrimPrefix(text[start:], "** "), " \t"))
	}
	if text[at] == ':' && strings.ContainsRune("\r\n", chars.First(text[start:])) {
		start = valueBelow(text, start, says)
	}
	if strings.HasPrefix(text[start:], `["`) {
		start++
	}
	line := text[start:][:indexAny(text[start:], "\r\n")]
	if text[at] == '>' {
		return start, start + indexAny(line, "<")
	}
	if size := quotedSize(line); size > 0 {
		return start + 1, start + size - 1
	}
	if called := strings.TrimLeftFunc(line, func(r rune) bool { return isKeyRune(r) || r == '.' }); isAssignment(text, at) && strings.HasPrefix(called, "(") {
		return start, start
	}
	line = line[:indexAny(line, "\t|")]
	if scheme, rest, _ := strings.Cut(line, " "); says.typ == secret && schemes[scheme] {
		start, line = start+len(scheme)+1, rest
	}
	line = beforeNextKey(line)
	return start, start + len(unquotedValue(line, says, text[at] == ':'))
}

// isAssignment reports whether a separator is written as in a program.
func isAssignment(text string, at int) bool {
	return strings.HasPrefix(text[at-1:], " = ") || strings.HasPrefix(text[at-1:], " := ")
}

// valueBelow returns where the next line starts, if it can be the value of a key that ends its own.
func valueBelow(text string, lineEnd int, says evidence) int {
	start := len(text) - len(strings.TrimLeft(text[lineEnd:], " \t\r\n"))
	line := text[start:][:indexAny(text[start:], "\r\n")]
	isProse := strings.Contains(line, " ") && (says.typ == secret || says.typ == address && countDigits(line) == 0)
	if isProse || strings.Contains(line, ":") || strings.Count(text[lineEnd:start], "\n") > 2 {
		return lineEnd
	}
	return start
}

// schemes come before the secret in an Authorization header.
var schemes = setOf("Bearer bearer Basic Token Digest")

// quotedSize returns the length of the quoted string that a line starts with, or 0.
func quotedSize(line string) int {
	if line == "" || !strings.ContainsRune("\"'`", rune(line[0])) {
		return 0
	}
	for i := 1; i < len(line); i++ {
		if line[i] == line[0] && (i+1 == len(line) || strings.ContainsRune(" \t,;.|&)]}>/\"", rune(line[i+1]))) {
			return i + 1
		}
	}
	return 0
}

// beforeNextKey cuts a line before the next key=value or key: value.
func beforeNextKey(line string) string {
	for at := range len(line) {
		if line[at] != '=' && !strings.HasPrefix(line[at:], ": ") && !strings.HasPrefix(line[at:], `":`) {
			continue
		}
		rest := strings.TrimRightFunc(line[:at], func(r rune) bool { return isKeyRune(r) || r == '.' || r == '"' })
		if len(rest) < at && strings.ContainsRune(" ,;&", chars.Last(rest)) {
			return strings.TrimRight(rest, " ,;&")
		}
	}
	return line
}

// unquotedValue returns as much of a line as has the shape of a type. After a
// colon there may be prose instead, as in "User: hello there".
func unquotedValue(line string, says evidence, mayBeProse bool) string {
	const closers = `,;.)]}"'`
	if line == "" || strings.ContainsRune("{[( ", rune(line[0])) && says.typ != phone && says.typ != secret {
		return ""
	}
	word := strings.TrimRight(line[:indexAny(line, " ")], closers)
	isProse := mayBeProse && len(word) < len(line) && line[len(word)] == ' ' && !strings.ContainsFunc(word, func(r rune) bool { return !isLetter(r) && r != '\'' && r != '’' })
	switch says.typ {
	case person, place:
		if name := nameAtStart(line); name != "" && (!says.weak || !isProse || name != word) {
			return name
		}
		if says.weak || isProse {
			return ""
		}
	case user:
		if name := nameAtStart(line); len(name) > len(word) {
			return name
		}
		if isProse || mayBeProse && len(strings.Fields(line)) > 1 && unicode.IsUpper(chars.First(word)) && countDigits(word) == 0 {
			return ""
		}
	case phone:
		return strings.TrimRight(prefixOf(line, func(r rune) bool { return chars.IsDigit(r) || strings.ContainsRune(" +-./()", r) }), " +-./(")
	case id, card, iban:
		return codeAtStart(line)
	case address, date:
		if mayBeProse || len(word) < len(line) && line[len(word)] == ' ' {
			return strings.TrimRight(firstSentence(line[:indexAny(line, `;"}`)]), closers+" ")
		}
	}
	return word
}

// particles are the words of a name that have no capital.
var particles = setOf("van von der den de del della di da do dos das du la le bin ibn al el ter ten y")

// nameAtStart returns the words with capitals that a text starts with.
func nameAtStart(text string) string {
	const maxWords = 6
	end := 0
	for n, at := 0, 0; n < maxWords && at < len(text); n++ {
		word := prefixOf(text[at:], func(r rune) bool { return isLetter(r) || strings.ContainsRune("'’-+", r) })
		at += len(word)
		if first := chars.First(word); isLetter(first) && !unicode.IsLower(first) && !chars.IsDigit(chars.First(text[at:])) {
			end = at
		} else if !particles[word] {
			break
		}
		isShort := len(word) == 1 || names.IsTitle(strings.ToLower(word))
		if next := chars.First(text[at:]); next == '.' && isShort || next == ',' && n == 0 {
			at++
		} else if next != ' ' {
			break
		}
		if strings.HasPrefix(text[at:], " ") {
			at++
		}
	}
	return text[:end]
}

// codeAtStart returns the groups of digits and capitals that a text starts with.
func codeAtStart(text string) string {
	end := 0
	for at := 0; at < len(text); at++ {
		group := prefixOf(text[at:], func(r rune) bool { return isWordRune(r) && !chars.IsUnspaced(r) || strings.ContainsRune("-_./#*", r) })
		if group == "" || countDigits(group) == 0 && (len(group) > 4 || strings.ContainsFunc(group, unicode.IsLower)) {
			break
		}
		at += len(group)
		if end = at; !strings.HasPrefix(text[at:], " ") || strings.HasSuffix(group, ".") {
			break
		}
	}
	return strings.TrimRight(text[:end], "-./")
}

// abbreviations are the longer ones of addresses and dates.
var abbreviations = setOf("apt ave avda blvd bldg hwy p.o pkwy ste str jan feb mar apr jun jul aug sep sept oct nov dec")

// firstSentence cuts a text at a full stop that follows no abbreviation such as "St".
func firstSentence(text string) string {
	for at := 0; ; at++ {
		i := strings.Index(text[at:], ". ")
		if i < 0 {
			return text
		}
		at += i
		word := text[strings.LastIndexByte(text[:at], ' ')+1 : at]
		if len(word) > 2 && !abbreviations[strings.ToLower(word)] {
			return text[:at]
		}
	}
}

// blanks are the values that tell nothing.
var blanks = setOf("true false yes no null nil none n/a na nan unknown undefined empty required optional redacted string")

// addValue adds a range of a passage to its spans, if it can be what its key says.
func (e *Engine) addValue(p *passage, says evidence, start, end int) {
	if !e.Hides[says.typ] {
		return
	}
	start, end = trimRange(p.text, start, end, " \t\r\n")
	value := p.text[start:end]
	if !strings.ContainsFunc(value, isWordRune) || blanks[strings.ToLower(value)] || !e.fits(says, value) {
		return
	}
	s := Span{start, end, says.typ, byKey}
	if says.weak {
		s.Origin = byWeakKey
	}
	if says.typ == user && strings.Contains(value, " ") && nameAtStart(value) == value && e.Hides[person] {
		s.Type = person
	}
	p.spans = append(p.spans, s)
}

// looksLikeName reports whether a value has the capitals of a name, or is a few words that the language lacks.
func (e *Engine) looksLikeName(value string) bool {
	const maxWords = 4
	words := strings.Fields(strings.ToLower(value))
	if nameAtStart(value) == strings.TrimSuffix(value, ".") {
		first, isInverted := strings.CutSuffix(words[0], ",") // or a greeting, as in "Hi, I'm Ann"
		return len(words) > 1 && !isInverted || !e.IsCommon(first)
	}
	isOther := func(word string) bool { return prefixOf(word, isLetter) != word || e.IsCommon(word) }
	return 1 < len(words) && len(words) <= maxWords && !slices.ContainsFunc(words, isOther)
}

// fits reports whether a value can be what its key says.
func (e *Engine) fits(says evidence, value string) bool {
	digits, words := countDigits(value), len(strings.Fields(value))
	switch says.typ {
	case person, place:
		if says.weak {
			return e.looksLikeName(value)
		}
		return strings.ContainsFunc(value, isLetter)
	case user:
		return words <= 4
	case email:
		return strings.Contains(value, "@")
	case phone, card, iban:
		return digits >= 4
	case id:
		return digits > 0 && len(value) >= 4
	case date, ip:
		return digits > 0
	case address:
		return !strings.HasPrefix(value, "0x")
	}
	return true
}
