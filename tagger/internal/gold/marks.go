package gold

import (
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/corpus"
)

// Marks records, by [Source], the types of span that are marked there. People who add
// a type to a model seldom mark those that it has already, and not in every batch alike.
type Marks map[string]map[string]bool

// Source names the sentences that were labelled together: a file, or a folder of brat's.
func Source(s *corpus.Sentence) string {
	if s.Layout != nil && s.Layout.Format == corpus.Brat {
		return filepath.Dir(s.File)
	}
	return s.File
}

// Add records the types in the labels of a sentence.
func (m Marks) Add(s *corpus.Sentence, labels []string) {
	source := Source(s)
	if m[source] == nil {
		m[source] = map[string]bool{}
	}
	for _, label := range labels {
		for choice := range strings.SplitSeq(label, "|") {
			if class := classOf(choice); class.inSpan {
				m[source][norm.NFC.String(class.name)] = true
			}
		}
	}
}
