package parts

import (
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/csvrows"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/internal/corpora"
)

// Corpus yields a part for each run of sentences in a file with a word on each
// line. A hidden word keeps its row and its labels.
func Corpus(r io.Reader, o *Options) Parts {
	return func(yield func(Part, error) bool) {
		t := &tape{r: textio.Validate(r, o.File, o.Encoding)}
		strict := o.Options
		strict.Encoding, strict.Model = "", nil
		strict.SkipBad = false // what is skipped would stay in the file
		for run, err := range corpora.Groups(corpus.NewReader(t, o.File, strict).All(), corpus.Documents) {
			if err != nil {
				yield(Part{}, err)
				return
			}
			first, end := t.number+1, run[len(run)-1]
			p, lines, err := t.part(o, first, end.LineOf(end.Len()-1))
			p.cut = func(c *cutter) error {
				c.addRun(run, first, lines)
				return nil
			}
			if !yield(p, err) || err != nil {
				return
			}
		}
		p := t.rest(o)
		p.cut = func(c *cutter) error {
			for _, line := range split(c.source, span{0, len(c.source)}, "\r\n") {
				c.addOtherLine(line)
			}
			return nil
		}
		yield(p, nil)
	}
}

// addRun covers some lines, of which the first has a given number.
func (c *cutter) addRun(run []*corpus.Sentence, first int, lines []span) {
	for _, s := range run {
		last := s.LineOf(s.Len() - 1)
		own := lines[:last+1-first]
		if s.Layout.Format == corpus.CoNLLU {
			c.addTree(s, first, own)
		} else {
			c.addRows(s, first, own)
		}
		first, lines = last+1, lines[len(own):]
	}
}

func (c *cutter) addRows(s *corpus.Sentence, first int, lines []span) {
	var field sentence
	words, t := s.Words(), 0
	for i, line := range lines {
		if first+i < s.LineOf(t) {
			c.addOtherLine(line)
			continue
		}
		form := words[t]
		cells := c.cellsOfWord(line, s.Layout.Format)
		isWord := func(cell span) bool { return c.text(cell) == form }
		column := s.Layout.Word
		if column >= len(cells) || !isWord(cells[column]) {
			column = slices.IndexFunc(cells, isWord)
		}
		var copies []span
		for j, cell := range cells {
			if j == column || resembles(c.text(cell), form) {
				copies = append(copies, cell)
			} else {
				c.addAnnotation("", cell)
			}
		}
		field.add(form, true, copies...)
		t++
	}
	c.addSentence(field)
}

func (c *cutter) cellsOfWord(line span, format corpus.Format) (spans []span) {
	text := c.text(line)
	if format != corpus.CSV && strings.Contains(text, "\t") {
		return split(c.source, line, "\t")
	} else if format != corpus.CSV {
		return split(c.source, line, " ")
	}
	separator := csvrows.Separator(text)
	for _, cell := range cellsOf(c.source, line, separator, csvrows.Split(text, separator, 0)) {
		if cell.syntax == tagger.CSVCell {
			cell.span = span{cell.start + 1, cell.end - 1}
		}
		spans = append(spans, cell.span)
	}
	return spans
}

// split returns the pieces of a span between any of some separators, without spaces around them.
func split(source string, s span, separators string) (pieces []span) {
	for at := s.start; at < s.end; at++ {
		length := strings.IndexAny(source[at:s.end], separators)
		if length < 0 {
			length = s.end - at
		}
		piece := source[at : at+length]
		if trimmed := strings.Trim(piece, " "); trimmed != "" {
			start := at + strings.Index(piece, trimmed)
			pieces = append(pieces, span{start, start + len(trimmed)})
		}
		at += length
	}
	return pieces
}

// resembles reports whether a cell may be a word in another form, such as its lemma.
func resembles(cell, word string) bool {
	const stem = 3
	if !strings.ContainsFunc(word, unicode.IsLetter) { // or it could be the number of a row
		return len(word) > stem && cell == word
	}
	letters := []rune(strings.ToLower(word))
	hasStem := len(letters) >= stem && strings.HasPrefix(strings.ToLower(cell), string(letters[:stem]))
	return !isSpanLabel(cell) && (strings.EqualFold(cell, word) || hasStem && !isTag(cell))
}

// isSpanLabel reports whether a text is like B-PER.
func isSpanLabel(text string) bool {
	prefix, typ := corpus.SplitLabel(text)
	return prefix != 0 && !strings.ContainsFunc(typ, func(r rune) bool { return r != '_' && (r < 'A' || r > 'Z') })
}

// isTag reports whether a text is too short and plain for anything but a label or an index.
func isTag(text string) bool {
	const longest = 6
	return len(text) <= longest && !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || unicode.IsLower(r) })
}

// addAnnotation covers what stands beside a word, unless it is a label.
func (c *cutter) addAnnotation(name string, s span) {
	text := c.text(s)
	if prefix, typ := corpus.SplitLabel(text); !isTag(text) && (prefix == 0 || strings.ContainsAny(typ, "@ 0123456789")) {
		c.addValue(name, s, tagger.Verbatim)
	}
}

// structuralKeys start the comments that tools need as they are.
var structuralKeys = []string{"sent_id", "newdoc", "newpar", "global.", "weight", "begin document", "end document"}

// addOtherLine covers one without a word: a comment, a marker or the headings.
func (c *cutter) addOtherLine(line span) {
	text := c.text(line)
	if !strings.HasPrefix(text, "#") {
		for _, cell := range split(c.source, line, " \t,;|\"") {
			if c.text(cell) != "-DOCSTART-" {
				c.addAnnotation("", cell)
			}
		}
		return
	}
	key, value := splitComment(c.source, line)
	if !slices.ContainsFunc(structuralKeys, func(k string) bool { return strings.HasPrefix(strings.TrimLeft(text, "# "), k) }) {
		c.addValue(key, value, tagger.Verbatim)
	}
}

// splitComment takes "# key = value" apart. Any other comment is all value.
func splitComment(source string, line span) (key string, value span) {
	key, rest, found := strings.Cut(source[line.start+1:line.end], "=")
	key = strings.TrimSpace(key)
	if !found || strings.ContainsAny(key, " @") {
		return "", span{line.start + 1, line.end}
	}
	return key, span{line.end - len(rest), line.end}
}

var labelledRow = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\t,;]"?(O|[BIESLU]-[A-Za-z_.-]+|NOUN|PROPN|VERB|AUX|PRON|DET|ADP|ADJ|ADV|NUM|PUNCT|NNP?S?|VB[DGNPZ]?|DT|IN|JJ|RB|PRP)"?($|[\t,;])`)
})

// Cells is [Corpus] for CSV or TSV with a word in each row, and otherwise [table].
func Cells(r io.Reader, o *Options) Parts {
	isCorpus := len(o.Fields) == 0 && (o.WordColumn != "" || o.SentenceColumn != "")
	if len(o.Fields) == 0 && !isCorpus {
		r, isCorpus = hasWords(r)
	}
	if isCorpus {
		return Corpus(r, o)
	}
	return table(r, o)
}

// hasWords reports whether a table has a labelled word in each row, and returns all of r.
func hasWords(r io.Reader) (all io.Reader, found bool) {
	const sample = 20
	rows, labelled, long := 0, 0, 0
	all = textio.Peek(r, func(line string) bool {
		if line != "" && line[0] != '#' {
			rows++
			if label := labelledRow().FindStringSubmatch(line); label != nil && strings.Count(line, " ") < 2 {
				labelled++
				long += min(len(label[1])-1, 1) // O alone may be a blood group
			}
		}
		return rows < sample && rows-labelled <= max(2, labelled) || rows == labelled && long == 0 && rows < 50*sample
	})
	return all, 2*labelled > rows && long > 0
}
