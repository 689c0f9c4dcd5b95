package jsonarray

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
)

// readAll returns each record after its line, and the file as the reader gave it.
func readAll(r *Reader) (records []string, file string, err error) {
	for {
		item, err := r.Next()
		if errors.Is(err, io.EOF) {
			return records, file + string(r.Rest()), nil
		}
		if err != nil {
			return records, file, err
		}
		records = append(records, fmt.Sprintf("%d%s %s", item.Line, item.Key, item.Value))
		file += string(item.Before) + string(item.Value)
	}
}

func TestRecordsKeepTheirBytes(t *testing.T) {
	for file, want := range map[string][]string{
		"":                                  nil,
		"\ufeff [ {\"a\": 1} ,\n\n[2 ]]\n":  {`1 {"a": 1}`, "3 [2 ]"},
		"\ufeff{\"a\":[{}],\n\"b\":{}}\n 7": {"1 {\"a\":[{}],\n\"b\":{}}", "3 7"},
	} {
		records, again, err := readAll(NewReader(iotest.OneByteReader(strings.NewReader(file)), "f", "", 100))
		require.NoError(t, err)
		require.Equal(t, want, records)
		require.Equal(t, file, again)
	}
}

func TestAnObjectMayWrapRecords(t *testing.T) {
	r := NewReader(strings.NewReader(`{"names": ["a"], "rows": [null, {}, {"b": 1}], "n": 2} {"names": []}`), "f", "", 100)
	r.IsList = func(_ []string, first []byte) bool { return string(first) == "{}" }
	records, _, err := readAll(r)
	require.NoError(t, err)
	require.Equal(t, []string{"1rows {}", `1rows {"b": 1}`, `1 {"names": []}`}, records)
}

func TestFaultsNameTheirLine(t *testing.T) {
	const limit = 1 << 20
	for file, want := range map[string]string{
		"[1,\n2":           "f:2: the JSON is cut short",
		"{\"a\":":          "f:1: the JSON is cut short",
		"[1,\n{\n\"a\" 1}": "f:3: invalid character",
		"[1,\n\"\xe9\"]":   "f:2: invalid UTF-8",
		"[1,\n\"" + strings.Repeat("a", limit) + `"]`: "f:2: record is longer than 1 MiB",
		"[1,\n\"" + strings.Repeat("a", 9*limit):      "f:2: record is longer than 1 MiB",
	} {
		_, _, err := readAll(NewReader(strings.NewReader(file), "f", "", limit))
		require.ErrorContains(t, err, want)
	}
}

func FuzzReader(f *testing.F) {
	f.Add("\ufeff[{\"a\": [1]}, null]\n{\"b\": [{}], \"c\": {\"d\": 1}} 7", true)
	f.Fuzz(func(t *testing.T, file string, wraps bool) {
		r := NewReader(strings.NewReader(file), "f", "", 1<<20)
		if wraps {
			r.IsList = func(_ []string, first []byte) bool { return len(first)%2 == 0 }
		}
		records, again, err := readAll(r)
		for _, record := range records {
			if _, value, _ := strings.Cut(record, " "); !wraps {
				require.True(t, json.Valid([]byte(value)), value)
			}
		}
		if err == nil {
			require.Equal(t, file, again)
		} else if json.Valid([]byte(file)) {
			require.ErrorContains(t, err, "UTF-8")
		}
	})
}
