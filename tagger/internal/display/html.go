// Package display shows tagged sentences to people: in a web page, or on a
// terminal. Whatever the text holds, it stays text.
package display

import (
	"fmt"
	"html"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

// PageStart and PageEnd go around the output of [HTML].
const (
	PageStart = `<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Tagged text</title>
<style>
:root { color-scheme: light dark }
body { font: 18px/2.6 system-ui, sans-serif; max-width: 52em; margin: 2em auto; padding: 0 1em }
p { margin: 0 }
p.first { margin-top: 1.2em }
ruby { ruby-position: under; ruby-align: center; white-space: nowrap }
rt { font-size: 10px; opacity: .65; padding: 0 2px }
mark { color: inherit; background: hsl(var(--hue) 85% 55% / .28); border-radius: .3em; padding: .1em .3em }
mark b { font-size: 11px; margin-left: .5em; vertical-align: middle }
.c0 { --hue: 0 } .c1 { --hue: 130 } .c2 { --hue: 45 } .c3 { --hue: 220 } .c4 { --hue: 300 } .c5 { --hue: 180 }
</style>
<main>
`
	PageEnd = "</main>\n"
)

func escape(s string) string { return html.EscapeString(strings.ToValidUTF8(s, "\ufffd")) }

var htmlStyle = style{
	word: func(dst []byte, t *tagger.Token) []byte {
		for _, label := range t.Labels {
			if prefix, _ := corpus.SplitLabel(label); prefix == 0 {
				return fmt.Appendf(dst, `<ruby title="%s">%s<rt>%s</rt></ruby>`, escape(strings.Join(t.Labels, " ")), escape(t.Text), escape(label))
			}
		}
		return append(dst, escape(t.Text)...)
	},
	open: func(dst []byte, e *tagger.Entity) []byte {
		return fmt.Appendf(dst, `<mark class="c%d" title="confidence %.2f">`, colourOf(e.Type), e.Confidence)
	},
	close: func(dst []byte, e *tagger.Entity) []byte {
		return fmt.Appendf(dst, "<b>%s</b></mark>", escape(e.Type))
	},
}

// HTML appends a sentence with its entities marked, and under each word its
// first label that is not of a span.
func HTML(dst []byte, s *tagger.Sentence) []byte {
	dst = append(dst, `<p dir="auto"`...)
	if s.NewParagraph {
		dst = append(dst, ` class="first"`...)
	}
	dst = append(dst, '>')
	dst = htmlStyle.appendSentence(dst, s, false)
	return append(dst, "</p>\n"...)
}
