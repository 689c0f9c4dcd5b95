package mail

import (
	"io"
	"iter"
	"strings"

	"github.com/chaintag/chaintag/tagger"
)

// Wrapped lines are a markup, so that a name is found across them and redaction keeps them.

// unwrapping returns the markup that has the runs of a whole text.
func unwrapping(runs func(text string, yield func(tagger.Run) bool)) tagger.Markup {
	return func(r io.Reader) iter.Seq2[tagger.Run, error] {
		return func(yield func(tagger.Run, error) bool) {
			text, err := io.ReadAll(r)
			if err != nil {
				yield(tagger.Run{}, err)
				return
			}
			runs(string(text), func(run tagger.Run) bool { return yield(run, nil) })
		}
	}
}

// flowed returns the markup of format=flowed (RFC 3676), in which a line that
// ends in a space goes on in the next, if that is quoted as deeply.
func flowed(deletesSpace bool) tagger.Markup {
	const signatureRule = "-- "
	return unwrapping(func(body string, yield func(tagger.Run) bool) {
		softBreak, depth := "", 0 // of the line before
		for line := range strings.Lines(body) {
			unquoted := strings.TrimLeft(line, ">")
			text := strings.TrimPrefix(unquoted, " ")
			words := trimLineEnd(text)
			margin := tagger.Run{Source: softBreak + line[:len(line)-len(text)]}
			switch {
			case softBreak == "":
			case len(line)-len(unquoted) != depth || words == "" || words == signatureRule:
				margin.Text = "\n"
			case !deletesSpace:
				margin.Text = " "
			}
			softBreak, depth = "", len(line)-len(unquoted)
			if strings.HasSuffix(words, " ") && words != signatureRule {
				text, softBreak = text[:len(words)-1], text[len(words)-1:]
			}
			if !yield(margin) || !yield(tagger.Run{Source: text, Text: text}) {
				return
			}
		}
		yield(tagger.Run{Source: softBreak})
	})
}

// folded returns the markup of calendars and vCards, in which an indented line
// continues the one before, even within a word.
func folded() tagger.Markup {
	return unwrapping(func(body string, yield func(tagger.Run) bool) {
		lineEnd := ""
		for line := range strings.Lines(body) {
			margin := tagger.Run{Source: lineEnd, Text: lineEnd}
			if line[0] == ' ' || line[0] == '\t' {
				margin, line = tagger.Run{Source: lineEnd + line[:1]}, line[1:]
			}
			text := trimLineEnd(line)
			lineEnd = line[len(text):]
			if !yield(margin) || !yield(tagger.Run{Source: text, Text: text}) {
				return
			}
		}
		yield(tagger.Run{Source: lineEnd})
	})
}
