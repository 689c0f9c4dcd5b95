package corpus

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/lazy"
)

const (
	maxProblems  = 100_000
	longSentence = 1000 // words
)

// garbled matches the replacement character, and UTF-8 that was read as Latin-1.
var garbled = lazy.Regexp("\ufffd|Ã[\u0080-\u00bf]|â€")

// A Summary says what a corpus holds and what is wrong with it. Sentences that
// cannot be read are not counted.
type Summary struct {
	File       string         `json:"file"`
	Format     Format         `json:"format"`
	Scheme     Scheme         `json:"scheme"`
	Documents  int            `json:"documents"` // that are marked
	Sentences  int            `json:"sentences"`
	Duplicates int            `json:"duplicates"` // sentences with the words of an earlier one
	Tokens     int            `json:"tokens"`
	Longest    int            `json:"longest"` // words in a sentence
	Labels     map[string]int `json:"labels"`
	Spans      map[string]int `json:"spans"`           // by type
	Problems   []Problem      `json:"problems"`        // in order of line
	Layout     *Reading       `json:"layout,omitzero"` // nil if there are no labels
}

// A Problem is an error in a corpus, or a warning about what may be one.
type Problem struct {
	Line    int    `json:"line"` // 0 for the file as a whole
	Warning bool   `json:"warning"`
	Message string `json:"message"`
	Err     error  `json:"-"` // whose text is the message
}

// Check reads on past errors to the end of the file, and examines the words
// and the named column of labels; see [Survey].
func (r *Reader) Check(label string) *Summary {
	c := &Summary{File: r.name, Labels: map[string]int{}, Spans: map[string]int{}, Problems: []Problem{}}
	r.opts.Warn = func(e *ParseError) { c.warnf(e.Line, "%v", e.Err) }
	var sentences []*Sentence
	seen := map[string]bool{} // sentences, by their words
	unlabelled := false       // some sentence lacked the column, which is reported once
	for len(c.Problems) < maxProblems {
		s, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			c.add(err)
			if errors.Is(err, r.err) {
				break
			}
			continue
		}
		c.checkWords(s, seen)
		if _, err := s.FindColumn(label); err == nil {
			sentences = append(sentences, s)
		} else if !unlabelled {
			c.add(err)
			c.Problems[len(c.Problems)-1].Warning = label == "" // an error only if it was asked for
			unlabelled = true
		}
	}
	if len(c.Problems) >= maxProblems {
		c.errorf(0, "stopped after %d problems; mend those first, or set %v", maxProblems, advice.Format)
	} else if c.Sentences == 0 && len(c.Problems) == 0 {
		c.errorf(0, "no sentences; check that it is the file you meant")
	}
	c.Format = r.format
	if len(sentences) > 0 {
		c.checkLabels(sentences, label)
	}
	slices.SortStableFunc(c.Problems, func(a, b Problem) int { return a.Line - b.Line })
	return c
}

func (c *Summary) add(err error) {
	line := 0
	if e, ok := errors.AsType[*ParseError](err); ok {
		line, err = e.Line, e.Err
	}
	c.errorf(line, "%v", err)
}

func (c *Summary) errorf(line int, format string, args ...any) {
	err := advice.Errorf(format, args...)
	c.Problems = append(c.Problems, Problem{Line: line, Message: err.Error(), Err: err})
}

func (c *Summary) warnf(line int, format string, args ...any) {
	c.errorf(line, format, args...)
	c.Problems[len(c.Problems)-1].Warning = true
}

func (c *Summary) checkWords(s *Sentence, seen map[string]bool) {
	c.Sentences++
	c.Tokens += s.Len()
	c.Longest = max(c.Longest, s.Len())
	if s.NewDocument {
		c.Documents++
	}
	if s.Len() > longSentence {
		c.warnf(s.Line, "sentence has %d words; if it is several, mark where they end", s.Len())
	}
	if s.Layout.Word < 0 {
		return
	}
	key := norm.NFC.String(strings.Join(s.Words(), "\n"))
	if seen[key] {
		c.Duplicates++
	}
	seen[key] = true
	for t, word := range s.Words() {
		if strings.TrimSpace(word) == "" {
			c.warnf(s.LineOf(t), "blank token; remove it, or fill it in")
		} else if garbled().MatchString(word) {
			c.warnf(s.LineOf(t), "token %.40q seems to have been decoded wrongly; check %v, or export the file again", word, advice.Encoding)
		}
	}
}

func (c *Summary) checkLabels(sentences []*Sentence, column string) {
	v, err := newSurvey(sentences, column)
	if err != nil {
		c.add(err)
		return
	}
	c.Layout, c.Scheme = v.Reading, v.Scheme
	for _, doubt := range v.doubts {
		c.warnf(0, "%w", doubt)
	}
	for stray := range v.strays() {
		c.add(stray)
	}
	firstLine := map[string]int{}
	for i, s := range sentences {
		labels := make([]string, len(v.given[i]))
		for t, label := range v.given[i] {
			label = norm.NFC.String(label)
			if c.Labels[label] == 0 {
				firstLine[label] = s.LineOf(t)
			}
			c.Labels[label]++
			labels[t] = norm.NFC.String(v.labels[i][t])
		}
		if c.Scheme != None {
			c.checkSpans(s, labels)
		}
	}
	c.checkCase(firstLine)
}

func (c *Summary) checkSpans(s *Sentence, labels []string) {
	for _, span := range AppendSpans(nil, labels) {
		if !IsPartial(labels[span.Start]) {
			c.Spans[span.Type]++
		}
	}
	mend := advice.Errorf("relabel it, or repair all with %v", advice.Scheme)
	prev := ""
	for t, label := range labels {
		switch {
		case IsPartial(prev) || IsPartial(label) || c.Scheme.Allows(prev, label):
		case t == 0:
			c.errorf(s.LineOf(t), "%.40q cannot start a sentence in %v; %w", label, c.Scheme, mend)
		default:
			c.errorf(s.LineOf(t), "%.40q cannot follow %.40q in %v; %w", label, prev, c.Scheme, mend)
		}
		prev = label
	}
	if !IsPartial(prev) && !c.Scheme.Allows(prev, "") {
		c.errorf(s.LineOf(len(labels)-1), "%.40q cannot end a sentence in %v; %w", prev, c.Scheme, mend)
	}
}

// checkCase warns of labels that differ from commoner ones only in case.
func (c *Summary) checkCase(firstLine map[string]int) {
	byCount := func(a, b string) int { return cmp.Or(c.Labels[b]-c.Labels[a], strings.Compare(a, b)) }
	usual := map[string]string{}
	for _, label := range slices.SortedFunc(maps.Keys(c.Labels), byCount) {
		prefix, name := SplitLabel(label)
		if c.Scheme == None {
			name = label
		} else if prefix == 0 {
			continue
		}
		other, ok := usual[strings.ToUpper(name)]
		if !ok {
			usual[strings.ToUpper(name)] = name
			continue
		}
		// In rich sets of tags, such as the Czech, case tells tags apart, so a plain
		// label is suspect only if one of the two is all in lower case.
		suspect := c.Scheme != None || name == strings.ToLower(name) || other == strings.ToLower(other)
		if other != name && suspect {
			c.warnf(firstLine[label], "%.40q differs from %.40q only in case; spell them alike if they mean the same", name, other)
		}
	}
}
