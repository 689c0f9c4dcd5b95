// Package advice lets an error name the option that would mend it, so that the
// command can show a flag where the library shows a field.
package advice

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// An Option is a setting that a message tells users to change. It prints as its name in Go.
type Option struct{ field, flag string }

func (o Option) String() string { return o.field }

// Flag returns the flag of the command that sets it.
func (o Option) Flag() string { return o.flag }

// An advisory is an error that keeps its parts, so that it can be worded again.
type advisory struct {
	error
	format string
	args   []any
}

func (a *advisory) Unwrap() error { return a.error }

// Errorf is like [fmt.Errorf] for a message with an [Option] among its arguments.
func Errorf(format string, args ...any) error {
	return &advisory{fmt.Errorf(format, args...), format, args}
}

// Reword returns an error's message with each option called as name says.
func Reword(err error, name func(Option) string) string {
	message := err.Error()
	a, ok := errors.AsType[*advisory](err)
	if !ok {
		return message
	}
	args := slices.Clone(a.args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case Option:
			args[i] = name(arg)
		case error:
			args[i] = errors.New(Reword(arg, name))
		}
	}
	at := strings.LastIndex(message, a.Error()) // wrappers put the place before it
	if at < 0 {
		return message
	}
	return message[:at] + fmt.Errorf(a.format, args...).Error() + message[at+len(a.Error()):]
}
