package output

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/internal/csvrows"
	"github.com/chaintag/chaintag/internal/docjson"
	"github.com/chaintag/chaintag/internal/spool"
)

// The format "entities" is made from the lines of "documents", once all are there. Any record
// may bring a new field, and the headings come first.

var entityHeadings = []string{"document", "name", "type", "value", "mentions", "start", "confidence"}

// maxFields keeps a table within what databases take.
const maxFields = 1000

// An entityTable has a row for each name in each document.
type entityTable struct {
	headings []string
	columns  map[string]int // by field
	taken    map[string]bool
}

// writeEntityTable reads the documents twice: for the headings, and for the rows.
func writeEntityTable(out io.Writer, documents *spool.Spool) error {
	t := entityTable{columns: map[string]int{}, taken: map[string]bool{}}
	for _, heading := range entityHeadings {
		t.addHeading(heading)
	}
	if err := eachDocument(documents.Reader(), t.addFields); err != nil {
		return err
	}
	buffered := bufio.NewWriter(out)
	buffered.Write(csvrows.AppendRows(nil, [][]string{t.headings}, ','))
	err := eachDocument(documents.Reader(), func(number int, line []byte) error {
		rows, err := t.rows(number, line)
		buffered.Write(csvrows.AppendRows(buffered.AvailableBuffer(), rows, ','))
		return err
	})
	return cmp.Or(err, buffered.Flush())
}

// eachDocument counts them from 1.
func eachDocument(r io.Reader, do func(number int, line []byte) error) error {
	lines := bufio.NewReader(r)
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) { // what has no line end is the start of a document that failed
			return nil
		}
		if err == nil {
			err = do(number, line)
		}
		if err != nil {
			return err
		}
	}
}

// fieldsOf returns a document's last member, "input". Within a string its quotation marks would be escaped.
func fieldsOf(line []byte) string {
	_, input, _ := bytes.Cut(line, []byte(`,"input":`))
	if !bytes.HasPrefix(input, []byte("{")) {
		return "{}"
	}
	return string(bytes.TrimSuffix(input, []byte("}\n")))
}

func (t *entityTable) addFields(number int, line []byte) error {
	for field := range docjson.Members(fieldsOf(line)) {
		if _, isKnown := t.columns[field.Name]; isKnown {
			continue
		}
		if len(t.columns) == maxFields {
			return fmt.Errorf("by document %d the records have over %d different fields, too many for a table; write documents instead", number, maxFields)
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
