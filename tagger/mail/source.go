package mail

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/docjson"
	"github.com/chaintag/chaintag/tagger"
)

// Source returns the message as a document, and how many attachments it passed
// over because they are not text. An error is a [*corpus.ParseError].
//
// The document's Text, into which offsets point, is the subject and then what a
// reader sees of each text part, with empty lines between them. Its Input is an
// object of the decoded header, with names in small letters. The values of a
// field that is repeated are joined by line ends.
func (m Message) Source() (source tagger.Source, passedOver int, err error) {
	root, err := m.parse()
	if err != nil {
		return tagger.Source{}, 0, err
	}
	texts, err := root.appendMessage(nil)
	if err != nil {
		return tagger.Source{}, 0, m.fault(err)
	}
	return tagger.Source{Text: strings.Join(texts, "\n\n"), Input: root.header.json()}, root.attachments(), nil
}

func (p *part) appendMessage(texts []string) ([]string, error) {
	subject, _ := decodeWords(p.header.get("subject"))
	return p.appendBody(appendText(texts, subject))
}

func (p *part) appendBody(texts []string) (_ []string, err error) {
	switch {
	case p.err != nil:
		return nil, fmt.Errorf("a part of type %.40q cannot be read: %w", p.mediaType, p.err)
	case p.nested != nil:
		return p.nested.appendMessage(texts)
	case p.text != nil:
		text, err := seen(*p.text)
		return appendText(texts, text), err
	case p.mediaType == "multipart/alternative":
		best, err := p.bestAlternative()
		return append(texts, best...), err
	}
	for _, s := range p.sections {
		if s.isPart {
			if texts, err = s.appendBody(texts); err != nil {
				return nil, err
			}
		}
	}
	return texts, nil
}

// bestAlternative returns the texts of the last one that has any, as a mail
// program would show it. A calendar's entry or the like is the last resort.
func (p *part) bestAlternative() (best []string, err error) {
	for _, s := range slices.Backward(p.sections) {
		if !s.isPart {
			continue
		}
		texts, fault := s.appendBody(nil)
		switch {
		case fault != nil:
			err = fault
		case len(texts) == 0:
		case s.text == nil, s.mediaType == "text/html", s.mediaType == "text/plain":
			return texts, nil
		default:
			best = texts
		}
	}
	return best, err
}

func appendText(texts []string, text string) []string {
	if text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")); text != "" {
		return append(texts, text)
	}
	return texts
}

// seen returns what a reader sees of a text.
func seen(f tagger.Field) (string, error) {
	if f.Markup == nil {
		return f.Text, nil
	}
	var text strings.Builder
	for run, err := range f.Markup(strings.NewReader(f.Text)) {
		if err != nil {
			return "", err
		}
		if !run.Hidden {
			text.WriteString(run.Text)
		}
	}
	return text.String(), nil
}

// attachments counts the parts that are not text.
func (p *part) attachments() (n int) {
	switch {
	case p.nested != nil:
		return p.nested.attachments()
	case p.text == nil && p.sections == nil:
		return 1
	}
	for _, s := range p.sections {
		n += s.attachments()
	}
	return n
}

func (h header) json() []byte {
	var names []string
	values := map[string][]string{}
	for _, f := range h {
		if values[f.name] == nil {
			names = append(names, f.name)
		}
		text, _ := decodeWords(f.value)
		values[f.name] = append(values[f.name], text)
	}
	var w docjson.Writer
	w.Raw("{")
	for i, name := range names {
		if i > 0 {
			w.Raw(",")
		}
		w.String(name)
		w.Raw(":")
		w.String(strings.Join(values[name], "\n"))
	}
	w.Raw("}")
	return w.Bytes
}
