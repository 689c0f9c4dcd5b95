package output

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTooManyFieldsAreRefusedAsTheyCome(t *testing.T) {
	var out strings.Builder
	table := newEntityTable(&out)
	write := func(field int) error {
		_, err := fmt.Fprintf(table, `{"entities":[],"input":{"f%d":1}}`+"\n", field)
		return err
	}
	for field := range maxFields {
		require.NoError(t, write(field))
	}
	require.ErrorContains(t, write(maxFields), "by document 1001")
	require.Error(t, table.Close())
	assert.Empty(t, out.String())
}
