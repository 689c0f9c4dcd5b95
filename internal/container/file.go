package container

import (
	"encoding"
	"fmt"
	"os"

	"github.com/chaintag/chaintag/internal/atomicfile"
)

// Save writes a value to a file, which it replaces atomically.
func Save(path string, value encoding.BinaryMarshaler) error {
	data, err := value.MarshalBinary()
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(path, data)
}

// Load parses a file, and names it in any error.
func Load[T any](path string, parse func([]byte) (T, error)) (value T, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return value, err
	}
	value, err = parse(data)
	if err != nil {
		return value, fmt.Errorf("%s: %w", path, err)
	}
	return value, nil
}
