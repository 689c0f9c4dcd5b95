package corpus

import (
	"encoding/json"
	"errors"

	"github.com/chaintag/chaintag/internal/advice"
)

// A jsonlSource reads a record from each line.
type jsonlSource struct {
	*Reader
	records recordDecoder
}

func (s *jsonlSource) record() *record {
	if !s.next() {
		badLine := s.lines.Recover()
		if badLine != nil { // the other lines are records of their own
			s.faults = append(s.faults, s.err)
			s.err = nil
		}
		return nil
	}
	if isBlank(s.lines.Bytes()) {
		return nil
	}
	r, err := s.records.parse(s.lines.Bytes())
	if _, broken := errors.AsType[*json.SyntaxError](err); broken || errors.Is(err, errNoRecord) {
		err = advice.Errorf("%w; put one whole JSON record on each line, or if the file is one array or object set %v to json", err, advice.Format)
	}
	if err != nil {
		s.faultf(s.lines.Number(), "%w", err)
		return nil
	}
	r.line = s.lines.Number()
	return r
}
