package csvrows

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/internal/textio"
)

func readAll(file string, separator byte, width int) (rows []Row) {
	r := NewReader(textio.NewDecodedLines(strings.NewReader(file), "f", ""), separator)
	r.Width = width
	for row, ok := r.Next(); ok; row, ok = r.Next() {
		rows = append(rows, row)
	}
	return rows
}

func TestQuotationMarks(t *testing.T) {
	for _, c := range []struct {
		file      string
		separator byte
		width     int
		want      string
	}{
		{"\",O\nhi,O\n\",O\n", ',', 2, `1["\"" "O"]2["hi" "O"]3["\"" "O"]`},
		{"\"\t\"\n", '\t', 2, `1["\"" "\""]`},
		{"\"a\nb\",O\n\nc,O", ',', 2, `1["a\nb" "O"]3[]4["c" "O"]`},
		{"\"a\" , \"O\"\n", ',', 2, `1["a" "O"]`},
		{"1,5\" disk,\"a, b\"\n", ',', 0, `1["1" "5\" disk" "a, b"]`},
		{"1\t\"Go\" he said\n2\t\"Why\n3\tx", '\t', 0, `1["1" "\"Go\" he said"]2["2" "\"Why"]3["3" "x"]`},
		{"1\t\"Why\n2\tx\n3\t6 ft 2\"\n", '\t', 0, `1["1" "\"Why"]2["2" "x"]3["3" "6 ft 2\""]`},
		{"1\ta\t\"b\n2\tc\"\td\n", '\t', 0, `1["1" "a" "\"b"]2["2" "c\"" "d"]`},
		{"1\t\"a\nb\"\tc\n2\t\"d\te\nf\"\tg\n", '\t', 0, `1["1" "a\nb" "c"]3["2" "d\te\nf" "g"]`},
		{"\"Why\nx\n6 ft 2\"\n", '\t', 0, `1["\"Why"]2["x"]3["6 ft 2\""]`},
		{"\"a\nb\"\tc\n", '\t', 0, `1["a\nb" "c"]`},
		{"\"a\nb\",\"c\n\"\"\nd\"\ne,f", ',', 0, `1["a\nb" "c\n\"\nd"]5["e" "f"]`},
		{"1,\"cut\n2,b\n", ',', 0, `1!2["2" "b"]`},
		{"1,\"a\n\xff\"\n2,b\n", ',', 0, `1!3["2" "b"]`},
	} {
		var got strings.Builder
		for _, row := range readAll(c.file, c.separator, c.width) {
			if row.Err != nil {
				fmt.Fprintf(&got, "%d!", row.Line)
			} else {
				fmt.Fprintf(&got, "%d%q", row.Line, row.Cells)
			}
		}
		assert.Equal(t, c.want, got.String(), c.file)
	}
}

func FuzzRowsReadBack(f *testing.F) {
	f.Add("a,\"b", "c\n\nd")
	f.Fuzz(func(t *testing.T, a, b string) {
		readAll(a, ',', len(b))
		if !utf8.ValidString(a) || !utf8.ValidString(b) || strings.ContainsAny(a+b, "\r\x00\ufeff") {
			return
		}
		rows := readAll(string(AppendRows(nil, [][]string{{a, b}}, ',')), ',', 0)
		require.Equal(t, []Row{{Line: 1, Cells: []string{a, b}}}, rows)
	})
}

// FuzzStrayQuotesKeepRows checks that TSV which quotes nothing has a row on each line.
func FuzzStrayQuotesKeepRows(f *testing.F) {
	f.Add(`"a`, "b", "c", `d"`)
	f.Fuzz(func(t *testing.T, a, b, c, d string) {
		isOneCell := strings.HasPrefix(b, `"`) && strings.HasSuffix(c, `"`) // with a line break in it
		if !strings.ContainsAny(a+b+c+d, "\t\r\n") && !isOneCell {
			require.Len(t, readAll(a+"\t"+b+"\n"+c+"\t"+d+"\n", '\t', 0), 2)
			require.Len(t, readAll(a+"x\n"+b+"x\nx"+d+"\n", '\t', 0), 3)
		}
	})
}
