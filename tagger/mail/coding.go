package mail

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/emersion/go-message"
	"golang.org/x/text/encoding"

	"github.com/chaintag/chaintag/internal/lazy"
	"github.com/chaintag/chaintag/internal/textio"
)

// A coding is all that lies between the bytes of a body and its text.
type coding struct {
	inMbox   bool // so "From " is escaped
	transfer string
	charset  encoding.Encoding // nil for UTF-8
}

var (
	escapedFrom = lazy.Regexp(`(?m)^>(>*From )`)
	bareFrom    = lazy.Regexp(`(?m)^>*From `)
)

// unwrap undoes all but the charset.
func (c coding) unwrap(body string) (string, error) {
	if c.inMbox && strings.Contains(body, ">From ") {
		body = escapedFrom().ReplaceAllString(body, "$1")
	}
	switch c.transfer {
	case "", "7bit", "8bit", "binary":
		return body, nil
	case "base64": // some programs leave out the padding
		body = strings.TrimRight(strings.Join(strings.Fields(body), ""), "=")
		body += strings.Repeat("=", -len(body)&3)
	}
	var content strings.Builder
	entity, err := message.New(c.header(), strings.NewReader(body))
	if err == nil {
		_, err = io.Copy(&content, entity.Body)
	}
	if err != nil {
		return "", fmt.Errorf("its transfer encoding %.40q cannot be undone: %w", c.transfer, err)
	}
	return content.String(), nil
}

func (c coding) header() (h message.Header) {
	h.Set("Content-Transfer-Encoding", c.transfer)
	return h
}

// wrap encodes text to take the place of an old body.
func (c coding) wrap(text, old, lineEnd string) (body string, err error) {
	body = text
	if c.charset != nil {
		if body, err = encoding.ReplaceUnsupported(c.charset.NewEncoder()).String(text); err != nil {
			return "", err
		}
	}
	if c.transfer == "base64" || c.transfer == "quoted-printable" {
		if body, err = c.encode(body); err != nil {
			return "", err
		}
		body = strings.ReplaceAll(body, "\r\n", lineEnd)
		if c.transfer == "base64" {
			body = trimLineEnd(body) + old[len(strings.TrimRight(old, "\r\n")):]
		} else {
			body = strings.ReplaceAll(body, "="+lineEnd+"--", "="+lineEnd+"=2D-") // or it might be a delimiter
			if strings.HasSuffix(old, "\n") && !strings.HasSuffix(body, "\n") {
				body += "=" + lineEnd
			}
		}
	}
	if c.inMbox && strings.Contains(body, "From ") {
		body = bareFrom().ReplaceAllString(body, ">$0")
	}
	return body, nil
}

// encode applies the transfer encoding.
func (c coding) encode(content string) (string, error) {
	var entity strings.Builder
	w, err := message.CreateWriter(&entity, c.header())
	if err != nil {
		return "", err
	}
	if _, err := io.WriteString(w, content); err != nil {
		return "", err
	}
	err = w.Close()
	_, body, _ := strings.Cut(entity.String(), "\r\n\r\n")
	return body, err
}

// toUTF8 converts from a declared charset, and returns the one that it used.
func toUTF8(content, charset, fallback string) (string, encoding.Encoding, error) {
	switch charset = strings.ToLower(charset); charset {
	case "", "us-ascii", "ascii", "unknown-8bit", "x-unknown":
		if utf8.ValidString(content) {
			return content, nil, nil
		}
		charset = fallback
	}
	e, err := textio.Encoding(charset)
	if err != nil {
		return "", nil, fmt.Errorf("its charset %.40q is unknown", charset)
	}
	if e != nil {
		content, err = e.NewDecoder().String(content)
	}
	return content, e, err
}
