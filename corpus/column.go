package corpus

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/textio"
)

// A ColumnID identifies a column of a file. All names for one column give equal IDs.
type ColumnID struct {
	Index int    `json:"index"`         // from 0; -1 for the words of the CRFsuite format
	Name  string `json:"name,omitzero"` // as the file gives it
	Key   string `json:"key,omitzero"`  // of an entry in CoNLL-U's MISC, in lower case
}

// String returns the number and any name, as in "column 3 (NER)".
func (c ColumnID) String() string {
	name := c.Name
	if c.Key != "" {
		name += " " + c.Key + "="
	}
	if name == "" {
		return "column " + strconv.Itoa(c.Index)
	}
	return fmt.Sprintf("column %d (%s)", c.Index, textio.Printable(name))
}

// Ref returns a name that finds this column, in files of the same kind too.
func (c ColumnID) Ref() string { return cmp.Or(c.Key, c.Name, strconv.Itoa(c.Index)) }

// Column returns a column by its number from 0 or by its name, in either case:
// "word", a field or MISC key of CoNLL-U such as "upos", "ner" in Universal
// NER, or a heading. The empty name gives the default label.
func (s *Sentence) Column(name string) ([]string, error) {
	id, ok := s.namedColumn(name)
	if !ok {
		return nil, s.noColumn(name)
	}
	return s.Cells(id), nil
}

// FindColumn identifies a column by any name that [Sentence.Column] takes. Where
// the file has no such name, "ner", "chunk", "pos", "upos" and "xpos" find the
// one column that has labels of that kind. Its error lists the columns.
func (s *Sentence) FindColumn(name string) (ColumnID, error) {
	id, ok := s.findColumn(name)
	if !ok {
		return id, s.noColumn(name)
	}
	return id, nil
}

// ColumnOrLast is like [Sentence.FindColumn], but returns the cells. If the name
// is not found, is no number, and the file names none of its layers, it returns the
// default label. It is for names that come from another file, as those in a model do.
func (s *Sentence) ColumnOrLast(name string) ([]string, error) {
	id, ok := s.findColumn(name)
	if ok {
		return s.Cells(id), nil
	}
	if _, err := strconv.Atoi(name); err == nil || slices.ContainsFunc(s.layout().Names, isLayerName) {
		return nil, s.noColumn(name)
	}
	return s.Column("")
}

// Cells returns the column that [Sentence.FindColumn] found, or nil if s lacks it.
func (s *Sentence) Cells(id ColumnID) []string {
	switch {
	case id.Index == s.layout().Word:
		return s.Words()
	case id.Key != "":
		return s.miscLayer(id.Key)
	case id.Index < 0 || id.Index >= len(s.Columns):
		return nil
	}
	return s.Columns[id.Index]
}

func (l *Layout) columnID(c int) ColumnID {
	if c < 0 {
		return ColumnID{Index: c}
	}
	return ColumnID{Index: c, Name: l.name(c)}
}

// namedColumn finds a column by its number, its heading or its key in MISC.
func (s *Sentence) namedColumn(name string) (id ColumnID, ok bool) {
	l := s.layout()
	switch {
	case name == "":
		return l.columnID(l.Label), l.Label >= 0
	case strings.EqualFold(name, "word"):
		return l.columnID(l.Word), true
	}
	if c := indexOfColumn(name, l.Names, len(s.Columns)); c >= 0 {
		return l.columnID(c), true
	}
	if s.miscLayer(name) == nil {
		return id, false
	}
	id = l.columnID(l.field(miscField))
	id.Key = strings.ToLower(name)
	return id, true
}

// layerKinds lists what each layer looks like, the likeliest first.
var layerKinds = map[string][]kind{
	"ner":   {spanKind, chunkKind},
	"chunk": {chunkKind, spanKind},
	"upos":  {universalKind, pennKind},
	"xpos":  {pennKind, universalKind},
	"pos":   {pennKind, universalKind},
}

func isLayerName(name string) bool {
	return slices.Contains([]string{"upos", "xpos", "ner", "chunk"}, strings.ToLower(name))
}

// findColumn is like namedColumn, but also finds a layer by what its labels look like.
func (s *Sentence) findColumn(name string) (id ColumnID, ok bool) {
	id, ok = s.namedColumn(name)
	if ok {
		return id, true
	}
	wanted := layerKinds[strings.ToLower(name)]
	if wanted == nil || s.layout().Format == CoNLLU {
		return id, false
	}
	l := s.fullLayout()
	candidates := slices.DeleteFunc(l.labelColumns(), func(c int) bool { return isLayerName(l.name(c)) })
	for _, kind := range wanted {
		alike := slices.DeleteFunc(slices.Clone(candidates), func(c int) bool { return l.kinds[c] != kind })
		if len(alike) > 0 {
			return l.columnID(alike[0]), len(alike) == 1
		}
	}
	// Labels that we do not know can be any layer, if the file has no others.
	if len(candidates) != 1 || candidates[0] != l.Label || slices.ContainsFunc(l.Names, isLayerName) {
		return id, false
	}
	kind := l.kinds[l.Label]
	return l.columnID(l.Label), !kind.isSpans() && !kind.isPOS()
}

// labelColumns lists the columns that are neither words nor numbering.
func (l *Layout) labelColumns() (columns []int) {
	for c := range l.kinds {
		if c != l.Word && (c >= len(l.layers) || l.layers[c] != "") {
			columns = append(columns, c)
		}
	}
	return columns
}

func (s *Sentence) noColumn(name string) error {
	if name == "" {
		return s.errorf("the words have no labels; add a column of them")
	}
	return s.errorf("no column %q; %s", name, s.listColumns(s.layout().Names))
}

// listColumns offers the columns by their names, or else by their first cells.
func (s *Sentence) listColumns(names []string) string {
	if slices.ContainsFunc(names, func(name string) bool { return name != "" }) || s.Len() == 0 {
		return offerColumns(names, len(s.Columns))
	}
	var examples []string
	for c, column := range s.Columns[:min(len(s.Columns), maxSample)] {
		examples = append(examples, fmt.Sprintf("%d (%.30q)", c, strings.Join(column[:min(len(column), 3)], " ")))
	}
	return offerColumns(nil, len(s.Columns)) + ": " + strings.Join(examples, ", ")
}

func offerColumns(names []string, width int) string {
	choices := fmt.Sprintf("give a number from 0 to %d", width-1)
	if named := slices.DeleteFunc(slices.Clone(names), isEmpty); len(named) > 0 {
		choices += " or one of " + textio.Printable(strings.Join(named, ", "))
	}
	return choices
}

// indexOfColumn returns the column with this heading or number, or -1.
func indexOfColumn(name string, names []string, width int) int {
	if c := indexFold(names, name); 0 <= c && c < width {
		return c
	}
	if c, err := strconv.Atoi(name); err == nil && 0 <= c && c < width {
		return c
	}
	return -1
}

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}

// NameLabels replaces each integer in a column of s by the name in that position,
// counted from 0. Other labels stay.
func (s *Sentence) NameLabels(column ColumnID, names []string) error {
	if len(names) == 0 {
		return nil
	}
	labels := s.Cells(column)
	for t, label := range labels {
		n, ok := integerLabel(label)
		if !ok {
			continue
		}
		if n < 0 || n >= len(names) {
			err := advice.Errorf("label %d in %v has no name; %v has %d, for 0 to %d", n, column, advice.LabelNames, len(names), len(names)-1)
			return &ParseError{s.File, s.LineOf(t), err}
		}
		labels[t] = trim(names[n])
	}
	return nil
}

// integerLabel parses a label such as "3", or "3.0" as data frames write it.
func integerLabel(label string) (n int, ok bool) {
	n, err := strconv.Atoi(strings.TrimSuffix(label, ".0"))
	return n, err == nil
}
