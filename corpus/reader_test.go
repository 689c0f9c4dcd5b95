package corpus

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/internal/shared"
)

func casePath(name string) string { return filepath.Join("testdata", "cases", name) }

func readCase(t *testing.T, name string) []*Sentence {
	t.Helper()
	sentences, err := ReadFile(casePath(name), Options{})
	require.NoError(t, err, name)
	return sentences
}

func read(name, file string, opts Options) ([]*Sentence, error) {
	return NewReader(strings.NewReader(file), name, opts).ReadAll()
}

// brief shows sentences as "word/label word/label | word/label".
func brief(sentences []*Sentence) string {
	var parts []string
	for _, s := range sentences {
		words := slices.Clone(s.Words())
		labels, _ := s.Column("")
		for t, label := range labels {
			words[t] += "/" + label
		}
		parts = append(parts, strings.Join(words, " "))
	}
	return strings.Join(parts, " | ")
}

func TestCasesRead(t *testing.T) {
	const base = "Zoë/B-PER Marlén/I-PER visited/O Quenby/B-ORG ./O | Señor/O Ortúz/B-PER left/O Dravia/B-LOC"
	for name, want := range map[string]string{
		"01-base.txt":                  base,
		"02-bom.txt":                   base,
		"03-crlf.txt":                  base,
		"05-utf16le.txt":               base,
		"05-utf16be.txt":               base,
		"06-no-final-newline.txt":      base,
		"07-whitespace-separators.txt": "We/O saw/O Quenby/B-LOC | Dravia/I-LOC slept/O | Rain/O | Tilda/B-PER",
		"08-hash-token.txt":            "#/O 7/O won/O | #quenby/B-LOC costs/O #/O 40/O",
		"09-hash-comment.txt":          "#quenby/B-LOC rocks/O | #/O 1/O",
		"10-docstart.txt":              "Tilda/B-PER sang/O | Quenby/O flooded/O",
		"11-mwt-empty.conllu":          "Tilda/PROPN ca/AUX n't/PART row/VERB ,/PUNCT Osk/PROPN can/AUX ./PUNCT | We/PRON 're/AUX _/SYM #/SYM",
		"12-space-in-token.txt":        "Port Quenby/B-LOC has/O 12 500/O boats/O",
		"13-nbsp.txt":                  "Port\u00a0Quenby/B-LOC \u00a0/O 12\u202f500/O \u3000/O up\u2028down/O voilà/O Åsk/B-PER",
		"14-space-in-form.conllu":      "12 500/NUM boats/NOUN left/VERB",
		"24-leading-space.txt":         "Tilda/B-PER Voss/I-PER rows/O",
		"33-empty.txt":                 "",
	} {
		require.Equal(t, want, brief(readCase(t, name)), name)
	}
	latin, err := ReadFile(casePath("04-latin1.txt"), Options{Encoding: "latin1"})
	require.NoError(t, err)
	require.Equal(t, base, brief(latin))

	commented := readCase(t, "09-hash-comment.txt")
	require.Len(t, commented[0].Comments, 3)
	require.Equal(t, []string{"# sent_id = d1-2"}, commented[1].Comments)
	require.True(t, commented[0].NewDocument && !commented[1].NewDocument)
	require.True(t, readCase(t, "10-docstart.txt")[1].NewDocument)
}

func TestCasesRefused(t *testing.T) {
	for name, want := range map[string]string{
		"04-latin1.txt":               ":1: invalid UTF-8",
		"23-ragged.txt":               ":2: got 2 columns, want 3",
		"26-unescaped-colon.crfsuite": `:1: value in "w=http://quenby.example" is not a number; write a colon in a name as \:`,
		"28-non-finite.crfsuite":      `:2: value in "v:nan" is not finite`,
		"34-missing-separator.conllu": ":4: comment inside a sentence",
	} {
		_, err := ReadFile(casePath(name), Options{})
		require.ErrorContains(t, err, name+want)
		require.IsType(t, &ParseError{}, err)
	}
}

func TestCRFsuiteEscapes(t *testing.T) {
	s := readCase(t, "25-escapes.crfsuite")[0]
	again, err := read("-", string(Append(nil, s, Auto)), Options{})
	require.NoError(t, err)
	for _, s := range []*Sentence{s, again[0]} {
		require.Equal(t, 2.0, s.Weight)
		require.Equal(t, [][]string{{"CD", ":", "NN", "#"}}, s.Columns)
		require.Equal(t, [][]Attribute{
			{{"w=10:30", 1}, {"len", 0.5}},
			{{"w=:", 1}},
			{{`w=C:\tmp`, 1}, {`w=a\b`, 1}, {"w=two words", 1}},
			{{"w=#", 1}, {`w=end\`, 2}},
		}, s.Attributes)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const want = `Osk/B-PER ,/O "/O | Rain/O fell/O`
	for name, file := range map[string]string{
		"aligned spaces":  "Osk    B-PER\n,      O\n\"      O\n\nRain   O\nfell   O\n",
		"aligned tabs":    "Osk\t\tB-PER\n,\t\tO\n\"\t\tO\n\nRain\tO\nfell\tO\n",
		"padded":          "Osk \t B-PER\t\n ,\tO \n\"\tO\t\t\n\t\t\n\nRain O\n\tfell\tO\n",
		"tab then label":  "Osk NNP\tB-PER\n, ,\tO\n\" ''\tO\n\nRain NN\tO\nfell VBD\tO\n",
		"empty cell":      "Osk\t\tB-PER\n,\t,\tO\n\"\t\tO\n\nRain\tNN\tO\nfell\tVBD\tO\n",
		"free comments":   "# made in 2020\n\nOsk B-PER\n, O\n\" O\n\n# second\nRain O\nfell O\n",
		"tight markers":   "-DOCSTART- O\nOsk B-PER\n, O\n\" O\n-DOCSTART- O\nRain O\nfell O",
		"spaced header":   "word tag\nOsk B-PER\n, O\n\" O\n\nRain O\nfell O\n",
		"index column":    "1\tOsk\tB-PER\n2\t,\tO\n3\t\"\tO\n\n1\tRain\tO\n2\tfell\tO\n",
		"Universal NER":   "# sent_id = 1\n1\tOsk\tB-PER\t-\tx\n2\t,\tO\t-\t-\n3\t\"\tO\t-\t-\n\n1\tRain\tO\t-\t-\n2\tfell\tO\t-\t-\n",
		"CSV":             "word,tag\nOsk,B-PER\n\",\",O\n\"\"\"\",O\n,\nRain,O\nfell,O\n",
		"CSV, no header":  "Osk,B-PER\n\",\",O\n\"\"\"\",O\n\nRain,O\nfell,O\n",
		"all quoted":      "\"Osk\"\t\"B-PER\"\n\",\"\t\"O\"\n\"\"\"\"\t\"O\"\n\n\"Rain\"\t\"O\"\n\"fell\"\t\"O\"\n",
		"first row only":  "Sentence #,Word,Tag\nSentence: 1,Osk,B-PER\n,\",\",O\n,\"\"\"\",O\nSentence: 2,Rain,O\n,fell,O\n",
		"title and notes": "sep=;\nNames;;\n\ntag;token;sent_id;notes;\nB-PER;Osk;7;sure?;\nO;,;7;;\n;;;;\nO;\";7;;\nO;Rain;8;;\nO;fell;8;;\n",
		"pandas TSV":      "\tsentence_id\twords\tlabels\n0\t0\tOsk\tB-PER\n1\t0\t,\tO\n2\t0\t\"\tO\n3\t1\tRain\tO\n4\t1\tfell\tO\n",
		"token lists":     `{"tokens":["Osk",",","\""],"ner_tags":["B-PER","O","O"],"pos_tags":[1,2,3]}` + "\n\n" + `{"tokens":["Rain","fell"],"ner_tags":["O","O"]}`,
	} {
		sentences, err := NewReader(iotest.OneByteReader(strings.NewReader(file)), "-", Options{}).ReadAll()
		require.NoError(t, err, name)
		require.Equal(t, want, brief(sentences), name)
	}
}

func TestAmbiguousColumnsNeedAnOption(t *testing.T) {
	const file = "1,Osk,B-PER\n1,rows,O\n2,Rain,O\n"
	_, err := read("f.csv", file, Options{})
	require.ErrorContains(t, err, "Options.SentenceColumn")
	sentences, err := read("f.csv", file, Options{SentenceColumn: "0"})
	require.NoError(t, err)
	require.Equal(t, "Osk/B-PER rows/O | Rain/O", brief(sentences))

	sentences, err = read("f.csv", "Satz;Art;Wort;Klasse\na;NE;Osk;B-PER\nb;NN;Regen;O\n", Options{SentenceColumn: "satz", WordColumn: "Wort"})
	require.NoError(t, err)
	require.Equal(t, "Osk/B-PER | Regen/O", brief(sentences))
}

func TestErrorsSayWhereAndWhat(t *testing.T) {
	const rest = "\tx\t_\tX\t_\t_\t_\t_\t_\t_\n"
	for _, c := range []struct{ name, file, want string }{
		{"f.conll", "# weight = -1\na O\n", `:1: weight is "-1"`},
		{"f.conll", "a O\n# sent_id = 2\nb O\n", ":2: comment inside a sentence"},
		{"f.conll", strings.Repeat("a\n", maxWords+1), ":1000001: sentence has more than"},
		{"f.conll", strings.Repeat("a ", maxColumns+1), ":1: more than 10000 columns"},
		{"f.conll", strings.Repeat("a", maxToken+1), ":1: token is longer"},
		{"f.txt", "It was a dark and stormy night.\nRain fell.\n", "looks like raw text"},
		{"f.conllu", "1" + rest + "1" + rest, `:2: word is numbered "1", want 2`},
		{"f.conllu", "1-3" + rest + "1" + rest, ":1: range ends at word 3 of 1"},
		{"f.conllu", "1" + rest + "1-2" + rest + "2" + rest, `:2: bad ID "1-2"`},
		{"f.conllu", "1\tx\tX\n", ":1: got 3 columns, want the 10"},
		{"f.crfsuite", "@size:2\nA\tx\n", ":1: unknown declaration"},
		{"f.conll", "Wort Klasse\nOsk B-PER\nrudert O\n", `:1: "Klasse" is unlike the labels below it`},
		{"f.conll", "7 Osk B-PER\n7 rows O\n", ":1: column 0 holds only numbers"},
		{"f.csv", "sentence,word,tag\n1,,O\n", ":2: the sentence has no words"},
		{"f.csv", "word,tag\n,,O\n", ":2: got 3 columns, want 2"},
		{"f.csv", "id,text\n1,Ann flew home\n2,Thanks\n", ":2: column 1 (text) holds whole sentences"},
		{"f.csv", "id,comment\n1,Call Bob\n2,Ann left\n", ":1: column 1 holds whole sentences"},
		{"f.csv", "text,label\n王芳去了北京,news\n", ":2: column 0 (text) holds whole sentences"},
		{"f.csv", "word,tag\n\"" + strings.Repeat("a\n", 600_000) + "\",O\n", ":2: a quoted cell is longer than"},
		{"f.csv", "word,tag\na,O\nb,\n", ":3: the label is empty"},
	} {
		_, err := read(c.name, c.file, Options{})
		require.ErrorContains(t, err, c.want)
	}
}

func TestWordsOfATableMayHoldSpaces(t *testing.T) {
	for file, opts := range map[string]Options{
		"text,label\nPort Quenby,B-LOC\n":       {},
		"word,tag\nPort Quenby,Np\n":            {},
		"sentence,text,tag\n1,Port Quenby,Np\n": {},
		"text,label\nPort Quenby,Np\n":          {WordColumn: "text"},
	} {
		sentences, err := read("f.csv", file, opts)
		require.NoError(t, err, file)
		require.Equal(t, []string{"Port Quenby"}, sentences[0].Words(), file)
	}
}

func TestABadRowSpoilsOnlyItsSentence(t *testing.T) {
	sentences, err := read("f.csv", "word,tag\na,O\nb\nc,O\n\nd\n\ne,O\n", Options{SkipBad: true})
	require.NoError(t, err)
	require.Equal(t, "e/O", brief(sentences))
}

func TestColumns(t *testing.T) {
	s := readCase(t, "11-mwt-empty.conllu")[1]
	for name, want := range map[string]string{"": "PRON", "XPOS": "PRP", "word": "We", "6": "3"} {
		column, err := s.Column(name)
		require.NoError(t, err)
		require.Equal(t, want, column[0], name)
	}
	_, err := s.ColumnOrLast("ner")
	require.ErrorContains(t, err, `no column "ner"`)
	require.Equal(t, []Token{{"We're", true, 0, 2}, {"_", true, 2, 3}, {"#", true, 3, 4}}, s.Tokens())
	require.Equal(t, []int{18, 20}, []int{s.LineOf(0), s.LineOf(1)})

	plain := &Sentence{Columns: [][]string{{"Osk"}, {"B-PER"}}}
	_, err = plain.Column("ner")
	require.Error(t, err)
	_, err = plain.ColumnOrLast("2")
	require.Error(t, err)
	labels, err := plain.ColumnOrLast("ner")
	require.NoError(t, err)
	require.Equal(t, []string{"B-PER"}, labels)
}

func TestContentChoosesLittle(t *testing.T) {
	model := &Model{HasLabel: func(label string) bool { return slices.Contains(strings.Fields("O B-PER NN DT CD PROPN ."), label) }}
	for want, files := range map[Format][]string{
		Text: {
			"", "Susan Miller flew to Chicago.\n", "Hello", "HELLO WORLD\n", "Jackie O\n", "Send E-mail\n", "I bought a CD\nIt broke\n",
			strings.Repeat("The cat sat .\nA dog ran .\n\n", 50), "Tilda\nrows\n.\n\nOsk\nsings\n", "王芳开了书店。\n她去了北京。\n\n李明。\n",
			"# Title\n\nSome words here.\n", "# x = 1\nprint it\n", "\tAn indented paragraph.\n", "{braces} in text\n",
			"Word, tag and label are terms.\nThey differ.\n", "Dear Susan,\tthanks\nJohn Smith\tChicago\n", "Der ART\nHund NE\n",
			"Buy a CD\nPlay the CD\nSell one CD\n", "Ann Lee, DT\nTom Hall, DT\n",
		},
		CoNLL: {
			"Tilda NNP B-PER\n", "Tilda\tPROPN\n", "The DT\ncat NN\n. .\n", "-DOCSTART- O\n\nRain O\n\nOsk B-person\nrows O\n",
			"# sent_id = 1\n1\tOsk\tB-PER\t-\t-\n", "( (\nRain NN\nfall NN\n", "word tag\nOsk B-PER\n", strings.Repeat("a B-NP\n", 30) + "\nb O\nc O\n",
			"B-PER\tOsk\nO\trows\n",
		},
		CoNLLU: {"1\ta\ta\tX\tX\tA=B\t0\troot\t0:root\tC=D\n", "# text = a\n1\ta\ta\tX\t_\t_\t0\troot\t_\t_\n"},
		CSV:    {"token;label\nOsk;B-PER\n"},
		JSONL:  {"\ufeff" + `{"text": "Hello"}`},
	} {
		for _, file := range files {
			notes := 0
			r := NewReader(iotest.OneByteReader(strings.NewReader(file)), "f.txt", Options{Model: model, Warn: func(*ParseError) { notes++ }})
			got, err := r.Format()
			require.NoError(t, err)
			require.Equal(t, want, got, "%q", file)
			require.Equal(t, want != Text, notes == 1, "%q", file)
			rest, err := r.Rest()
			require.NoError(t, err)
			require.NoError(t, iotest.TestReader(rest, []byte(file)))
		}
	}
}

func TestACorpusIsNeverText(t *testing.T) {
	for file, want := range map[string]Format{
		"Der ART\nHund NN\n":      CoNLL,
		"Osk\tPROPN\tCase=Nom\n":  CoNLL,
		"B-NP\tw=The\tlen:3\n":    CRFsuite,
		"O\tfoo\tbar\nB-X\tbaz\n": CRFsuite,
		"@weight:2\nA\tx\n":       CRFsuite,
		"Word\tPOS\nOsk\tNNP\n":   CSV,
	} {
		for _, model := range []*Model{nil, {NeedsColumns: true}} {
			got, err := NewReader(strings.NewReader(file), "-", Options{Model: model}).Format()
			require.NoError(t, err)
			require.Equal(t, want, got, "%q", file)
		}
	}
}

func TestProseIsNotTheColumnsThatAModelNeeds(t *testing.T) {
	for file, want := range map[string]Format{
		"Susan flew to Chicago.\n":    Text,
		"It rains.\nWe stay at home.": Text,
		"Osk rows\n":                  CoNLL,
		"Osk osk NNP\n":               CoNLL,
		"Osk osk 3\nrows row 4\n":     CoNLL,
	} {
		got, err := NewReader(strings.NewReader(file), "-", Options{Model: &Model{NeedsColumns: true}}).Format()
		require.NoError(t, err)
		require.Equal(t, want, got, "%q", file)
	}
}

func TestARecordToTagHasTheLimitOfALine(t *testing.T) {
	record := `{"tokens": ["Osk"], "notes": "` + strings.Repeat("a", 16<<20) + `"}`
	for format, file := range map[Format]string{JSON: "[" + record + "]", JSONL: record} {
		_, err := NewReader(strings.NewReader(file), "-", Options{Format: format, Model: &Model{}}).Read()
		require.ErrorContains(t, err, "16 MiB")
	}
}

func TestOneLineOfTextOrJSONSettlesTheFormat(t *testing.T) {
	for line, want := range map[string]Format{"The cat sat .\n": Text, "The O ring broke\n": Text, "Bonjour !\n": Text, "北京\n": Text, `{"text": "a"}` + "\n": JSONL} {
		pipe, w := io.Pipe()
		go func() { _, _ = io.WriteString(w, line) }()
		got, err := NewReader(pipe, "-", Options{Model: &Model{HasLabel: isKnownTag}}).Format()
		require.NoError(t, err)
		require.Equal(t, want, got, line)
	}
}

func TestSlowPipeIsReadSentenceBySentence(t *testing.T) {
	pipe, w := io.Pipe()
	r := NewReader(pipe, "-", Options{})
	for range 2 {
		go func() { _, _ = io.WriteString(w, "Osk B-PER\r\nrows O\r\n\r\n") }()
		s, err := r.Read()
		require.NoError(t, err)
		require.Equal(t, []string{"Osk", "rows"}, s.Words())
	}
	require.NoError(t, w.Close())
	_, err := r.Read()
	require.ErrorIs(t, err, io.EOF)
}

func TestRealCorpora(t *testing.T) {
	for name, want := range map[string]struct {
		tokens int
		scheme Scheme
	}{
		"ewt/test.conllu.gz":             {25094, None},
		"ud-gd/test.conllu.gz":           {10540, None},
		"uner-zh/test.iob2.gz":           {12012, IOB2},
		"conll2000/test.txt.gz":          {47377, IOB2},
		"btc/f.conll.gz":                 {35428, IOB2},
		"wnut17/wnut17train.conll.gz":    {62730, IOB2},
		"wikigold/wikigold.conll.txt.gz": {39007, IO},
	} {
		f, err := os.Open(shared.Path(t, "data/"+name))
		require.NoError(t, err)
		summary := NewReader(f, "-", Options{}).Check("")
		require.NoError(t, f.Close())
		require.Equal(t, want.tokens, summary.Tokens, name)
		require.Equal(t, want.scheme, summary.Scheme, name)
	}
}

func requireFormatIgnoresTiming(t *testing.T, file string) {
	t.Helper()
	for _, model := range []*Model{nil, {HasLabel: isKnownTag}} {
		atOnce, _ := NewReader(strings.NewReader(file), "f", Options{Model: model}).Format()
		slowly, _ := NewReader(iotest.OneByteReader(strings.NewReader(file)), "f", Options{Model: model}).Format()
		require.Equal(t, atOnce, slowly)
	}
}

// FuzzRead checks that whatever can be read can be checked, and written in every format.
func FuzzRead(f *testing.F) {
	paths, err := filepath.Glob(casePath("*"))
	require.NoError(f, err)
	for _, path := range paths {
		file, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(string(file), uint8(Auto))
	}
	f.Add("Title\nsentence;word;tag\n1;\"a;\"\"\";O\n2;b;B-X\n", uint8(CSV))
	f.Add("a b\n\nc\n", uint8(Lines))
	for _, record := range annotationExports {
		f.Add(record, uint8(JSONL))
	}
	f.Fuzz(func(t *testing.T, file string, format uint8) {
		opts := Options{Format: Format(format) % HTML, Tokenize: tokenize, Warn: func(*ParseError) {}}
		NewReader(strings.NewReader(file), "f", opts).Check("")
		requireFormatIgnoresTiming(t, file)
		sentences, _ := read("f", file, opts)
		for _, s := range sentences {
			require.Positive(t, s.Len())
			for to := range JSONL + 1 {
				require.NotEmpty(t, Append(nil, s, to))
				require.NotEmpty(t, Append(nil, s, to, Layer{"ner", s.Words()}))
			}
		}
	})
}

func BenchmarkReadAndWrite(b *testing.B) {
	const words, sentences = 24, 5000
	file := strings.Repeat(strings.Repeat("Confidence NN B-NP\nin IN B-PP\nthe DT B-NP\n", words/3)+"\n", sentences)
	var out []byte
	run := func(name string, copyFile func(io.Reader)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				copyFile(strings.NewReader(file))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*words*sentences), "ns/token")
		})
	}
	run("corpus", func(file io.Reader) {
		r := NewReader(file, "f", Options{})
		for s, err := r.Read(); err == nil; s, err = r.Read() {
			out = Append(out[:0], s, Auto, Layer{"chunk", s.Columns[2]})
		}
	})
	run("bufio and strings", func(file io.Reader) {
		for lines := bufio.NewScanner(file); lines.Scan(); {
			out = append(out[:0], strings.Join(append(strings.Fields(lines.Text()), "O"), " ")...)
		}
	})
}
