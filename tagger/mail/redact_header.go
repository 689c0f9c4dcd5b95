package mail

import (
	"cmp"
	"maps"
	"mime"
	netmail "net/mail"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/lazy"
	"github.com/chaintag/chaintag/tagger"
)

// field returns a field of a header with its edits, or "" if it cannot be read.
func (w *rewriter) field(f field) string {
	if _, ok := decodeWords(f.value); !ok || isBinaryField(f.name) {
		w.removed()
		return ""
	}
	var value string
	switch strings.TrimPrefix(f.name, "resent-") {
	case "mime-version", "content-transfer-encoding", "content-length", "content-language":
		return f.raw
	case "content-type", "content-disposition":
		value = w.parameters(f.value)
	case "from", "to", "cc", "bcc", "sender", "reply-to", "return-path", "delivered-to", "x-original-to",
		"errors-to", "mail-followup-to", "disposition-notification-to":
		value = w.list(f.value, w.address)
	case "message-id", "in-reply-to", "references", "content-id":
		value = w.list(f.value, w.identifier)
	case "date", "received":
		before, date := cutTimestamp(f.value)
		value = w.words(f.name, before) + date
	default:
		value = w.words(f.name, f.value)
	}
	if value == f.value {
		return f.raw
	}
	name, _, _ := strings.Cut(f.raw, ":")
	return fold(name+": "+value, w.lineEnd) + f.raw[len(trimLineEnd(f.raw)):]
}

// isBinaryField reports whether a field holds a portrait, or a key with its owner's name.
func isBinaryField(name string) bool {
	return name == "face" || name == "x-face" || strings.HasPrefix(name, "autocrypt")
}

var timestamp = lazy.Regexp(`(?:;\s*|\s+|^)(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),?\s+)?` +
	`(?:\d+\s+[A-Z][a-z]{2}\s+\d+|[A-Z][a-z]{2}\s+\d+)\s+\d+:[\d:.]+(?:\s+(?:[-+]?\d{4}|\(?[A-Z]{1,5}\)?))*\s*$`)

// cutTimestamp cuts off the time at the end of a value, which valid mail needs.
func cutTimestamp(value string) (before, date string) {
	date = timestamp().FindString(value)
	return value[:len(value)-len(date)], date
}

// fromLine edits the line that opens a message in an mbox.
func (w *rewriter) fromLine(line string) string {
	if line == "" {
		return ""
	}
	sender, _ := cutTimestamp(trimLineEnd(line[len("From "):]))
	return "From " + w.edit(tagger.Field{Name: "from", Text: sender}) + line[len("From ")+len(sender):]
}

// words edits free text, which may have encoded words.
func (w *rewriter) words(name, value string) string {
	text, _ := decodeWords(value)
	edited := w.edit(tagger.Field{Name: name, Text: text})
	if edited == text {
		return value
	}
	return encodeLike(value, edited)
}

// encodeLike uses encoded words, where they are needed, if the old value did.
func encodeLike(old, text string) string {
	m := encodedWord().FindStringSubmatch(old)
	switch {
	case m == nil:
		return text
	case strings.EqualFold(m[1], "b"):
		return mime.BEncoding.Encode("utf-8", text)
	}
	return mime.QEncoding.Encode("utf-8", text)
}

// An item of a list is an address in brackets, a comment, or words and quoted strings.
var listItem = lazy.Regexp(`<[^<>]*>|\([^()]*\)|` + listWord + `(?:\s+` + listWord + `)*`)

const listWord = `(?:` + quotedString + `|=\?[^?\s]+\?.\?[^?]*\?=|[^\s<>(),:;])+`

// list edits addresses or identifiers, and the names and comments among them.
func (w *rewriter) list(value string, address func(string) string) string {
	return listItem().ReplaceAllStringFunc(value, func(item string) string {
		switch {
		case item[0] == '<':
			return "<" + address(item[1:len(item)-1]) + ">"
		case item[0] == '(':
			return "(" + w.words("name", item[1:len(item)-1]) + ")"
		case strings.Contains(item, "@") && !strings.ContainsAny(item, " \t?") && !strings.HasSuffix(item, `"`):
			return address(item)
		}
		text, _ := decodeWords(unquote(item))
		edited := w.edit(tagger.Field{Name: "name", Text: text})
		switch {
		case edited == text:
			return item
		case encodeLike(item, edited) != edited:
			return mime.BEncoding.Encode("utf-8", edited) // Q would leave the brackets bare
		}
		return quote(edited)
	})
}

// address keeps an address valid, with a domain that can never exist (RFC 2606).
func (w *rewriter) address(old string) string {
	edited := w.edit(tagger.Field{Name: "email", Text: old})
	if _, err := netmail.ParseAddress(edited); edited == old || err == nil {
		return edited
	}
	return quote(edited) + "@redacted.invalid"
}

// identifier keeps a message's identifier valid, which allows brackets only on the right.
func (w *rewriter) identifier(old string) string {
	edited := w.edit(tagger.Field{Text: old})
	if edited == old {
		return old
	}
	return "redacted@[" + strings.NewReplacer("[", "", "]", "", `\`, "", " ", "").Replace(edited) + "]"
}

// parameters edits a file's name and the like, but not what says how to read a part.
func (w *rewriter) parameters(value string) string {
	kind, params := parameters(value, "windows-1252")
	changed := false
	for _, name := range slices.Sorted(maps.Keys(params)) {
		switch name {
		case "boundary", "charset", "format", "delsp", "type", "protocol", "micalg", "method", "report-type", "size":
			continue
		}
		text, _ := decodeWords(params[name])
		// As "Ann_Lee.pdf" is one word, it is read as "Ann Lee", and its extension stays.
		extension := fileExtension().FindString(text)
		words := strings.ReplaceAll(strings.TrimSuffix(text, extension), "_", " ")
		if strings.Contains(text, "@") {
			words, extension = text, ""
		}
		if edited := w.edit(tagger.Field{Text: words}); edited != words {
			params[name] = edited + extension
			changed = true
		}
	}
	if !changed {
		return value
	}
	return cmp.Or(mime.FormatMediaType(kind, params), kind)
}

var fileExtension = lazy.Regexp(`\.[A-Za-z][A-Za-z0-9]{1,3}$`)

// fold breaks a field before spaces, into lines of 78 bytes where it can.
func fold(line, lineEnd string) string {
	var folded strings.Builder
	width := 0
	for i, word := range strings.Split(line, " ") {
		if i > 1 && word != "" && width+1+len(word) > 78 {
			folded.WriteString(lineEnd)
			width = 0
		}
		if i > 0 {
			word = " " + word
		}
		folded.WriteString(word)
		width += len(word)
	}
	return folded.String()
}
