package features

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
)

func compile(t testing.TB, source string, env Environment) *Plan {
	t.Helper()
	templates, err := Parse("test", source)
	require.NoError(t, err)
	plan, err := templates.Compile(env)
	require.NoError(t, err)
	return plan
}

// namesAt returns the attributes at one of the words; those of pairs come last.
func namesAt(t *testing.T, plan *Plan, at int, words ...string) (names []string) {
	t.Helper()
	singles, pairs, err := plan.Attributes([][]string{words}, len(words))
	require.NoError(t, err)
	for _, a := range append(singles[at], pairs[at]...) {
		names = append(names, a.Name)
	}
	return names
}

func readCase(t *testing.T, name string) *Templates {
	t.Helper()
	f, err := os.Open("testdata/cases/" + name)
	require.NoError(t, err)
	defer f.Close()
	templates, err := Read(f, name, "")
	require.NoError(t, err)
	return templates
}

func TestLanguage(t *testing.T) {
	plan := compile(t, `
		bias   # a comment
		lower(word)[-2..1]
		suffix( lower(word), 2..4 )
		shape(word)[-1] & title(word)[0..1]
		pair: title(word)[-1]
		optional: class(word, 32)
		optional: column(1)`, Environment{})
	require.Equal(t, []string{
		"bias",
		"lower(word)[-2]=<s>", "lower(word)[-1]=zoë", "lower(word)[0]=ran", "lower(word)[1]=</s>",
		"suffix(lower(word),2)[0]=an", "suffix(lower(word),3)[0]=ran",
		"shape(word)[-1]&title(word)[0]=Xx|", "shape(word)[-1]&title(word)[1]=Xx|</s>",
		"pair:title(word)[-1]=1",
	}, namesAt(t, plan, 1, "Zoe\u0308", "ran"))
	require.Equal(t, 4, plan.Line("suffix(lower(word),3)[0]=ran"))
}

func TestFunctions(t *testing.T) {
	for _, c := range [][3]string{
		{"lower(word)", "STRAẞE", "strasse"}, {"lower(word)", "Éloïse", "éloïse"},
		{"capitalize(word)", "éLAN", "Élan"}, {"unaccent(word)", "Příliš", "Prilis"},
		{"straight(word)", "“n’t”", `"n't"`}, {"zero(word)", "A4-٣", "A0-0"},
		{"shape(word)", "McÉlan-42", "XxXx-d"}, {"shape(word)", "ภาษาที่", "a"}, {"longshape(word)", "Ab12", "Xxdd"},
		{"script(word)", "1Привет", "Cyrillic"}, {"length(word, 4)", "añ", "2"}, {"length(word, 4)", "longer", "4"},
		{"prefix(word, 3)", "Éloïse", "Élo"}, {"suffix(word, 3)", "Éloïse", "ïse"}, {"prefix(word, 3)", "ab", ""},
		{"title(word)", "Éloïse", "1"}, {"title(word)", "iPod", ""}, {"upper(word)", "U.S.", "1"}, {"upper(word)", "42", ""},
		{"alpha(word)", "naïve", "1"}, {"digit(word)", "4x", ""}, {"punct(word)", "¿!", "1"},
		{"hasdigit(word)", "4x", "1"}, {"hashyphen(word)", "a–b", "1"},
		{`match(word, "\d+")`, "R2024", "2024"}, {`match(word, "^(.*)ing$")`, "rowing", "row"}, {`test(word, "^\p{Lu}")`, "Él", "1"},
	} {
		_, value, _ := strings.Cut(strings.Join(namesAt(t, compile(t, c[0], Environment{}), 0, c[1]), ""), "[0]=")
		require.Equal(t, c[2], value, "%s of %s", c[0], c[1])
	}
}

func TestErrorsSayWhere(t *testing.T) {
	for source, want := range map[string]string{
		"bias\n  lowr(word)":           `test:2:3: unknown name "lowr"`,
		"word[1":                       `test:1:7: want "]", found the end of the line`,
		"word[0] word[1]":              `test:1:9: want "&" or the end of the line, found "word[1]"`,
		"word[2..1]":                   "test:1:6: 2..1 is not a range",
		"word[999]":                    "test:1:6: an offset is 999",
		"suffix(word)":                 "test:1:12: want a comma and a length",
		`test(word, "é(")`:             "test:1:12: error parsing regexp",
		`test(word, "é") & lowr(word)`: "test:1:19: unknown name",
		"lower(vector(word))":          "test:1:1: lower cannot take vector(word)",
		"number(word) & word":          "test:1:1: number(word) gives numbers",
		"set\tc1 = 1e10":               "from 0 to 1e9",
		"set c3 = 1":                   `test:1:5: unknown setting "c3"`,
		"set c1 = -1":                  `test:1:10: c1 is "-1"`,
		"set scheme = io":              "choose bioes or iob2",
		"# nothing":                    "there are no templates",
		"word\nshape(class(word, 8))":  "test:2:7: this needs a word table",
		"listed(word)":                 "this needs a gazetteer",
		"U0:%x[0,0]\nV1:%x[0,0]":       "test:2:1: a CRF++ template starts with U or B",
		"U0:%x[0,0]/%y":                `test:1:12: want "%x["`,
		`u:%m[0,0,"*"]`:                "test:1:10: bad regular expression",
		strings.Repeat("word[-9..9]&", 9) + "word": "more than 10000 templates",
		strings.Repeat("lower(", 99):               "nest more than 16 deep",
	} {
		templates, err := Parse("test", source)
		if err == nil {
			_, err = templates.Compile(Environment{})
		}
		require.ErrorContains(t, err, want, source)
	}
}

func TestCRFPP(t *testing.T) {
	plan := compile(t, "# words\n  U0:%x[-2,0]/%x[1,0] x\nU\nB1:%x[0,0]\n", Environment{})
	require.Equal(t, []string{"U0:_B-1/_B+1 x", "U", "B1:b"}, namesAt(t, plan, 1, "a", "b"))
	require.False(t, plan.Templates().Settings().Transitions, "there is no bare B")

	for _, name := range []string{"29-bom.template", "29-crlf.template"} {
		templates := readCase(t, name)
		require.Equal(t, CRFPP, templates.Dialect())
		require.True(t, templates.Settings().Transitions)
		plan, err := templates.Compile(Environment{})
		require.NoError(t, err)
		require.Equal(t, []string{"U00:Osk"}, namesAt(t, plan, 0, "Osk"))
	}
}

func TestWapiti(t *testing.T) {
	plan, err := readCase(t, "30-regex.pattern").Compile(Environment{})
	require.NoError(t, err)
	require.Equal(t, []string{"u1:Él", "u2:se", "u3:", "u4:false", "u5:Éloïse", "u6:R2024/_x-#", "u7:false/true"},
		namesAt(t, plan, 0, "Éloïse", "R2024"))
	require.Equal(t, []string{"u1:R20", "u2:24", "u3:2", "u4:true", "u5:r2024", "u6:R2024/_x-4", "u7:true/false"},
		namesAt(t, plan, 1, "Éloïse", "R2024"))
}

func TestGazetteers(t *testing.T) {
	places, err := ReadGazetteer(strings.NewReader("Port  Quenby\r\nPort\n\n\"St. Osk's Bay\",\n"), "lists/places.txt", "")
	require.NoError(t, err)
	require.Equal(t, Gazetteer{"places", []string{"Port", "Port Quenby", "St. Osk's Bay"}}, places)
	_, err = ReadGazetteer(strings.NewReader(" \n"), "none.txt", "")
	require.ErrorContains(t, err, "none.txt: the gazetteer is empty")
	env := Environment{Gazetteers: []Gazetteer{places, {"other", []string{"to"}}}}
	plan := compile(t, `listed(lower(word), "places")`, env)
	words := strings.Fields("PORT Quenby to St . Osk 's Bay or port Quen by")
	marks := ""
	for at := range words {
		_, mark, _ := strings.Cut(strings.Join(namesAt(t, plan, at, words...), ""), "=")
		marks += (mark + "-")[:1]
	}
	require.Equal(t, "BE-BIIIE-S--", marks)
	require.Equal(t, []Gazetteer{places}, plan.Needs().Gazetteers)
	require.Equal(t, []string{`listed(word,"other")[0]=S`}, namesAt(t, compile(t, "listed(word)", env), 2, words...))
}

func TestWordTableFunctions(t *testing.T) {
	table, err := NewWordTable(WordEntries{Words: []string{"a", "b"}, Classes: [][]int{{0, 1}, {99, 3}}, Vectors: []float32{1, -2, 3, 4}})
	require.NoError(t, err)
	plan := compile(t, "class(word, 3)\nclass(word, 64)\nvector(word)", Environment{Words: table})
	singles, _, err := plan.Attributes([][]string{{"a", "new"}}, 2)
	require.NoError(t, err)
	require.Equal(t, [][]corpus.Attribute{
		{{Name: "class(word,3)[0]=0", Value: 1}, {Name: "class(word,64)[0]=99", Value: 1}, {Name: "vector(word)[0]=0", Value: 1}, {Name: "vector(word)[0]=1", Value: -2}},
		{{Name: "class(word,3)[0]=?", Value: 1}, {Name: "class(word,64)[0]=?", Value: 1}},
	}, singles)
}

func TestPresetsCompile(t *testing.T) {
	require.Equal(t, []string{"chunk", "ner", "pos"}, Presets())
	for _, name := range Presets() {
		preset, err := Preset(name)
		require.NoError(t, err)
		plan := compile(t, preset.Source(), Environment{})
		require.Equal(t, Chaintag, plan.Templates().Dialect())
		require.Equal(t, []string{"word"}, plan.Columns())
	}
}

func FuzzTemplates(f *testing.F) {
	for _, seed := range []string{
		"bias\nset c1 = 1\npair: suffix(lower(word), 1..2)[-1..1] & column(1)", `optional: listed(word, "g")[2]`,
		"U0:%x[-1,0]/%x[0,1]\nB", `*:%M[@-1,0,"^\u.?\d*$"]/%t[+6,1,"\\"]`, "number(column(1))\nmatch(word, \"(a)|b\")",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		templates, err := Parse("fuzz", source)
		if err != nil {
			return
		}
		plan, err := templates.Compile(Environment{Gazetteers: []Gazetteer{{"g", []string{"1 2"}}}})
		if err != nil {
			return
		}
		columns := make([][]string, len(plan.Columns()))
		for c := range columns {
			columns[c] = []string{"1", "2", ""}
		}
		singles, _, err := plan.Attributes(columns, 3)
		if err == nil {
			require.Len(t, singles, 3)
		}
	})
}

func FuzzReadGazetteer(f *testing.F) {
	f.Add("Port  Quenby\r\nPort\n\n\"St. Osk's \"\"Bay\"\"\",\n")
	f.Fuzz(func(t *testing.T, text string) {
		g, err := ReadGazetteer(strings.NewReader(text), "places.txt", "")
		if err != nil {
			require.ErrorContains(t, err, "places.txt")
			return
		}
		require.True(t, slices.IsSorted(g.Phrases))
		for _, phrase := range g.Phrases {
			require.NotEmpty(t, phrase)
			require.Equal(t, strings.Join(strings.Fields(phrase), " "), phrase)
		}
	})
}

func TestBadNumberNamesItsToken(t *testing.T) {
	_, _, err := compile(t, "number(word)", Environment{}).Attributes([][]string{{"1.5", "1,5"}}, 2)
	require.ErrorContains(t, err, `token 2: number(…) got "1,5"`)
}
