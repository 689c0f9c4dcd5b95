package corpus

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
)

const weightDeclaration = "@weight:"

var (
	crfsuiteLayout = &Layout{Format: CRFsuite, Word: -1, layers: []string{"label"}}
	escapeCRFsuite = strings.NewReplacer(`\`, `\\`, ":", `\:`, "\t", " ", "\n", " ", "\r", " ")
)

// parseCRFsuite reads a label and its attributes from each line.
func (b *block) parseCRFsuite() {
	if !b.readBlock() {
		return
	}
	s := &Sentence{Layout: crfsuiteLayout}
	labels := make([]string, 0, len(b.rows))
	items := make([][]Attribute, 0, len(b.rows))
	tabs := 0
	for _, row := range b.rows {
		tabs += strings.Count(row, "\t")
	}
	attributes := make([]Attribute, 0, tabs) // one array for all the items
	for i, row := range b.rows {
		line := b.line + i
		if value, ok := strings.CutPrefix(row, weightDeclaration); ok {
			var err error
			s.Weight, err = parseWeight(trim(value))
			if err != nil {
				b.faultf(line, "%w", err)
			}
			continue
		}
		if len(labels) == 0 {
			s.Line = line
		}
		field, rest, _ := strings.Cut(row, "\t")
		label, _, hasValue := splitAttribute(trim(field))
		switch {
		case row[0] == '@' && hasValue: // @ alone is a tag for tweets
			b.faultf(line, "unknown declaration %.40q; the only one is @weight:NUMBER", field)
		case label == "":
			b.faultf(line, `empty label; start the line with one, and write a colon as \:`)
		case hasValue:
			b.faultf(line, `label %.40q has a colon; write it as \:, and separate fields with tabs`, field)
		}
		start := len(attributes)
		for field := range strings.SplitSeq(rest, "\t") {
			if !isBlank(field) { // spaces are part of a name, as they are to CRFsuite
				attributes = append(attributes, b.attribute(field, line))
			}
		}
		labels = append(labels, label)
		items = append(items, slices.Clip(attributes[start:]))
	}
	if len(labels) == 0 {
		b.faultf(b.line, "weight without a sequence; remove the empty line after it")
	}
	s.Columns, s.Attributes = [][]string{labels}, items
	b.emit(s)
}

func (b *block) attribute(field string, line int) Attribute {
	name, text, _ := splitAttribute(field)
	text = trim(text)
	if text == "" {
		return Attribute{name, 1}
	}
	value, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		b.faultf(line, `value in %.60q is not a number; write a colon in a name as \:`, field)
	} else if !(math.Abs(value) <= math.MaxFloat32) {
		b.faultf(line, "value in %.60q is not finite or too large; scale or remove it", field)
	}
	return Attribute{name, value}
}

// splitAttribute cuts a field at its first unescaped colon and unescapes the name.
func splitAttribute(field string) (name, value string, hasValue bool) {
	if strings.IndexByte(field, '\\') < 0 {
		return strings.Cut(field, ":")
	}
	var b strings.Builder
	for i := 0; i < len(field); i++ {
		if field[i] == ':' {
			return b.String(), field[i+1:], true
		}
		if field[i] == '\\' && i+1 < len(field) && (field[i+1] == ':' || field[i+1] == '\\') {
			i++
		}
		b.WriteByte(field[i])
	}
	return b.String(), "", false
}

// appendCRFsuite writes the added labels alone, as CRFsuite's tagger does, or
// without any the sequence itself.
func appendCRFsuite(dst []byte, s *Sentence, added []Layer) []byte {
	if len(added) > 0 {
		for t := range s.Len() {
			for _, layer := range added {
				dst = append(appendCell(dst, layer.Labels[t], '\t'), '\t')
			}
			dst[len(dst)-1] = '\n'
		}
		return append(dst, '\n')
	}
	if s.Weight != 0 {
		dst = append(dst, weightDeclaration...)
		dst = append(appendNumber(dst, s.Weight), '\n')
	}
	asAttributes := []Layer{{"w", s.Words()}} // the columns that serve as attributes
	asAttributes = append(asAttributes, s.layers()...)
	labels, err := s.Column("")
	if err == nil {
		asAttributes = asAttributes[:len(asAttributes)-1] // the default label is no attribute
	}
	for t := range s.Len() {
		label := "?"
		if labels != nil {
			label = labels[t]
		}
		dst = append(dst, escapeCRFsuite.Replace(label)...)
		if s.Attributes == nil {
			for _, layer := range asAttributes {
				dst = append(append(dst, '\t'), escapeCRFsuite.Replace(layer.Name+"="+layer.Labels[t])...)
			}
		} else {
			for _, a := range s.Attributes[t] {
				dst = append(append(dst, '\t'), escapeCRFsuite.Replace(a.Name)...)
				if a.Value != 1 || a.Name == "" {
					dst = appendNumber(append(dst, ':'), a.Value)
				}
			}
		}
		dst = append(dst, '\n')
	}
	return append(dst, '\n')
}
