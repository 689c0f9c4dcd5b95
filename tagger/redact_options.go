package tagger

import (
	"fmt"
	"io"
	"slices"

	"github.com/chaintag/chaintag/internal/advice"
)

// DefaultThreshold is the default of [RedactOptions.Threshold].
const DefaultThreshold = 0.2

// RedactOptions adjust redaction. The zero value means the defaults.
type RedactOptions struct {
	// Types are those to hide, such as "PER". The default is all.
	Types []string
	// Replace chooses the stand-ins.
	Replace Replacement
	// Key is the secret of [ByHash], which needs one.
	Key []byte
	// Map gets what each stand-in replaced, before any output that has the
	// stand-in. It is as secret as the input, and needs [ByNumber] or [ByHash].
	Map io.Writer
	// Rules are used besides the tagger's, and need no layer that marks entities.
	// In redaction a rule only adds to what is hidden.
	Rules []Rule
	// Keep lists names and values to leave, in any case.
	Keep []string
	// Threshold is the probability of being in a hidden type above which a word
	// is hidden, besides those of the likeliest labels. 0 means [DefaultThreshold],
	// and only in the layer "personal" if the model has one.
	Threshold float64
}

func (o *RedactOptions) check() error {
	switch {
	case o.Replace < ByType || o.Replace > ByHash:
		return advice.Errorf("%v is %d; choose ByType, ByNumber or ByHash", advice.Replace, int(o.Replace))
	case o.Replace == ByHash && len(o.Key) == 0:
		return advice.Errorf("anyone can guess a name and hash it, so give a secret with %v", advice.Key)
	case o.Replace != ByHash && len(o.Key) > 0:
		return advice.Errorf("%v is only for hashes; set %v to hash", advice.Key, advice.Replace)
	case o.Replace == ByType && o.Map != nil:
		return advice.Errorf("%v needs stand-ins that differ; set %v to number or hash", advice.Map, advice.Replace)
	case !(0 <= o.Threshold && o.Threshold <= 1):
		return advice.Errorf("%v is %v; give a probability above 0, and at most 1", advice.Threshold, o.Threshold)
	}
	return nil
}

// A Replacement is a way to choose stand-ins. As text it is "type", "number" or "hash".
type Replacement int

// With ByNumber and ByHash one person or value has one stand-in.
const (
	ByType   Replacement = iota // [PER]
	ByNumber                    // [PER_1], counted for each type by one Redactor
	ByHash                      // [PER_5f3a9c21d0b7], the same wherever the key is
)

var replacementNames = []string{"type", "number", "hash"}

// MarshalText implements [encoding.TextMarshaler].
func (r Replacement) MarshalText() ([]byte, error) {
	if r < ByType || r > ByHash {
		return nil, fmt.Errorf("there is no replacement %d", r)
	}
	return []byte(replacementNames[r]), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (r *Replacement) UnmarshalText(text []byte) error {
	i := slices.Index(replacementNames, string(text))
	if i < 0 {
		return fmt.Errorf("there is no replacement %.40q; choose type, number or hash", text)
	}
	*r = Replacement(i)
	return nil
}
