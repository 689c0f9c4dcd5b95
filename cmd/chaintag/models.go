package main

import (
	_ "embed" // for the scores
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/chinese"
	"github.com/chaintag/chaintag/tagger/dutch"
	"github.com/chaintag/chaintag/tagger/english"
	"github.com/chaintag/chaintag/tagger/french"
	"github.com/chaintag/chaintag/tagger/german"
	"github.com/chaintag/chaintag/tagger/italian"
	"github.com/chaintag/chaintag/tagger/japanese"
	"github.com/chaintag/chaintag/tagger/portuguese"
	"github.com/chaintag/chaintag/tagger/russian"
	"github.com/chaintag/chaintag/tagger/spanish"
)

const englishName = "english"

type language struct {
	name, code string
	load       func(layers ...string) (*tagger.Tagger, error)
	tagger     func() *tagger.Tagger
}

var languages = []language{
	{englishName, "en", english.Load, english.Tagger},
	{"german", "de", german.Load, german.Tagger},
	{"french", "fr", french.Load, french.Tagger},
	{"spanish", "es", spanish.Load, spanish.Tagger},
	{"portuguese", "pt", portuguese.Load, portuguese.Tagger},
	{"chinese", "zh", chinese.Load, chinese.Tagger},
	{"japanese", "ja", japanese.Load, japanese.Tagger},
	{"italian", "it", italian.Load, italian.Tagger},
	{"dutch", "nl", dutch.Load, dutch.Tagger},
	{"russian", "ru", russian.Load, russian.Tagger},
}

// withOtherLanguages lets the English tagger choose among all that are built in.
func withOtherLanguages(t *tagger.Tagger) (*tagger.Tagger, error) {
	others := tagger.Languages{}
	for _, l := range languages[1:] {
		others[l.code] = l.tagger
	}
	return t.WithLanguages(others)
}

// builtIn returns the language of that name, or nil.
func builtIn(name string) *language {
	if i := slices.IndexFunc(languages, func(l language) bool { return l.name == name }); i >= 0 {
		return &languages[i]
	}
	return nil
}

// TestScoresAreThoseOfTheModels measures these, and with -update writes them.
//
//go:embed scores.json
var scoresFile []byte

// A listing is what models says of a language.
type listing struct {
	Name     string             `json:"name"`
	Language string             `json:"language"`
	Licence  string             `json:"licence"`
	Layers   []string           `json:"layers"`
	Default  []string           `json:"default_layers"`
	Scores   map[string]float64 `json:"scores"` // F1 on the test files, by layer
}

func modelsCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "models",
		Short: "List the built-in languages, with their layers and scores",
		Long: `Models lists what -m can name besides a file. A score is F1 on a test file: from
raw text, but for ner from the file's own words. Layers in brackets come only
when --layers names them.`,
		Example: "  chaintag models\n  chaintag models --json",
		Args:    cobra.NoArgs,
	}
	asJSON := cmd.Flags().Bool("json", false, "print a JSON object for each model")
	cmd.RunE = func(*cobra.Command, []string) error {
		listings, err := listModels()
		if err != nil {
			return err
		}
		if !*asJSON {
			_, err = a.out.WriteString(tableOf(listings))
			return err
		}
		for i := 0; i < len(listings) && err == nil; i++ {
			err = writeJSON(a.out, listings[i])
		}
		return err
	}
	return cmd
}

func listModels() (listings []listing, err error) {
	var scores map[string]map[string]float64
	if err := json.Unmarshal(scoresFile, &scores); err != nil {
		return nil, err
	}
	for _, l := range languages {
		t, err := l.load()
		if err != nil {
			return nil, err
		}
		all, err := t.With(tagger.Options{Layers: []string{tagger.AllLayers}})
		if err != nil {
			return nil, err
		}
		d := t.Models()[0].Description()
		listings = append(listings, listing{l.name, d.Language, d.Licence, all.Layers(), t.Layers(), scores[l.name]})
	}
	return listings, nil
}

var scoredLayers = []string{"words", "upos", "feats", "lemma", "ner"}

func tableOf(listings []listing) string {
	rows := [][]string{append([]string{"model", "language", "licence", "layers"}, scoredLayers...)}
	for _, l := range listings {
		layers := slices.Clone(l.Layers)
		for i, layer := range layers {
			if !slices.Contains(l.Default, layer) {
				layers[i] = "(" + layer + ")"
			}
		}
		row := []string{l.Name, l.Language, l.Licence, strings.Join(layers, " ")}
		for _, layer := range scoredLayers {
			if score, ok := l.Scores[layer]; ok {
				row = append(row, fmt.Sprintf("%.1f", 100*score))
			} else {
				row = append(row, "-")
			}
		}
		rows = append(rows, row)
	}
	return textio.Table(rows, 4)
}
