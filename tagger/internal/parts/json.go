package parts

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/docjson"
	"github.com/chaintag/chaintag/internal/jsonarray"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/internal/redact"
)

// JSONLines yields a part for each line.
func JSONLines(r io.Reader, o *Options) Parts {
	return func(yield func(Part, error) bool) {
		t := &tape{r: r}
		lines := textio.NewDecodedLines(t, o.File, o.Encoding)
		for {
			var fault *textio.Error
			if !lines.Next() {
				fault, _ = errors.AsType[*textio.Error](lines.Recover())
				if fault == nil {
					break
				}
			}
			p, spans, err := t.part(o, lines.Number(), lines.Number())
			if fault != nil {
				p.cut = failing(fault.Err)
			} else if len(bytes.TrimSpace(lines.Bytes())) > 0 {
				p.cut = func(c *cutter) error { return c.addRecord(spans[0]) }
			}
			if !yield(p, err) || err != nil {
				return
			}
		}
		yield(t.rest(o), lines.Err())
	}
}

// wrappedBytes is how much of an object that wraps records is read as one document.
const wrappedBytes = 1 << 20

// JSON yields a part for each item of an array, or for each value at the top of
// the file. Unless fields are named, a long object is cut within its lists of objects.
func JSON(r io.Reader, o *Options) Parts {
	return func(yield func(Part, error) bool) {
		items := jsonarray.NewReader(r, o.File, o.Encoding, textio.MaxLine)
		items.IsList = func(keys []string, first []byte) bool {
			return len(keys) == 0 || len(o.Fields) == 0 && bytes.HasPrefix(first, []byte("{"))
		}
		var pending []byte
		take := func() Part {
			p := Part{Source: string(pending), options: o, cut: (*cutter).addFragment}
			pending = pending[:0]
			return p
		}
		for {
			item, err := items.Next()
			if errors.Is(err, io.EOF) {
				pending = append(pending, items.Rest()...)
				yield(take(), nil)
				return
			} else if err != nil {
				yield(Part{}, err)
				return
			}
			pending = append(append(pending, item.Before...), item.Value...)
			if item.Key != "" && len(pending) < wrappedBytes {
				continue
			}
			p := take()
			if len(o.Fields) > 0 {
				p.line, p.Instead = item.Line, string(item.Before)+"null"
				p.cut = func(c *cutter) error { return c.addRecord(span{len(item.Before), len(c.source)}) }
			}
			if !yield(p, nil) {
				return
			}
		}
	}
}

func (c *cutter) addRecord(s span) error {
	if !json.Valid([]byte(strings.TrimSuffix(c.text(s), "\x1a"))) {
		return errors.New("this is not a JSON object; put one whole record on each line")
	}
	w := walker{cutter: c}
	w.walk(s)
	if len(c.Fields) > 0 && !w.matched {
		return advice.Errorf("the record has no field %q; name one of %.40q with %v", strings.Join(c.Fields, `" or "`), w.choices, advice.Field)
	}
	return nil
}

// addFragment covers valid JSON that may start and end within lists.
func (c *cutter) addFragment() error {
	w := walker{cutter: c}
	w.walk(span{0, len(c.source)})
	return nil
}

// A walker goes through the strings and numbers of JSON.
type walker struct {
	*cutter
	stack    []level
	level    // the innermost
	matched  bool
	labelled bool     // it has had words, so tags may follow
	choices  []string // some keys of the record
}

// A level is what is known of the values at one depth. Lists add nothing to a path.
type level struct {
	path    string // of the object, with a dot after it; only kept while it may lead to a field
	key     string
	covered bool // the member under that key is
	within  bool // the whole object is
}

var wordKeys = []string{"tokens", "words"}

// maxChoices is how many names a message lists.
const maxChoices = 30

func (w *walker) walk(s span) {
	w.within = len(w.Fields) == 0
	w.covered = w.within
	for at := s.start; at < s.end; {
		token := span{at, at + 1}
		switch b := w.source[at]; {
		case b == '{':
			w.stack = append(w.stack, w.level)
			w.level = level{path: w.innerPath(), within: w.covered}
		case b == '}' && len(w.stack) > 0:
			w.level, w.stack = w.stack[len(w.stack)-1], w.stack[:len(w.stack)-1]
		case b == '[' && w.covered && slices.Contains(wordKeys, w.key):
			token.end = w.addWords(token.end)
		case b == '"':
			token.end = endOfString(w.source, at)
			w.addString(token)
		case b == '-' || '0' <= b && b <= '9':
			token.end = len(w.source) - len(strings.TrimLeft(w.source[at:], "+-.0123456789eE"))
			if w.covered && (redact.IsEvidence(w.key) || mayBeCard(w.text(token))) {
				w.addValue(w.key, token, tagger.JSONValue)
			}
		}
		at = token.end
	}
}

// mayBeCard reports whether a number is whole, and longer than a time in milliseconds.
func mayBeCard(number string) bool { return len(number) > 13 && !strings.ContainsAny(number, "-.eE") }

func (w *walker) innerPath() string {
	path := w.path + w.key + "."
	switch {
	case len(w.stack) == 1:
		return ""
	case slices.ContainsFunc(w.Fields, func(field string) bool { return strings.HasPrefix(field, path) }):
		return path
	}
	return "\x00" // which starts no field, and does not grow
}

const whiteSpace = " \t\r\n"

func (w *walker) addString(s span) {
	if !strings.HasPrefix(strings.TrimLeft(w.source[s.end:], whiteSpace), ":") {
		text := strings.Trim(w.text(s), `"`)
		if isLabel := isSpanLabel(text) || w.labelled && isTag(text) && !redact.IsEvidence(w.key); w.covered && !isLabel {
			w.addValue(w.key, s, tagger.JSONValue)
		}
		return
	}
	w.key, _ = docjson.Unquote(w.text(s))
	w.covered = w.within || slices.Contains(w.Fields, w.path+w.key)
	w.matched = w.matched || w.covered
	if w.within && w.isData(w.key) {
		w.addValue("", s, tagger.JSONValue)
	}

	if len(w.stack) == 1 && len(w.choices) < maxChoices {
		w.choices = append(w.choices, w.key)
	}
}

// addWords reads the strings at the start of a list as a sentence, and returns where they end.
func (w *walker) addWords(at int) int {
	var s sentence
	for {
		at = len(w.source) - len(strings.TrimLeft(w.source[at:], whiteSpace+","))
		if !strings.HasPrefix(w.source[at:], `"`) {
			w.addSentence(s)
			w.labelled = w.labelled || len(s.words) > 0
			return at
		}
		end := endOfString(w.source, at)
		form, _ := docjson.Unquote(w.source[at:end])
		s.add(form, true, span{at + 1, end - 1})
		at = end
	}
}

func endOfString(source string, start int) int {
	at := start + 1
	for source[at] != '"' {
		if source[at] == '\\' {
			at++
		}
		at++
	}
	return at + 1
}
