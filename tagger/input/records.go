package input

import (
	"bytes"
	"encoding/json"
	"iter"

	"github.com/chaintag/chaintag/internal/docjson"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/mail"
	"github.com/chaintag/chaintag/tagger/records"
)

// A Record is a JSON record, a row of a table or a message. It is parsed only
// when asked for its source, so that threads can share that work.
type Record struct {
	Line int // where it starts, counted from 1
	Size int // about how many bytes it has
	// Source returns its document, or the fault of this record alone.
	Source func() (tagger.Source, error)
}

func (f *File) setRecords(all iter.Seq2[records.Record, error]) {
	f.Records = func(yield func(Record, error) bool) {
		for r, err := range all {
			if err != nil {
				yield(Record{}, err)
				return
			}
			if !yield(Record{r.Line, r.Size(), r.Source}, nil) {
				return
			}
		}
	}
}

// setMessages makes a record of each. Carried, unless empty, joins their headers as "input".
func (f *File) setMessages(all iter.Seq2[mail.Message, error], carried json.RawMessage) {
	f.Records = func(yield func(Record, error) bool) {
		for m, err := range all {
			source := func() (tagger.Source, error) {
				source, attachments, err := m.Source()
				f.passedOver.Add(int64(attachments))
				if err == nil && len(carried) > 0 {
					w := docjson.Writer{Bytes: bytes.TrimSuffix(source.Input, []byte("}"))}
					w.Member("input")
					source.Input = append(append(w.Bytes, carried...), '}')
				}
				return source, err
			}
			if !yield(Record{m.Line, m.Size(), source}, err) {
				return
			}
		}
	}
}

// PassedOver returns how many attachments were not text, in the messages read so far.
func (f *File) PassedOver() int { return int(f.passedOver.Load()) }
