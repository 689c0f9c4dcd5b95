package rbm

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/csvrows"
	"github.com/chaintag/chaintag/internal/textio"
)

func readCSV(lines *textio.Lines, name string, opts ReadOptions) (*Matrix, error) {
	if opts.SkipColumns < 0 {
		return nil, fmt.Errorf("cannot skip %d columns", opts.SkipColumns)
	}
	m := &Matrix{}
	var separator rune
	var header []string
	first, widthLine := true, 0
	for lines.Next() {
		line := lines.Text()
		if strings.Trim(line, " \t,;") == "" || strings.HasPrefix(line+" ", "# ") || first && strings.HasPrefix(line, "sep=") {
			continue
		}
		if widthLine == 0 {
			separator = guessSeparator(line)
		}
		fields := splitFields(line, separator)
		whole := fields
		if len(fields) <= opts.SkipColumns {
			return nil, lines.Errorf("no column is left after skipping %d", opts.SkipColumns)
		}
		fields = fields[opts.SkipColumns:]
		if first {
			first = false
			if ok, err := isHeader(fields, opts.Header); err != nil {
				return nil, lines.Errorf("%w", err)
			} else if ok {
				header = whole
				continue
			}
		}
		if widthLine == 0 {
			// Names between spaces may hold spaces, and R gives its row numbers no name.
			if names := len(header) - opts.SkipColumns; names == len(fields) || len(header) == len(fields) {
				m.Names = header[len(header)-len(fields):]
			} else if header != nil && separator != ' ' {
				return nil, lines.Errorf("%w", advice.Errorf("got %d numbers under %d names; fill in empty cells, or leave out row numbers with %v 1", len(fields), names, advice.SkipColumns))
			}
			m.Columns, widthLine = len(fields), lines.Number()
		}
		if len(fields) != m.Columns {
			return nil, lines.Errorf("got %d numbers, want %d as on line %d", len(fields), m.Columns, widthLine)
		}
		if len(m.Values)+len(fields) > maxFloats {
			return nil, lines.Errorf("%w", errTooManyValues)
		}
		for i, field := range fields {
			x, ok := parseNumber(field, separator)
			if !ok {
				return nil, lines.Errorf("%w", advice.Errorf("column %d is %.40q, not a finite number; fill it in, or skip leading columns with %v", opts.SkipColumns+i+1, field, advice.SkipColumns))
			}
			m.Values = append(m.Values, x)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, err
	}
	if len(m.Values) == 0 {
		return nil, &textio.Error{File: name, Err: errNoData}
	}
	return m, nil
}

func guessSeparator(line string) rune {
	for _, separator := range ";,\t" {
		if strings.ContainsRune(strings.Trim(line, " \t"), separator) && (separator != ',' || !hasDecimalCommas(line)) {
			return separator
		}
	}
	return ' '
}

// hasDecimalCommas reports whether blanks stand between numbers on a line with commas.
func hasDecimalCommas(line string) bool {
	return slices.ContainsFunc(strings.Split(line, ","), func(s string) bool {
		parts := strings.Fields(s)
		return len(parts) > 1 && strings.Trim(strings.Join(parts, ""), "0123456789+-") == ""
	})
}

// splitFields leaves out the empty fields at the end of a line.
func splitFields(line string, separator rune) []string {
	if separator == ' ' {
		return strings.Fields(line)
	}
	fields := csvrows.Split(strings.TrimRight(line, " \t"), byte(separator), 0)
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	for len(fields) > 1 && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	return fields
}

// parseNumber takes a decimal comma only between semicolons, as elsewhere it may mark thousands.
func parseNumber(field string, separator rune) (float32, bool) {
	if separator == ';' {
		field = strings.Replace(field, ",", ".", 1)
	}
	x, err := strconv.ParseFloat(field, 32)
	return float32(x), err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
}

// numberLike also matches faulty numbers, which must be reported rather than taken for names.
var numberLike = regexp.MustCompile(`(?i)^\W*(\d[\d\We]*|nan?|inf)$`)

func isHeader(fields []string, declared bool) (bool, error) {
	numbers, counting := 0, 0
	for i, field := range fields {
		if numberLike.MatchString(field) {
			numbers++
		}
		if field == strconv.Itoa(i) {
			counting++
		}
	}
	switch {
	case fields[0] == "" && (declared || numbers == 0 || len(fields) > 2 && fields[1] == "0" && fields[2] == "1"):
		return false, advice.Errorf("the first column has no name, so it may number the rows; leave it out with %v 1", advice.SkipColumns)
	case !declared && counting == len(fields) && counting >= 6:
		return false, advice.Errorf("the first row counts from 0, so it may name the columns; set %v, or move it down if it is data", advice.Header)
	}
	return declared || numbers == 0, nil
}
