package features

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/internal/csvrows"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/textio"
)

// A Gazetteer is a named list of phrases, such as places. Templates read it
// with listed(word, "name").
type Gazetteer struct {
	Name    string
	Phrases []string // with spaces between their tokens
}

// ReadGazetteer reads one phrase from each line. The name is for messages, and
// its base without extensions becomes the gazetteer's.
func ReadGazetteer(r io.Reader, name, encoding string) (Gazetteer, error) {
	base, _, _ := strings.Cut(filepath.Base(name), ".")
	g, lines := Gazetteer{Name: base}, textio.NewLines(r, name, encoding)
	for lines.Next() {
		phrase := strings.TrimRight(lines.Text(), ",; \t") // a spreadsheet's empty cells
		if cells := csvrows.Split(phrase, ',', 0); len(cells) == 1 {
			phrase = cells[0] // without a spreadsheet's quotation marks
		}
		tokens := strings.Fields(norm.NFC.String(phrase))
		if len(tokens) > extract.MaxPhrase {
			return g, lines.Errorf("this phrase has more than %d words; put each name on a line of its own", extract.MaxPhrase)
		}
		if len(tokens) > 0 {
			g.Phrases = append(g.Phrases, strings.Join(tokens, " "))
		}
	}
	if lines.Err() == nil && len(g.Phrases) == 0 {
		return g, fmt.Errorf("%s: the gazetteer is empty; put a phrase on each line", name)
	}
	slices.Sort(g.Phrases)
	g.Phrases = slices.Compact(g.Phrases)
	return g, lines.Err()
}
