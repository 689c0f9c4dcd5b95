package tagger

import (
	"fmt"
	"io"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger/internal/redact"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// A Rule finds entities of one type without a model; see [Options.Rules]. Get
// one from [Names] or [Pattern]. It is immutable, and many taggers may share it.
type Rule = stage.Rule

// Names returns a rule that finds the names as whole words, within a sentence.
// Case matters, but not white space, nor the style of quotes and dashes.
// A [Redactor] finds them across the ends of sentences too.
func Names(typ string, names ...string) Rule { return stage.Names(typ, names, redact.Listed(names)) }

// Pattern returns a rule that finds the matches of an expression in the text of
// each [Window]. A match takes in the whole of each word that it touches.
//
// If the expression has just one group that captures, only that is marked, as in
// `account (\d+)`. But a group without a name marks nothing if it is there to hold
// alternatives or to be repeated, as in `(PO|SO)-\d+` and `\d+(-\d+)?`.
func Pattern(typ string, re *regexp.Regexp) Rule {
	if re == nil {
		return Rule{}
	}
	group := markedGroup(re)
	return stage.Pattern(typ, re, group, redact.Matching(re, group))
}

// markedGroup returns 1 if an expression marks its group, or else 0 for the whole match.
func markedGroup(re *regexp.Regexp) int {
	if re.NumSubexp() != 1 {
		return 0
	}
	tree, err := syntax.Parse(re.String(), syntax.Perl)
	isCapture := func(part *syntax.Regexp) bool { return part.Op == syntax.OpCapture }
	standsOnce := err == nil && tree.Op == syntax.OpConcat && slices.ContainsFunc(tree.Sub, isCapture)
	// The tree has no alternatives where the parser could merge them, so look at the text.
	hasAlternatives := regexp.MustCompile(`(^|[^\\])\(([^?\\)]|\\.)([^\\)]|\\.)*\|`).MatchString(re.String())
	if re.SubexpNames()[1] != "" || standsOnce && !hasAlternatives {
		return 1
	}
	return 0
}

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
