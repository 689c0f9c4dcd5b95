package textio

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const clean = "Zoë\tB-PER\n\nrows\tO\n"

func zipped(s string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, s)
	_ = w.Close()
	return b.String()
}

func encoded(e encoding.Encoding) string {
	s, _ := e.NewEncoder().String(clean)
	return s
}

func TestEveryWayOfSavingReadsAlike(t *testing.T) {
	utf16 := encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM))
	for name, c := range map[string]struct{ file, encoding string }{
		"LF":             {clean, ""},
		"CRLF":           {strings.ReplaceAll(clean, "\n", "\r\n"), ""},
		"CR":             {strings.ReplaceAll(clean, "\n", "\r"), ""},
		"CRCRLF":         {strings.ReplaceAll(clean, "\n", "\r\r\n"), ""},
		"no last end":    {strings.TrimSuffix(clean, "\n"), ""},
		"DOS end":        {clean + "\x1a", ""},
		"mark":           {bom + clean, ""},
		"mark over name": {bom + clean, "latin1"},
		"joined marks":   {strings.ReplaceAll(clean, "rows", bom+"rows"), ""},
		"gzip":           {zipped(clean), ""},
		"UTF-16":         {utf16, ""},
		"gzipped UTF-16": {zipped(utf16), ""},
		"bare UTF-16LE":  {utf16[2:], "utf-16le"},
		"bare UTF-16BE":  {encoded(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)), "utf16be"},
		"UTF-32":         {encoded(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)), ""},
		"Latin-1":        {encoded(charmap.ISO8859_1), "Latin-1"},
		"code page 850":  {encoded(charmap.CodePage850), "cp850"},
		"Mac":            {encoded(charmap.Macintosh), "mac_roman"},
	} {
		for _, r := range []io.Reader{strings.NewReader(c.file), iotest.OneByteReader(strings.NewReader(c.file))} {
			got, err := ReadAll(r, "f", c.encoding)
			require.NoError(t, err, name)
			require.Equal(t, clean, got, name)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for _, c := range []struct{ file, encoding, want string }{
		{"a\nZo\xeb\n", "", "f:2: invalid UTF-8; name the file's encoding, as in Options.Encoding"},
		{"a\n\x81\n", "shift_jis", "f:2: bytes that are not valid shift_jis"},
		{"some text\x00\n", "", "f:1: zero byte"},
		{"a", "klingon", `f: unknown encoding "klingon"`},
		{"PK\x03\x04", "", "save it as CSV"},
		{"BZh11AY&SY", "", "bzip2"},
		{zipped("BZh91AY&SY"), "", "bzip2"},
		{"PAR1\x15\x04", "", "Parquet; export JSON lines"},
		{zipped("a.conll" + strings.Repeat("\x00", 250) + "ustar\x0000"), "", "a tar archive"},
		{zipped(clean)[:20], "", "cut short"},
		{strings.Repeat("a", MaxLine+1), "", "f:1: line is longer than 16 MiB"},
	} {
		_, err := ReadAll(strings.NewReader(c.file), "f", c.encoding)
		require.ErrorContains(t, err, c.want)
	}
}

func TestDecodeKeepsBytes(t *testing.T) {
	const raw = bom + "a\xff\r\n"
	r, err := Decode(strings.NewReader(raw), "utf-8")
	require.NoError(t, err)
	require.NoError(t, iotest.TestReader(r, []byte(raw)))
}

func TestSlowPipeIsAnsweredLineByLine(t *testing.T) {
	r, w := io.Pipe()
	answered := make(chan bool)
	go func() {
		for _, line := range []string{"a\n", "b\r", "\nc\n"} {
			_, _ = io.WriteString(w, line)
			<-answered
		}
		_ = w.Close()
	}()
	all := Peek(r, func(line string) bool { return line != "a" })
	lines := NewLines(all, "pipe", "")
	for _, want := range []string{"a", "b", "c"} {
		require.True(t, lines.Next())
		require.Equal(t, want, lines.Text())
		answered <- true
	}
	require.False(t, lines.Next())
	require.NoError(t, lines.Err())
}

func TestPrintable(t *testing.T) {
	require.Equal(t, `Zoë "人" \x1b[2J\t\xff\u202e.`, Printable("Zoë \"人\" \x1b[2J\t\xff\u202e."))
}

func TestTableLinesUpWideCharacters(t *testing.T) {
	rows := [][]string{{"人名", "1"}, {"e\u0301", "22"}, {"👩\u200d🚀", "3"}}
	require.Equal(t, "人名   1\ne\u0301     22\n👩\u200d🚀     3\n", Table(rows, 1))
}

func FuzzReadAll(f *testing.F) {
	for _, seed := range []string{clean, "a\r\r\nb\r", "\xff\xfea\x00", zipped(clean)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		if text, err := ReadAll(strings.NewReader(file), "f", ""); err == nil {
			require.True(t, utf8.ValidString(text))
			require.NotContains(t, text, "\r")
		}
	})
}

func TestRecoverGoesOnAfterABadLine(t *testing.T) {
	lines := NewLines(iotest.OneByteReader(strings.NewReader("a\n\xff\r\nmuch too long\r\nb\n")), "f", "")
	lines.Limit = 4
	var got []string
	for {
		if lines.Next() {
			got = append(got, lines.Text())
		} else if err := lines.Recover(); err != nil {
			got = append(got, err.Error()[:len("f:1")])
		} else {
			break
		}
	}
	require.Equal(t, []string{"a", "f:2", "f:3", "b"}, got)
	require.NoError(t, lines.Err())
}
