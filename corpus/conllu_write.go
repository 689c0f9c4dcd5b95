package corpus

import (
	"slices"
	"strconv"
	"strings"
)

// setMisc returns misc with key set to value.
func setMisc(misc, key, value string) string {
	entry := key + "=" + escapeMisc.Replace(value)
	if misc == "_" || misc == "" {
		return entry
	}
	entries := strings.Split(misc, "|")
	for i, old := range entries {
		if _, ok := miscValue(old, key); ok {
			entries[i] = entry
			return strings.Join(entries, "|")
		}
	}
	return misc + "|" + entry
}

// appendCoNLLU writes a sentence as CoNLL-U.
func appendCoNLLU(dst []byte, s *Sentence, added []Layer) []byte {
	if s.layout().Format != CoNLLU {
		s, added = s.asTreebank(), append(s.layers(), added...)
	}
	var columns [fieldCount][]string
	copy(columns[:], s.Columns)
	var inMisc []Layer
	for _, layer := range added {
		if c, err := findColumn(layer.Name, conlluLayout.Names, fieldCount); layer.Name == "" {
			columns[uposField] = layer.Labels
		} else if err == nil && c >= lemmaField {
			columns[c] = layer.Labels
		} else {
			inMisc = append(inMisc, layer)
		}
	}
	dst = appendComments(dst, s)
	asides := s.asides
	for t := 0; ; t++ {
		for ; len(asides) > 0 && asides[0].word <= t; asides = asides[1:] {
			dst = append(append(dst, asides[0].text...), '\n')
		}
		if t == s.Len() {
			return append(dst, '\n')
		}
		for _, column := range columns[:miscField] {
			dst = append(appendCell(dst, column[t], '\t'), '\t')
		}
		misc := columns[miscField][t]
		for _, layer := range inMisc {
			misc = setMisc(misc, layer.Name, layer.Labels[t])
		}
		dst = append(appendCell(dst, misc, '\t'), '\n')
	}
}

// asTreebank returns the words and tokens of s in the layout of CoNLL-U.
func (s *Sentence) asTreebank() *Sentence {
	u := newTable(s.Len(), fieldCount)
	u.Layout, u.Weight, u.NewDocument, u.NewParagraph = conlluLayout, s.Weight, s.NewDocument, s.NewParagraph
	u.Comments = slices.Clip(s.Comments)
	u.Columns[formField] = s.Words()
	for t := range s.Len() {
		u.Columns[idField][t] = strconv.Itoa(t + 1)
	}
	tokens := s.Tokens()
	for _, token := range tokens {
		misc := "_"
		if !token.SpaceAfter {
			misc = "SpaceAfter=No"
		}
		if token.End-token.Start == 1 {
			u.Columns[miscField][token.Start] = misc
			continue
		}
		id := strconv.Itoa(token.Start+1) + "-" + strconv.Itoa(token.End) + "\t"
		row := string(appendCell([]byte(id), token.Form, '\t')) + "\t_\t_\t_\t_\t_\t_\t_\t" + misc
		u.asides = append(u.asides, aside{token.Start, row})
	}
	if _, ok := s.comment("sent_id"); !ok && s.number > 0 {
		u.Comments = append(u.Comments, "# sent_id = "+strconv.Itoa(s.number))
	}
	if _, ok := s.comment("text"); !ok {
		text, _ := join(tokens)
		u.Comments = append(u.Comments, "# text = "+text)
	}
	return u
}
