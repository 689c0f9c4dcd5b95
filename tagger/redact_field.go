package tagger

// A Field is one text of a record or a mail.
type Field struct {
	// Name is its key, heading or header, which is evidence of what it holds.
	Name string
	// Text is its value. Give it as the file has it, with its quotes and escapes,
	// and set Syntax: then the edits apply to the file's own bytes and keep it
	// valid, and restoring gives those very bytes back.
	Text   string
	Syntax Syntax
	// Markup says how the value is written, once it is unquoted. Nil means plain text.
	Markup Markup
}

// A Syntax is the way in which a file quotes a value.
type Syntax int

// The syntaxes.
const (
	Verbatim  Syntax = iota // the text is the value
	JSONValue               // a string with its quotes, or a number, which is replaced by a string
	CSVCell                 // a cell, with its quotes if it has them
)

// An Edit replaces the bytes from Start to End of a field's Text. Those of a
// field are in order and do not overlap.
type Edit struct {
	Start, End int
	Text       string
}

// AppendEdited appends a text to dst, with the edits made.
func AppendEdited(dst []byte, text string, edits []Edit) []byte {
	done := 0
	for _, e := range edits {
		dst = append(dst, text[done:e.Start]...)
		dst = append(dst, e.Text...)
		done = e.End
	}
	return append(dst, text[done:]...)
}
