package tagger

import (
	"context"
	"io"

	"github.com/chaintag/chaintag/tagger/internal/redact"
)

// A Restorer puts back what a [Redactor] replaced. It is safe for concurrent use.
type Restorer struct{ standIns *redact.Map }

// NewRestorer reads what was written to [RedactOptions.Map]. The name is for messages.
func NewRestorer(r io.Reader, name string) (*Restorer, error) {
	standIns, err := redact.ReadMap(r, name)
	if err != nil {
		return nil, err
	}
	return &Restorer{standIns}, nil
}

// Restore copies a text to w, a line at a time, without its stand-ins. The
// redacted document comes back byte for byte. In another text, such as a reply,
// each stand-in gets the fullest form of what it stands for, quoted as the
// syntax of the text's values needs. Those that the map lacks stay, and are counted.
func (r *Restorer) Restore(ctx context.Context, w io.Writer, text io.Reader, syntax Syntax) (unknown int, err error) {
	return r.standIns.Restore(ctx, w, text, redact.Syntax(syntax))
}
