package features

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed presets/*.template
var presets embed.FS

// Presets lists the names that [Preset] knows.
func Presets() (names []string) {
	files, _ := presets.ReadDir("presets")
	for _, f := range files {
		names = append(names, strings.TrimSuffix(f.Name(), ".template"))
	}
	return names
}

// Preset returns built-in templates that suit a task in any language: "pos"
// for parts of speech, "ner" for named entities and "chunk" for phrases.
func Preset(name string) (*Templates, error) {
	source, err := presets.ReadFile("presets/" + name + ".template")
	if err != nil {
		return nil, fmt.Errorf("there is no preset %q; choose one of %s", name, strings.Join(Presets(), ", "))
	}
	return ParseAs(Chaintag, name, string(source))
}
