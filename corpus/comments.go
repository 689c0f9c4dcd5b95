package corpus

import "strings"

// isMetadata reports whether a line is a comment such as "# sent_id = 1".
func isMetadata(line string) bool {
	if !strings.HasPrefix(line, "# ") {
		return false
	}
	key, _ := splitComment(line)
	return key != ""
}

// splitComment parses "# key = value". The key of "# newdoc id = 1" is "newdoc",
// and that of free text is "".
func splitComment(line string) (key, value string) {
	key, value, ok := strings.Cut(strings.TrimPrefix(line, "#"), "=")
	key = strings.TrimSuffix(trim(key), " id")
	if !ok && key != "newdoc" && key != "newpar" || strings.ContainsAny(key, " \t") {
		return "", ""
	}
	return key, trim(value)
}

// comment returns the value in the comment "# key = value".
func (s *Sentence) comment(key string) (value string, ok bool) {
	for _, line := range s.Comments {
		if k, v := splitComment(line); k == key {
			return v, true
		}
	}
	return "", false
}

// appendComments writes the comments, adding those that the fields of s imply.
func appendComments(dst []byte, s *Sentence) []byte {
	lacks := func(key string) bool {
		_, ok := s.comment(key)
		return !ok
	}
	marked := s.markers != nil
	if s.NewDocument && !marked && lacks("newdoc") {
		dst = append(dst, "# newdoc\n"...)
	} else if s.NewParagraph && !s.NewDocument && lacks("newpar") {
		dst = append(dst, "# newpar\n"...)
	}
	for _, line := range s.Comments {
		dst = append(appendCell(dst, line, '\n'), '\n')
	}
	if s.Weight != 0 && lacks("weight") {
		dst = append(dst, "# weight = "...)
		dst = append(appendNumber(dst, s.Weight), '\n')
	}
	return dst
}
