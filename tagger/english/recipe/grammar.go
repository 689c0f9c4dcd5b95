package main

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/tagger/tokenize"
)

// A grammar is context-free: it has the choices for each nonterminal. In a choice,
// {name} is a nonterminal, {name:style} is one written in one of the styles, and # is a digit.
type grammar map[string][]string

// parseGrammar reads lines such as "name = choice | choice", which go on over
// lines that start with a tab.
func parseGrammar(source string) grammar {
	g, name := grammar{}, ""
	for line := range strings.Lines(source) {
		if strings.TrimSpace(line) == "" || strings.HasPrefix(line, "//") {
			continue
		}
		if line[0] != '\t' {
			name, line, _ = strings.Cut(line, " = ")
		}
		g[name] = append(g[name], strings.Split(strings.TrimSpace(line), " | ")...)
	}
	return g
}

// literals name what a choice cannot hold as it is.
var literals = map[string]string{"": "", "sp": " ", "nl": "\n", "tab": "\t", "bar": "|", "hash": "#", "open": "{"}

var placeholder = regexp.MustCompile(`\{[\w.]*(?::\w+)?\}|#`)

// A piece is some text, and the type of the span that it is, if it is one.
type piece struct{ text, typ string }

// A generator draws text from a grammar, and splits it as text will be split in use.
type generator struct {
	grammar   grammar
	random    *rand.Rand
	tokenizer *tokenize.Tokenizer
}

// expand draws the text of a form. A nonterminal such as ID or ID.plate, if it is
// named after one of personalTypes, makes one piece of that type.
func (g generator) expand(form string) (pieces []piece) {
	done := 0
	for _, at := range placeholder.FindAllStringIndex(form, -1) {
		pieces = append(pieces, piece{text: form[done:at[0]]})
		pieces = append(pieces, g.expandPlaceholder(form[at[0]:at[1]])...)
		done = at[1]
	}
	return append(pieces, piece{text: form[done:]})
}

func (g generator) expandPlaceholder(placeholder string) []piece {
	if placeholder == "#" {
		return []piece{{text: string(rune('0' + g.random.IntN(10)))}}
	}
	name, style, _ := strings.Cut(strings.Trim(placeholder, "{}"), ":")
	if text, ok := literals[name]; ok {
		return []piece{{text: text}}
	}
	pieces := g.expand(pick(g.random, g.grammar[name]...))
	if typ, _, _ := strings.Cut(name, "."); slices.Contains(personalTypes, typ) {
		return []piece{{joined(pieces), typ}}
	}
	if style != "" {
		return styles[style](g.random, pieces)
	}
	return pieces
}

func joined(pieces []piece) string {
	var text strings.Builder
	for _, p := range pieces {
		text.WriteString(p.text)
	}
	return text.String()
}

// A style rewrites what a nonterminal gave.
type style func(*rand.Rand, []piece) []piece

var styles = map[string]style{
	"lower": recased(strings.ToLower), "upper": recased(strings.ToUpper), "title": recased(titled), "sentence": capitalised,
	"key":   recased(titled, titled, titled, headline, strings.ToLower, strings.ToUpper),
	"colon": layout("K: V"), "space": layout("K V"), "dash": layout("K - V"), "below": layout("K:\nV"), "row": layout("| K | V |"),
	"bold": layout("**K:** V"), "bold2": layout("**K**: V"),
	"json": layout(`"k": "V"`), "yaml": layout("k: V"), "xml": layout("<k>V</k>"), "equals": layout("k=V"), "attribute": layout(`k="V"`),
}

func titled(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		if word != "" {
			words[i] = headline(word)
		}
	}
	return strings.Join(words, " ")
}

// recased writes text without spans in one of some ways.
func recased(ways ...func(string) string) style {
	return func(random *rand.Rand, pieces []piece) []piece {
		return []piece{{text: pick(random, ways...)(joined(pieces))}}
	}
}

func capitalised(_ *rand.Rand, pieces []piece) []piece {
	first := &pieces[slices.IndexFunc(pieces, func(p piece) bool { return p.text != "" })]
	first.text = headline(first.text)
	return pieces
}

// layout writes a field, "key¦value", in a frame where V is the value, K the key,
// and k the key as a program would name it.
func layout(frame string) style {
	before, after, _ := strings.Cut(frame, "V")
	return func(random *rand.Rand, pieces []piece) []piece {
		middle := slices.IndexFunc(pieces, func(p piece) bool { return strings.Contains(p.text, "¦") })
		key, rest, _ := strings.Cut(joined(pieces[:middle+1]), "¦")
		identifier := pick(random, strings.ReplaceAll(strings.ToLower(key), " ", "_"), strings.ReplaceAll(titled(key), " ", ""))
		fill := strings.NewReplacer("K", key, "k", identifier).Replace
		return slices.Concat([]piece{{text: fill(before) + rest}}, pieces[middle+1:], []piece{{text: fill(after)}})
	}
}
