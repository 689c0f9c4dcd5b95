package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// A Reading says how a labelled file was understood.
type Reading struct {
	File     string   `json:"file"`
	Word     ColumnID `json:"word"`
	Label    ColumnID `json:"label"`
	Scheme   Scheme   `json:"scheme"`
	Spelling Spelling `json:"spelling,omitzero"`
	// Doubts are reasons to think that the file means something else, each with
	// what to do about it.
	Doubts []string `json:"doubts,omitzero"`
}

// String gives the layout in one line, without the file and the doubts.
func (r *Reading) String() string {
	words, labels := "words in "+r.Word.String(), "plain labels"
	if r.Word.Index < 0 {
		words = "no words"
	}
	if r.Scheme != None {
		labels = r.Scheme.String() + " spans"
	}
	if r.Spelling != (Spelling{}) {
		labels += fmt.Sprintf(" spelt %s and %s", r.Spelling.Respell("I-TYPE"), r.Spelling.Respell("O"))
	}
	return fmt.Sprintf("%s, %s in %v", words, labels, r.Label)
}

// ErrStrayLabel is wrapped by errors about a label that does not fit the spans around it.
var ErrStrayLabel = errors.New("not a label of spans")

// Survey says how the sentences of one file are understood, with their labels in
// the column that [Sentence.FindColumn] finds by this name. Training, evaluation
// and [Reader.Check] all go by it.
//
// Labels that look mostly like spans are never taken as plain labels. If some do
// not fit, Survey returns the reading of the rest, and a [*ParseError] for the
// first that wraps [ErrStrayLabel].
func Survey(sentences []*Sentence, label string) (*Reading, error) {
	v, err := newSurvey(sentences, label)
	if err != nil {
		return nil, err
	}
	for stray := range v.strays() {
		return v.Reading, stray
	}
	return v.Reading, nil
}

// ByFile yields the runs of sentences that come from one file.
func ByFile(sentences []*Sentence) iter.Seq[[]*Sentence] {
	return func(yield func([]*Sentence) bool) {
		for rest := sentences; len(rest) > 0; {
			n := 1
			for n < len(rest) && rest[n].File == rest[0].File {
				n++
			}
			if !yield(rest[:n:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// A survey is a reading with what it rests on.
type survey struct {
	*Reading
	sentences []*Sentence
	given     [][]string // the labels, by sentence
	labels    [][]string // the same, with "?" for strays
	counts    map[string]int
	tokens    int
	faults    map[string]string // why each stray label is one
}

func newSurvey(sentences []*Sentence, label string) (*survey, error) {
	if len(sentences) == 0 {
		return nil, errors.New("there are no sentences")
	}
	v := &survey{sentences: sentences, counts: map[string]int{}}
	for _, s := range sentences {
		id, err := s.FindColumn(label)
		if err != nil {
			return nil, err
		}
		l := s.layout()
		if id.Index == l.Word {
			return nil, s.errorf("%v holds the words, so it cannot be the labels; choose another, or set Options.WordColumn", id)
		}
		if v.Reading == nil {
			v.Reading = &Reading{File: s.File, Word: l.columnID(l.Word), Label: id}
		}
		labels := s.Cells(id)
		for _, label := range labels {
			v.counts[label]++
		}
		v.given, v.tokens = append(v.given, labels), v.tokens+len(labels)
	}
	v.labels = slices.Clone(v.given)
	v.findScheme()
	v.doubtWords()
	v.doubtLabels()
	if label == "" {
		v.doubtDefault()
	}
	return v, nil
}

// findScheme settles the scheme, its spelling, and which labels stray from them.
func (v *survey) findScheme() {
	v.Scheme, v.faults = DetectScheme(slices.Values(v.labels)), map[string]string{}
	if v.Scheme == None && !v.mostlySpans() {
		v.findUnknownSpelling()
		return
	}
	v.Spelling = v.commonestSpelling()
	// BIOES and BILOU cannot both be meant, and L needs a B.
	foreign := "LU"
	if v.withLetters("LU") > v.withLetters("ES") && (v.withLetters("B") > 0 || v.Scheme != None) {
		foreign = "ES"
	}
	for label := range v.counts {
		switch letter := parseLabel(label).letter; {
		case IsPartial(label):
		case letter == 0 || v.Spelling.Respell(label) != label:
			v.faults[label] = fmt.Sprintf(", unlike most; write %s, or a prefix and a type as in %s", v.Spelling.Respell("O"), v.Spelling.Respell("B-PER"))
		case strings.IndexByte(foreign, letter) >= 0:
			v.faults[label] = " in the scheme of the others; use one scheme throughout"
		}
	}
	if len(v.faults) == 0 {
		return
	}
	for i, labels := range v.labels {
		v.labels[i] = slices.Clone(labels)
		for t, label := range labels {
			if v.faults[label] != "" {
				v.labels[i][t] = "?"
			}
		}
	}
	v.Scheme = cmp.Or(DetectScheme(slices.Values(v.labels)), IOB2)
}

// withLetters counts the tokens whose labels have one of the letters.
func (v *survey) withLetters(letters string) (tokens int) {
	for label, n := range v.counts {
		if strings.IndexByte(letters, parseLabel(label).letter) >= 0 {
			tokens += n
		}
	}
	return tokens
}

// mostlySpans reports whether labels of no scheme are slips among spans, and not
// tags of another kind.
func (v *survey) mostlySpans() bool {
	untyped := v.counts["B"] > 0 && v.counts["I"] > 0 && v.counts["O"] > 0
	var spans, strays, spanLabels, strayLabels int
	opens, outside := false, v.withLetters("O") > 0
	for label, n := range v.counts {
		switch l := parseLabel(label); {
		case IsPartial(label) || l.letter == 'O':
		case l.typ != "" || untyped && l.letter != 0:
			spans, spanLabels = spans+n, spanLabels+1
			opens = opens || l.letter == 'B' || l.letter == 'I' || outside && l.spelling == Spelling{}
		default:
			strays, strayLabels = strays+n, strayLabels+1
		}
	}
	if !outside { // one stray may be standing for O throughout
		strayLabels--
	}
	return opens && (strays <= spans && 2*strays < v.tokens || strayLabels < spanLabels)
}

// findUnknownSpelling notices spans that are written in some other way, such as
// "B:PER" and "I:PER".
func (v *survey) findUnknownSpelling() {
	if v.counts["O"] == 0 {
		return
	}
	var marked []string
	paired := false
	for label := range v.counts {
		front, inFront := strings.CutPrefix(label, "B")
		back, inBack := strings.CutSuffix(label, "B")
		paired = paired || len(label) > 2 && (inFront && v.counts["I"+front] > 0 || inBack && v.counts[back+"I"] > 0)
		if inFront || inBack || strings.HasPrefix(label, "I") || strings.HasSuffix(label, "I") {
			marked = append(marked, label)
		}
	}
	if paired && 2*len(marked) >= len(v.counts) {
		for _, label := range marked {
			v.faults[label] = " as they are usually written; put a hyphen after the prefix, as in B-PER"
		}
	}
}

func (v *survey) commonestSpelling() Spelling {
	votes := map[Spelling]int{}
	for label, n := range v.counts {
		if l := parseLabel(label); l.letter != 0 && l.letter != 'O' && !IsPartial(label) {
			votes[l.spelling] += n
		}
	}
	var best Spelling
	for spelling, n := range votes { // ties go to the spelling that sorts first, which the standard one does
		if n > votes[best] || n == votes[best] && spelling.join('B', "X") < best.join('B', "X") {
			best = spelling
		}
	}
	best.LowerO = v.counts["o"] > v.counts["O"]
	return best
}

// strays yields an error for each token with a stray label.
func (v *survey) strays() iter.Seq[error] {
	return func(yield func(error) bool) {
		if len(v.faults) == 0 {
			return
		}
		for i, s := range v.sentences {
			for t, label := range v.given[i] {
				fault := v.faults[label]
				if fault != "" && !yield(&ParseError{s.File, s.LineOf(t), fmt.Errorf("label %.40q is %w%s", label, ErrStrayLabel, fault)}) {
					return
				}
			}
		}
	}
}
