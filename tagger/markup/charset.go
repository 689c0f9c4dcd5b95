package markup

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/chaintag/chaintag/internal/textio"
)

// headSize is how far a declaration is looked for. The standard asks for 1,024
// bytes, but browsers also honour one that comes after long scripts.
const headSize = 64 << 10

// DecodeHTML returns a page in UTF-8, ready for [HTML]. Give it the file as it
// is: it undoes gzip, and converts from the encoding that a byte-order mark
// shows, or else from the named one, or else from the one that the page declares.
// A page with none of these is UTF-8, and passes through unchanged.
//
// The charset that it returns is the named or the declared one, or "".
func DecodeHTML(r io.Reader, encoding string) (page io.Reader, charset string, err error) {
	r, err = textio.Gunzip(r)
	if err != nil {
		return nil, "", err
	}
	if encoding == "" {
		buffered := bufio.NewReaderSize(r, headSize)
		head, err := buffered.Peek(headSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, "", err
		}
		r, encoding = buffered, declaredCharset(head)
	}
	page, err = textio.Decode(r, encoding)
	return page, encoding, err
}

// declaredCharset returns the first known charset that a <meta> names, or else
// that of an XML declaration.
func declaredCharset(head []byte) string {
	z, ofXML := html.NewTokenizer(bytes.NewReader(head)), ""
	for z.Next() != html.ErrorToken {
		t := z.Token()
		if t.Type == html.CommentToken && strings.HasPrefix(t.Data, "?xml ") {
			ofXML = knownCharset(valueAfter(t.Data, "encoding"))
		}
		if t.Data != "meta" {
			continue
		}
		values := map[string]string{}
		for _, a := range t.Attr {
			values[a.Key] = strings.ToLower(a.Val)
		}
		if values["charset"] == "" && values["http-equiv"] == "content-type" {
			values["charset"] = valueAfter(values["content"], "charset")
		}
		if charset := knownCharset(values["charset"]); charset != "" {
			return charset
		}
	}
	return ofXML
}

// valueAfter returns x from `key=x` or `key="x"`.
func valueAfter(s, key string) string {
	_, value, _ := strings.Cut(s, key)
	value = strings.TrimLeft(value, `="'`+whiteSpace)
	return value[:strings.IndexAny(value+";", `;"'`+whiteSpace)]
}

// knownCharset returns the charset that the standard takes a label for, or "".
func knownCharset(label string) string {
	e, err := htmlindex.Get(label)
	if err != nil {
		return ""
	}
	switch name, _ := htmlindex.Name(e); name {
	case "utf-16le", "utf-16be": // which the label could not have been read in
		return "utf-8"
	case "x-user-defined":
		return "windows-1252"
	case "replacement":
		return ""
	default:
		return name
	}
}
