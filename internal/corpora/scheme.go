package corpora

import (
	"fmt"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// ConvertScheme is [corpus.Scheme.Convert] for the labels of s, but refuses to
// start or end a span where a partial label leaves that open.
func ConvertScheme(scheme corpus.Scheme, s *corpus.Sentence, labels []string) ([]string, error) {
	const starting, ending = "BSU", "ELSU"
	converted := scheme.Convert(labels)
	gains := func(t int, prefixes string) bool {
		return 0 <= t && t < len(labels) && hasPrefix(converted[t], prefixes) && !hasPrefix(labels[t], prefixes)
	}
	for t, label := range labels {
		if corpus.IsPartial(label) && (gains(t-1, ending) || gains(t+1, starting)) {
			err := fmt.Errorf("label %.40q leaves the edge of the span beside it open, so that cannot be written in %v; give the word a whole label", label, scheme)
			return nil, &corpus.ParseError{File: s.File, Line: s.LineOf(t), Err: err}
		}
	}
	return converted, nil
}

func hasPrefix(label, prefixes string) bool {
	prefix, _ := corpus.SplitLabel(label)
	return strings.IndexByte(prefixes, prefix) >= 0
}
