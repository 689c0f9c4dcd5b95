package mail

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/markup"
)

// A part is a message or one of its MIME parts. Unlike go-message's entities,
// it keeps its bytes, so that redaction can leave them as they were.
type part struct {
	raw       string // all of it
	header    header
	blank     string // the line below the header
	body      string // as it is in the file
	mediaType string
	coding    coding

	// What the body holds depends on the media type. If none is set, it is an
	// attachment that is not text.
	text     *tagger.Field
	nested   *part
	sections []section
	err      error // why the text cannot be read
}

// A section of a multipart body is a delimiter line and what follows it.
type section struct {
	delimiter string // with the line end before it; the preamble has none
	isPart    bool   // and not the preamble or the epilogue
	*part
}

// A place is what a part inherits from those around it.
type place struct {
	mediaType string // of a part that names none
	inMbox    bool
	depth     int
}

// A parser reads the parts of one message.
type parser struct {
	fallback      string // the charset of text that names none and is not UTF-8
	parts, fields int    // so far
	decoded       int    // bytes of the nested messages that had to be
}

func (ps *parser) part(raw string, at place) (*part, error) {
	ps.parts++
	at.depth++
	if ps.parts > maxParts || at.depth > maxDepth {
		return nil, fmt.Errorf("the message has more than %d parts, or nests them more than %d deep", maxParts, maxDepth)
	}
	p := &part{raw: raw}
	rest, err := ps.readHeader(p, raw)
	if err != nil {
		return nil, err
	}
	if line := firstLine(rest); isEmptyLine(line) {
		p.blank = line
	}
	p.body = rest[len(p.blank):]

	mediaType, params := parameters(p.header.get("content-type"), ps.fallback)
	p.mediaType = mediaType
	if !strings.Contains(mediaType, "/") {
		p.mediaType = at.mediaType
	}
	if strings.HasPrefix(p.mediaType, "multipart/") {
		return p, ps.readSections(p, params["boundary"], at)
	}
	transfer, _ := parameters(p.header.get("content-transfer-encoding"), ps.fallback)
	p.coding = coding{inMbox: at.inMbox, transfer: transfer}
	switch {
	case p.mediaType == "message/rfc822", p.mediaType == "message/global", p.mediaType == "text/rfc822-headers":
		err = ps.readNested(p, at.depth)
	case isText(p.mediaType):
		ps.readText(p, params)
	}
	return p, err
}

func (ps *parser) readNested(p *part, depth int) (err error) {
	var content string
	if content, p.err = p.coding.unwrap(p.body); p.err != nil {
		return nil
	}
	if content == p.body {
		content = p.body // so that no copy is kept
	} else if ps.decoded += len(content); ps.decoded > maxBytes {
		return errTooLong
	}
	p.nested, err = ps.part(content, place{mediaType: "text/plain", depth: depth})
	return err
}

func isText(mediaType string) bool {
	switch mediaType {
	case "text/rtf": // its escapes would hide names
		return false
	case "message/delivery-status", "message/disposition-notification", "application/json", "application/xml", "application/xhtml+xml":
		return true
	}
	return strings.HasPrefix(mediaType, "text/")
}

func (ps *parser) readText(p *part, params map[string]string) {
	content, err := p.coding.unwrap(p.body)
	if err != nil {
		p.err = err
		return
	}
	var field tagger.Field
	charset := params["charset"]
	switch {
	case p.mediaType == "text/html", p.mediaType == "application/xhtml+xml":
		field.Markup = markup.HTML
		if charset == "" {
			_, charset, _ = markup.DecodeHTML(strings.NewReader(content), "")
		}
	case p.mediaType == "text/markdown":
		field.Markup = markup.Markdown
	case p.mediaType == "text/calendar", p.mediaType == "text/vcard", p.mediaType == "text/x-vcard":
		field.Markup = folded()
	case strings.EqualFold(params["format"], "flowed"):
		field.Markup = flowed(strings.EqualFold(params["delsp"], "yes"))
	}
	field.Text, p.coding.charset, p.err = toUTF8(content, charset, ps.fallback)
	if p.err == nil && !strings.Contains(strings.TrimRight(field.Text, "\x00\r\n"), "\x00") { // else binary, whatever it claims
		p.text = &field
	}
}

// readSections cuts a multipart body at its delimiters. The last may be missing.
func (ps *parser) readSections(p *part, boundary string, at place) error {
	at.mediaType = "text/plain"
	if p.mediaType == "multipart/digest" {
		at.mediaType = "message/rfc822"
	}
	for s, rest := (section{}), p.body; ; {
		content, delimiter, isLast := rest, "", false
		if s.isPart || s.delimiter == "" {
			content, delimiter, isLast = cutDelimiter(rest, boundary)
		}
		if s.isPart {
			var err error
			if s.part, err = ps.part(content, at); err != nil {
				return err
			}
		} else {
			s.part = &part{body: content, coding: coding{inMbox: at.inMbox}}
			ps.readText(s.part, nil)
		}
		p.sections = append(p.sections, s)
		if delimiter == "" {
			break
		}
		rest = rest[len(content)+len(delimiter):]
		s = section{delimiter: delimiter, isPart: !isLast}
	}
	if len(p.sections) == 1 && strings.TrimSpace(p.body) != "" {
		return fmt.Errorf("no line of the %.40q body is its boundary %.80q; mend the Content-Type", p.mediaType, boundary)
	}
	return nil
}

// cutDelimiter returns what comes before the first delimiter line, and that line.
func cutDelimiter(body, boundary string) (before, delimiter string, isLast bool) {
	start, opening := 0, "--"+boundary
	for line := range strings.Lines(body) {
		tail, ok := strings.CutPrefix(line, opening)
		if tail = strings.TrimRight(tail, " \t\r\n"); ok && boundary != "" && (tail == "" || tail == "--") {
			before = trimLineEnd(body[:start])
			return before, body[len(before) : start+len(line)], tail == "--"
		}
		start += len(line)
	}
	return body, "", false
}

func firstLine(s string) string { return s[:cmp.Or(strings.IndexByte(s, '\n')+1, len(s))] }

func trimLineEnd(s string) string { return strings.TrimSuffix(strings.TrimSuffix(s, "\n"), "\r") }
