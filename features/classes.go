package features

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/extract"
)

// This file has the functions that read the word table.

var errNoWords = advice.Errorf("this needs a word table; give one with %v", advice.Words)

// wordClasses gives a word's record, so that one look-up serves all levels.
var wordClasses = &function{bind: func(_ *expr, env *Environment) (extract.Node, error) {
	if env.Words == nil {
		return extract.Node{}, errNoWords
	}
	return extract.Node{String: env.Words.findRecord, Strings: env.Words.findRecords}, nil
}}

// wordClass picks one level from what wordClasses gives.
func wordClass(e *expr, env *Environment) (extract.Node, error) {
	level, err := chooseLevel(e, env.Words)
	unknown := level.classes
	number := func(record string) int {
		if record == "" {
			return unknown
		}
		return level.class(record)
	}
	value := func(class int) string {
		if class == unknown {
			return "?"
		}
		return strconv.Itoa(class)
	}
	return extract.Range{Size: unknown + 1, Number: number, Value: value}.Node(), err
}

// chooseLevel returns the level that is named, or nearest in ratio to the number
// asked for. A number means a level without a name, if the table has such.
func chooseLevel(e *expr, table *WordTable) (classLevel, error) {
	if table == nil || len(table.levels) == 0 {
		return classLevel{}, errNoWords
	}
	levels := table.levels
	if e.number == 0 {
		names := table.LevelNames()
		if i := slices.Index(names, e.text); i >= 0 && e.text != "" {
			return levels[i], nil
		}
		names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
		return classLevel{}, fmt.Errorf("the word table has no level %q; give one of %q, or a number of classes", e.text, names)
	}
	if slices.Contains(table.LevelNames(), "") {
		levels = slices.DeleteFunc(slices.Clone(levels), func(l classLevel) bool { return l.name != "" })
	}
	for len(levels) > 1 && int64(levels[0].classes)*int64(levels[1].classes) < int64(e.number)*int64(e.number) {
		levels = levels[1:]
	}
	return levels[0], nil
}

func wordVector(_ *expr, env *Environment) (extract.Node, error) {
	table := env.Words
	if table == nil || table.Dimensions() == 0 {
		return extract.Node{}, advice.Errorf("this needs a word table with vectors; give one with %v", advice.Words)
	}
	return extract.Node{Reals: func(word string) ([]float32, error) {
		if row := table.Find(word); row >= 0 {
			return table.Vector(row), nil
		}
		return nil, nil
	}}, nil
}
