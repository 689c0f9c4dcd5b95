package output

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/internal/csvrows"
	"github.com/chaintag/chaintag/internal/docjson"
	"github.com/chaintag/chaintag/internal/spool"
)

var entityHeadings = []string{"document", "name", "type", "value", "mentions", "start", "confidence"}

// maxFields keeps a table within what databases take.
const maxFields = 1000

// An entityTable has a row for each name in each document. It is given the lines of the format
// "documents", and holds them until the end, since any may bring a new heading.
type entityTable struct {
	out       io.Writer
	held      spool.Spool
	line      []byte // as much of the next as has come
	documents int
	err       error

	headings []string
	columns  map[string]int // by field
	taken    map[string]bool
}

func newEntityTable(out io.Writer) *entityTable {
	t := &entityTable{out: out, columns: map[string]int{}, taken: map[string]bool{}}
	for _, heading := range entityHeadings {
		t.addHeading(heading)
	}
	return t
}

func (t *entityTable) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		t.line = append(t.line, piece...)
		if bytes.HasSuffix(piece, []byte("\n")) {
			t.documents++
			t.err = cmp.Or(t.err, t.addFields(t.line))
			t.line = t.line[:0]
		}
	}
	n, err := t.held.Write(p)
	t.err = cmp.Or(t.err, err)
	return n, t.err
}

// Close writes the table.
func (t *entityTable) Close() error {
	defer t.held.Close()
	if t.err != nil {
		return t.err
	}
	lines, buffered := bufio.NewReader(t.held.Reader()), bufio.NewWriter(t.out)
	buffered.Write(csvrows.AppendRows(nil, [][]string{t.headings}, ','))
	for i := range t.documents {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return err
		}
		rows, err := t.rows(i+1, line)
		if err != nil {
			return err
		}
		buffered.Write(csvrows.AppendRows(buffered.AvailableBuffer(), rows, ','))
	}
	return buffered.Flush()
}

// fieldsOf returns a document's last member, "input". Within a string its quotation marks would be escaped.
func fieldsOf(line []byte) string {
	_, input, _ := bytes.Cut(line, []byte(`,"input":`))
	if !bytes.HasPrefix(input, []byte("{")) {
		return "{}"
	}
	return string(bytes.TrimSuffix(input, []byte("}\n")))
}

func (t *entityTable) addFields(line []byte) error {
	for field := range docjson.Members(fieldsOf(line)) {
		if _, isKnown := t.columns[field.Name]; isKnown {
			continue
		}
		if len(t.columns) == maxFields {
			return fmt.Errorf("by document %d the records have over %d different fields, too many for a table; write documents instead", t.documents, maxFields)
		}
		t.columns[field.Name] = len(t.headings)
		t.addHeading(field.Name)
	}
	return nil
}

// addHeading puts "input_" before one that is taken. To SQL, case makes no difference.
func (t *entityTable) addHeading(heading string) {
	for heading == "" || t.taken[strings.ToLower(heading)] {
		heading = "input_" + heading
	}
	t.taken[strings.ToLower(heading)] = true
	t.headings = append(t.headings, csvrows.GuardFormula(heading))
}

// A tally is all the mentions of one name.
type tally struct {
	entityName
	Start      int
	Confidence float64
	mentions   int
}

type entityName struct{ Name, Type, Value string }

func (t *entityTable) rows(number int, line []byte) (rows [][]string, err error) {
	var document struct{ Entities []tally }
	if err := json.Unmarshal(line, &document); err != nil {
		return nil, err
	}
	fields := make([]string, len(t.headings))
	for field := range docjson.Members(fieldsOf(line)) {
		fields[t.columns[field.Name]] = field.Value
		if text, ok := docjson.Unquote(field.Value); ok {
			fields[t.columns[field.Name]] = csvrows.GuardFormula(text)
		}
	}
	for _, e := range merged(document.Entities) {
		rows = append(rows, slices.Concat([]string{
			strconv.Itoa(number), csvrows.GuardFormula(e.Name), csvrows.GuardFormula(e.Type), csvrows.GuardFormula(e.Value),
			strconv.Itoa(e.mentions), strconv.Itoa(e.Start), strconv.FormatFloat(e.Confidence, 'f', 6, 64),
		}, fields[len(entityHeadings):]))
	}
	return rows, nil
}

// merged gives each name the offset of its first mention, and the confidence of its surest.
func merged(mentions []tally) (tallies []tally) {
	places := map[entityName]int{}
	for _, m := range mentions {
		i, isKnown := places[m.entityName]
		if !isKnown {
			i, places[m.entityName] = len(tallies), len(tallies)
			tallies = append(tallies, m)
		}
		tallies[i].mentions++
		tallies[i].Confidence = max(tallies[i].Confidence, m.Confidence)
	}
	return tallies
}
