package advice

import (
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRewordChangesOptionsAndNothingElse(t *testing.T) {
	inner := Errorf("%w at %q; set %v", io.EOF, "Options.Encoding", Encoding)
	err := fmt.Errorf("Options.Format.txt: %w", Errorf("%w, or %v", inner, Format))
	assert.EqualError(t, err, `Options.Format.txt: EOF at "Options.Encoding"; set Options.Encoding, or Options.Format`)
	assert.Equal(t, `Options.Format.txt: EOF at "Options.Encoding"; set --encoding, or --from`, Reword(err, Option.Flag))
	assert.ErrorIs(t, err, io.EOF)
}
