package corpus

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/textio"
)

// field returns the column that holds a field of CoNLL-U, or -1. CoNLL-U Plus
// may have them in any order, or lack some.
func (l Layout) field(field int) int {
	switch {
	case l.Format == CoNLLU:
		return field
	case l.isPlus:
		return indexFold(l.Names, conlluLayout.Names[field])
	}
	return -1
}

// adaptToPlus adapts a layout to CoNLL-U Plus. Its layers are those that CoNLL-U
// has, and the file's custom columns, of which the first is the default label.
func (l *Layout) adaptToPlus(formIsWord bool) {
	l.isPlus = true
	if form := l.field(formField); formIsWord && form >= 0 {
		l.Word = form
	}
	custom := -1
	for c, name := range slices.Backward(l.Names) {
		switch field := indexFold(conlluLayout.Names, name); {
		case c == l.Word:
		case field < 0 && name != "":
			custom = c
		case field >= len(conlluLayout.layers):
			l.layers[c] = ""
		case field >= 0:
			l.layers[c] = conlluLayout.layers[field]
		}
	}
	if last := len(l.Names) - 1; l.Names[last] == "" && last != l.Word { // a tagger has added it
		custom = last
	}
	if custom >= 0 {
		l.Label = custom
	} else if upos := l.field(uposField); upos >= 0 && upos != l.Word {
		l.Label = upos
	}
	if l.Label >= 0 {
		l.layers[l.Label] = cmp.Or(l.layers[l.Label], l.Names[l.Label])
	}
}

// declaredColumns returns the names in a comment "# global.columns", or nil.
func declaredColumns(row string) []string {
	if key, value := splitComment(row); key == "global.columns" && row[0] == '#' {
		return appendFields(nil, value)
	}
	return nil
}

// declaresOtherColumns reports whether the first comments name columns other than CoNLL-U's.
func (r *Reader) declaresOtherColumns() bool {
	var names []string
	r.source = textio.Peek(r.source, func(line string) bool {
		names = declaredColumns(line)
		return names == nil && (isBlank(line) || isComment(line))
	})
	return names != nil && !slices.EqualFunc(names, conlluLayout.Names, strings.EqualFold)
}
