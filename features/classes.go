package features

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/chaintag/chaintag/internal/wordtable"
)

// This file has the functions that read the word table.

var errNoWords = errors.New("this needs a word table; give one with Environment.Words")

// wordClasses gives a word's record, so that one look-up serves all levels.
var wordClasses = &function{strings: func(_ *expr, env *Environment) (func(string) string, error) {
	table := env.Words.stored()
	if table == nil {
		return nil, errNoWords
	}
	return func(word string) string {
		if row := table.Find(word); row >= 0 {
			return table.Record(row)
		}
		return ""
	}, nil
}}

// wordClass picks one level from what wordClasses gives.
func wordClass(e *expr, env *Environment) (func(string) string, error) {
	level, err := chooseLevel(e, env.Words)
	if err != nil {
		return nil, err
	}
	width := len(strconv.Itoa(level.Classes))
	numbers := paddedNumbers(level.Classes, width)
	return func(record string) string {
		if record == "" {
			return "?"
		}
		number := numbers[level.Class(record)*width:][:width]
		for number[0] == ' ' {
			number = number[1:]
		}
		return number
	}, nil
}

// chooseLevel returns the level that is named, or nearest in ratio to the number asked for.
func chooseLevel(e *expr, table *WordTable) (wordtable.Level, error) {
	if table == nil || len(table.stored().Levels()) == 0 {
		return wordtable.Level{}, errNoWords
	}
	levels := table.stored().Levels()
	if e.number == 0 {
		names := table.LevelNames()
		if i := slices.Index(names, e.text); i >= 0 && e.text != "" {
			return levels[i], nil
		}
		names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
		return wordtable.Level{}, fmt.Errorf("the word table has no level %q; give one of %q, or a number of classes", e.text, names)
	}
	for len(levels) > 1 && int64(levels[0].Classes)*int64(levels[1].Classes) < int64(e.number)*int64(e.number) {
		levels = levels[1:]
	}
	return levels[0], nil
}

// paddedNumbers spells the numbers below n, each with spaces before it up to a width.
func paddedNumbers(n, width int) string {
	text := slices.Repeat([]byte{' '}, n*width)
	for number := range n {
		at := (number + 1) * width
		for rest := number; rest > 0 || at == (number+1)*width; rest /= 10 {
			at--
			text[at] = '0' + byte(rest%10)
		}
	}
	return string(text)
}

func wordVector(env *Environment) (func(string) ([]float32, error), error) {
	table := env.Words
	if table == nil || table.Dimensions() == 0 {
		return nil, errors.New("this needs a word table with vectors; give one with Environment.Words")
	}
	return func(word string) ([]float32, error) {
		if row := table.Find(word); row >= 0 {
			return table.Vector(row), nil
		}
		return nil, nil
	}, nil
}
