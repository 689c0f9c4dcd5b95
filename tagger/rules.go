package tagger

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// A Rule finds entities of one type without a model; see [Options.Rules]. Get
// one from [Names] or [Pattern]. It is immutable, and many taggers may share it.
type Rule = stage.Rule

// Names returns a rule that finds the names as whole words, within a sentence.
// Case matters, but not white space, nor the style of quotes and dashes.
func Names(typ string, names ...string) Rule { return stage.Names(typ, names...) }

// Pattern returns a rule that finds the matches of an expression in the text of
// each [Window]. A match takes in the whole of each word that it touches.
func Pattern(typ string, re *regexp.Regexp) Rule { return stage.Pattern(typ, re) }

// ReadNames is like [Names] for a file with one name on each line. The file's
// name is for messages, and the empty encoding means UTF-8 or UTF-16.
func ReadNames(typ string, r io.Reader, name, encoding string) (Rule, error) {
	text, err := textio.ReadAll(r, name, encoding)
	if err != nil {
		return Rule{}, err
	}
	if strings.TrimSpace(text) == "" {
		return Rule{}, fmt.Errorf("%s is empty; put a name on each line", name)
	}
	if line := firstTableRow(text); line > 0 {
		return Rule{}, fmt.Errorf("%s:%d: this looks like a row of a table, which would match nothing; save just the one column of names", name, line)
	}
	list, err := features.ReadGazetteer(strings.NewReader(text), name, "")
	if err != nil {
		return Rule{}, err
	}
	return Names(typ, list.Phrases...), nil
}

// firstTableRow returns the number of the first line, if all have several cells, or
// else of the first that has a tab between two. It returns 0 for a plain list.
func firstTableRow(text string) int {
	const separators = ",; \t\r\n"
	twoCells := regexp.MustCompile(`^(?:"[^"]*"|[^"]*)[,;]\S`)
	number, filled, rows := 0, 0, 0
	for line := range strings.Lines(text) {
		number++
		line = strings.Trim(line, separators)
		if strings.Contains(line, "\t") {
			return number
		}
		if line == "" {
			continue
		}
		if rows == filled && twoCells.MatchString(line) {
			rows++
		}
		filled++
	}
	if rows > 1 && rows == filled {
		return 1
	}
	return 0
}
