package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/advice"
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
	doubts []error
}

// Warnings returns the doubts as errors, like those that [Options.Warn] is told.
func (r *Reading) Warnings() []error { return r.doubts }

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

// A survey is a [Reading] with the labels that it was made from.
//
// A stray is a label among spans that does not fit their scheme or spelling,
// such as "PER" or "B_PER" among "B-PER" and "O".
type survey struct {
	*Reading
	sentences   []*Sentence
	given       [][]string     // the labels, by sentence
	labels      [][]string     // the same, with "?" for strays
	counts      map[string]int // tokens by label
	tokens      int
	strayAdvice map[string]string // by stray label, the end of its error message
}

func newSurvey(sentences []*Sentence, label string) (*survey, error) {
	if len(sentences) == 0 {
		return nil, errors.New("there are no sentences")
	}
	v := &survey{sentences: sentences, counts: map[string]int{}, strayAdvice: map[string]string{}}
	for _, s := range sentences {
		id, err := s.FindColumn(label)
		if err != nil {
			return nil, err
		}
		l := s.layout()
		if id.Index == l.Word {
			return nil, s.errorf("%v holds the words, so it cannot be the labels; choose another, or set %v", id, advice.WordColumn)
		}
		if v.Reading == nil {
			v.Reading = &Reading{File: s.File, Word: l.columnID(l.Word), Label: id}
		}
		labels := s.Cells(id)
		for _, label := range labels {
			v.counts[label]++
		}
		v.given = append(v.given, labels)
		v.tokens += len(labels)
	}
	v.labels = slices.Clone(v.given)
	v.findScheme()
	v.checkWordColumn()
	v.checkLabelValues()
	if label == "" {
		v.checkDefaultLabel()
	}
	return v, nil
}

// findScheme finds the scheme, its spelling, and the strays.
func (v *survey) findScheme() {
	v.Scheme = DetectScheme(slices.Values(v.labels))
	if v.Scheme == None && !v.mostlySpans() {
		v.findUnknownSpelling()
		return
	}
	v.Spelling = v.commonestSpelling()
	v.findStrays()
	if len(v.strayAdvice) > 0 {
		v.maskStrays()
		v.Scheme = cmp.Or(DetectScheme(slices.Values(v.labels)), IOB2)
	}
}

func (v *survey) findStrays() {
	// BIOES and BILOU cannot both be meant, so the letters of the rarer are
	// foreign. Without any B, though, L and U are no sign of BILOU.
	foreign := "LU"
	if v.withLetters("LU") > v.withLetters("ES") && (v.withLetters("B") > 0 || v.Scheme != None) {
		foreign = "ES"
	}
	for label := range v.counts {
		switch letter := parseLabel(label).letter; {
		case IsPartial(label):
		case letter == 0 || v.Spelling.Respell(label) != label:
			v.strayAdvice[label] = fmt.Sprintf(", unlike most; write %s, or a prefix and a type as in %s", v.Spelling.Respell("O"), v.Spelling.Respell("B-PER"))
		case strings.IndexByte(foreign, letter) >= 0:
			v.strayAdvice[label] = " in the scheme of the others; use one scheme throughout"
		}
	}
}

// maskStrays replaces each stray by "?", which fits any scheme.
func (v *survey) maskStrays() {
	for i, labels := range v.labels {
		v.labels[i] = slices.Clone(labels)
		for t, label := range labels {
			if v.strayAdvice[label] != "" {
				v.labels[i][t] = "?"
			}
		}
	}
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

// mostlySpans reports whether the labels are spans with some mistakes, and not
// tags of another kind.
func (v *survey) mostlySpans() bool {
	untyped := v.counts["B"] > 0 && v.counts["I"] > 0 && v.counts["O"] > 0
	hasOutside := v.withLetters("O") > 0
	var spans, strays struct{ tokens, labels int }
	opensSpan := false
	for label, n := range v.counts {
		switch l := parseLabel(label); {
		case IsPartial(label) || l.letter == 'O':
		case l.typ != "" || untyped && l.letter != 0:
			spans.tokens += n
			spans.labels++
			if l.letter == 'B' || l.letter == 'I' || hasOutside && l.spelling == (Spelling{}) {
				opensSpan = true
			}
		default:
			strays.tokens += n
			strays.labels++
		}
	}
	if !hasOutside { // one stray may be standing for O throughout
		strays.labels--
	}
	fewTokens := strays.tokens <= spans.tokens && 2*strays.tokens < v.tokens
	return opensSpan && (fewTokens || strays.labels < spans.labels)
}

// findUnknownSpelling notices spans that are written in some other way, such as
// "B:PER" and "I:PER".
func (v *survey) findUnknownSpelling() {
	if v.counts["O"] == 0 {
		return
	}
	var marked []string // labels with B or I at either end
	paired := false     // some label with B has a twin with I
	for label := range v.counts {
		afterB, startsWithB := strings.CutPrefix(label, "B")
		beforeB, endsWithB := strings.CutSuffix(label, "B")
		hasTwin := startsWithB && v.counts["I"+afterB] > 0 || endsWithB && v.counts[beforeB+"I"] > 0
		if hasTwin && len(label) > 2 {
			paired = true
		}
		if startsWithB || endsWithB || strings.HasPrefix(label, "I") || strings.HasSuffix(label, "I") {
			marked = append(marked, label)
		}
	}
	if paired && 2*len(marked) >= len(v.counts) {
		for _, label := range marked {
			v.strayAdvice[label] = " as they are usually written; put a hyphen after the prefix, as in B-PER"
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
		if len(v.strayAdvice) == 0 {
			return
		}
		for i, s := range v.sentences {
			for t, label := range v.given[i] {
				advice := v.strayAdvice[label]
				if advice == "" {
					continue
				}
				err := fmt.Errorf("label %.40q is %w%s", label, ErrStrayLabel, advice)
				if !yield(&ParseError{s.File, s.LineOf(t), err}) {
					return
				}
			}
		}
	}
}
