package corpus

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/internal/lazy"
)

// setMisc returns misc with an entry for word t of each layer, in place of any that has its name.
func setMisc(misc string, layers []Layer, t int) string {
	if len(layers) == 0 {
		return misc
	}
	var entries []string
	positions := map[string]int{} // by key, in lower case
	if misc != "_" && misc != "" {
		entries = strings.Split(misc, "|")
	}
	for i, entry := range slices.Backward(entries) {
		if key, _, ok := strings.Cut(entry, "="); ok {
			positions[strings.ToLower(key)] = i
		}
	}
	for _, layer := range layers {
		key, entry := strings.ToLower(layer.Name), layer.Name+"="+escapeMisc.Replace(layer.Labels[t])
		if i, ok := positions[key]; ok {
			entries[i] = entry
			continue
		}
		positions[key] = len(entries)
		entries = append(entries, entry)
	}
	return strings.Join(entries, "|")
}

// appendCoNLLU writes a sentence as CoNLL-U.
func appendCoNLLU(dst []byte, s *Sentence, added []Layer) []byte {
	if s.layout().Format != CoNLLU {
		added = append(s.layers(), added...)
		s = s.asTreebank()
	}
	var columns [fieldCount][]string
	copy(columns[:], s.Columns)
	var inMisc []Layer
	for _, layer := range added {
		switch c := indexOfColumn(layer.Name, conlluLayout.Names, fieldCount); {
		case layer.Name == "":
			columns[uposField] = layer.Labels
		case c >= lemmaField:
			columns[c] = layer.Labels
		default:
			inMisc = append(inMisc, layer)
		}
	}
	start := len(dst)
	dst = appendComments(dst, s)
	nonWords := s.nonWords
	for t := 0; ; t++ {
		for ; len(nonWords) > 0 && nonWords[0].word <= t; nonWords = nonWords[1:] {
			dst = append(append(dst, nonWords[0].text...), '\n')
		}
		if t == s.Len() {
			return append(composeFrom(dst, start), '\n')
		}
		for _, column := range columns[:miscField] {
			dst = append(appendField(dst, column[t]), '\t')
		}
		misc := setMisc(columns[miscField][t], inMisc, t)
		dst = append(appendField(dst, misc), '\n')
	}
}

// appendField appends a field as UD's validator wants it: not blank, and with no
// white space but single spaces inside it.
func appendField(dst []byte, field string) []byte {
	if strings.ContainsFunc(field, unicode.IsSpace) {
		field = singleSpaced(field)
	}
	return appendCell(dst, field, '\t')
}

// singleSpaced trims a text, and turns each longer run of white space into a space.
func singleSpaced(text string) string {
	return spaceRun().ReplaceAllLiteralString(strings.TrimSpace(text), " ")
}

var spaceRun = lazy.Regexp(`[\s\pZ\x{85}]{2,}|[\v\f\x{85}\x{2028}\x{2029}]`)

// composeFrom puts the end of dst in Unicode NFC.
func composeFrom(dst []byte, start int) []byte {
	return append(dst[:start], norm.NFC.Bytes(dst[start:])...)
}

// asTreebank returns the words and tokens of s in the layout of CoNLL-U.
func (s *Sentence) asTreebank() *Sentence {
	u := newTable(s.Len(), fieldCount)
	u.Layout, u.Weight = conlluLayout, s.Weight
	u.NewDocument, u.NewParagraph = s.NewDocument, s.NewParagraph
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
		row := string(appendField([]byte(id), token.Form)) + "\t_\t_\t_\t_\t_\t_\t_\t" + misc
		u.nonWords = append(u.nonWords, verbatim{token.Start, row})
	}
	if _, ok := s.comment("sent_id"); !ok && s.number > 0 {
		u.Comments = append(u.Comments, "# sent_id = "+strconv.Itoa(s.number))
	}
	if _, ok := s.comment("text"); !ok {
		written := slices.Clone(tokens)
		for i := range written {
			written[i].Form = string(appendField(nil, written[i].Form))
		}
		text, _ := join(written)
		u.Comments = append(u.Comments, "# text = "+text)
	}
	return u
}
