package patterns

import (
	"iter"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/lazy"
	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// A value is a word that follows a cue.
type value struct {
	text       string
	cue        cue
	isAssigned bool // it is all that stands after "=", after ":", or in quotes
}

const valueHints = digits + "`:=>!@#$%^&*_\"'"

var (
	valueHintSet = bytesOf(valueHints)
	placeholders = strings.Fields("null none nil true false n/a required optional unknown string str yes no")
)

// namedValues offers accept each word that is assigned or quoted, or has a digit
// or a sign, with the cue before it.
func namedValues(text string, accept func(value) bool) iter.Seq2[int, int] {
	const shortest = 3
	return func(yield func(start, end int) bool) {
		for from, to := range runs(text, valueHintSet, func(r rune) bool { return mayBeInAddress(r) || r == '|' }) {
			if to-from < shortest && assignments.next(text[:to], from) == to || isContraction(text[from:to]) {
				continue
			}
			// A value starts the word, or follows a sign within it, or is the next word.
			for at := from; at < to; at = assignments.next(text[:to], at) + 1 {
				start, end, ok := valueAt(text, at, accept)
				if ok && !yield(start, end) {
					return
				}
				if ok {
					at = min(to, max(at, end))
				}
			}
			if next := runEnd(text, to, isSpaceOrTab); next < len(text) && strings.ContainsRune(":=", chars.Last(strings.TrimRight(text[from:to], "*"))) {
				isPlain := func(v value) bool { return !strings.ContainsFunc(v.text, valueHintSet.has) && accept(v) } // others have their turn
				if start, end, ok := valueAt(text, next, isPlain); ok && start == next && !yield(start, end) {
					return
				}
			}
		}
	}
}

func isContraction(word string) bool {
	return isLetter(rune(word[0])) && chars.Count(word, valueHintSet.has) == strings.Count(word, "'")
}

var assignments = bytesOf(":=>")

func isSpaceOrTab(r rune) bool { return r == ' ' || r == '\t' }

func valueAt(text string, at int, accept func(value) bool) (start, end int, ok bool) {
	const longest = 512
	c := cueBefore(text, at)
	if c < pinCue || c > userCue {
		return 0, 0, false
	}
	rest := ahead(text, at, longest)
	start, end, isQuoted := valueIn(rest)
	v := value{text: rest[start:end], cue: c}
	sign := chars.Last(strings.TrimRight(text[max(0, at-lookBehind):at], " \t*"))
	next := chars.First(strings.TrimLeft(rest[end:], " \t"))
	isTag := sign == '>' && next == '<'
	v.isAssigned = isQuoted || isTag || sign == '=' || sign == ':' && !isAlphanumeric(next)
	isKey := strings.HasPrefix(strings.TrimLeft(rest[end:], `"'*`), ":") || sign != '=' && sign != ':' && !isQuoted && assignment().MatchString(v.text)
	isPlaceholder := !strings.ContainsFunc(v.text, isAlphanumeric) || slices.Contains(placeholders, strings.ToLower(v.text)) || v.text[0] == '['
	return at + start, at + end, !isKey && !isPlaceholder && accept(v)
}

var assignment = lazy.Regexp(`^[A-Za-z_]+=[^=]`)

// nextField matches the start of another key=value.
var nextField = lazy.Regexp(`[&;,|][\w.-]+=`)

// valueIn returns the range of the value that a text starts with, without its
// quotes or the punctuation after it.
func valueIn(text string) (start, end int, isQuoted bool) {
	if text != "" && strings.ContainsRune("\"'`", rune(text[0])) {
		if size := strings.IndexAny(text[1:], text[:1]+"\n"); size >= 0 && text[1+size] == text[0] {
			return 1, 1 + size, true
		}
	}
	word := text[:runEnd(text, 0, func(r rune) bool { return r != '"' && r != '<' && mayBeInAddress(r) })]
	if next := nextField().FindStringIndex(word); next != nil {
		word = word[:next[0]]
	}
	if strings.HasPrefix(word, "**") {
		word, start = strings.TrimRight(word, "*.,"), len("**")
	}
	if !strings.Contains(word, "(") {
		word = strings.TrimRight(word, ".,;:)")
	}
	return min(start, len(word)), max(len(strings.TrimRight(word, ".,;:'`}")), min(start, len(word))), false
}
