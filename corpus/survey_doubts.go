package corpus

import (
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/advice"
)

// enoughTokens is the least sample in which counts of distinct cells are compared.
const enoughTokens = 20

func (v *survey) doubtf(format string, args ...any) {
	doubt := advice.Errorf(format, args...)
	v.doubts = append(v.doubts, doubt)
	v.Doubts = append(v.Doubts, doubt.Error())
}

// sample returns cells of a column from all over the file, in whole sentences.
func (v *survey) sample(c int) (cells []string) {
	const sentences = 200
	for i := 0; i < len(v.sentences); i += 1 + len(v.sentences)/sentences {
		if s := v.sentences[i]; c < len(s.Columns) {
			cells = append(cells, s.Columns[c]...)
		}
	}
	return cells
}

// checkWordColumn tests a guessed column of words against the whole file.
func (v *survey) checkWordColumn() {
	l := v.sentences[0].layout()
	if !l.wordGuessed {
		return
	}
	mend := advice.Errorf("if the words are elsewhere, set %v", advice.WordColumn)
	words := v.sample(l.Word)
	switch kind := kindOf(words); {
	case kind == numberKind:
		v.doubtf("%v was taken for the words, but holds only numbers; %w", v.Word, mend)
	case kind != textKind && len(words) > 2:
		v.doubtf("%v was taken for the words, but looks like labels; %w", v.Word, mend)
	case len(words) >= enoughTokens:
		for c := range l.kinds {
			if other := v.sample(c); distinct(other) > 2*distinct(words) && kindOf(other) == textKind {
				v.doubtf("%v was taken for the words, but %v is more varied; %w", v.Word, l.columnID(c), mend)
				return
			}
		}
	}
}

// checkLabelValues notes labels that are integers, mostly "_", or mostly ill-formed spans.
func (v *survey) checkLabelValues() {
	integers := true
	for label := range v.counts {
		_, ok := integerLabel(label)
		integers = integers && ok
	}
	switch {
	case integers:
		v.doubtf("the labels are integers, so each counts as a class of single words; if they stand for spans, set %v, as in O,B-PER,I-PER", advice.LabelNames)
	case v.Scheme == None: // the other doubts are about spans
	case v.withLetters("O") == 0 && 2*v.counts["_"] > v.tokens:
		v.doubtf(`most labels are "_", which leaves a word unlabelled; write O for a word outside any span`)
	case v.Scheme != IOB2:
		var spans, wellFormed []Span
		for _, labels := range v.labels {
			if !slices.ContainsFunc(labels, IsPartial) {
				spans = AppendSpans(spans, labels)
				wellFormed = v.Scheme.AppendStrictSpans(wellFormed, labels)
			}
		}
		if 2*len(wellFormed) < len(spans) {
			v.doubtf("only %d of %d spans are well-formed in %v; look for a label of another scheme", len(wellFormed), len(spans), v.Scheme)
		}
	}
}

// checkDefaultLabel names other columns that the user may have meant: those with
// spans other than syntactic chunks.
func (v *survey) checkDefaultLabel() {
	l := v.sentences[0].layout()
	var others []string
	for _, c := range l.labelColumns() {
		if cells := v.sample(c); c != l.Label && kindOf(cells) == spanKind {
			others = append(others, l.columnID(c).String())
		}
	}
	if len(others) > 0 {
		v.doubtf("%v was taken for the labels, but there are spans in %s too; to be sure, name the label column with %v", v.Label, strings.Join(others, " and "), advice.EvalLabel)
	}
}
