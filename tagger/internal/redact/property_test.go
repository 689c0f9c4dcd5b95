package redact

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var fragments = []string{
	"Dr. Marisol Quennell", "Quennell", "marisol", "Dr. Zoë\nLee", `Zo\u00eb`, "ann@example.org", "ann%40example.org", "4012 8888 8888 1881",
	"password=", "phone: ", "5550143", "name", "[PER_1]", "[PER]", `\[PER_2\]`, "(PER_1)", "[", "]", "and", "林", "５", "\u200b", "\x1b[0m", "\xff",
	" ", " ", " ", "\n", "\r\n", "\t", ",", "|", `"`, `\`, `\n`, `\"`, "%", "%20", "&amp;", ":", "<b>", "<i Quennell>",
}

func randomText(seed uint64, count int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for range count {
		text.WriteString(fragments[random.IntN(len(fragments))])
	}
	return text.String()
}

// tags is a markup that hides what follows the first space of a tag.
func tags(r io.Reader) iter.Seq2[Run, error] {
	source, _ := io.ReadAll(r)
	return func(yield func(Run, error) bool) {
		for _, m := range tagOrText.FindAllStringSubmatch(string(source), -1) {
			for _, run := range []Run{{Source: m[1]}, {Source: m[2], Text: m[2], Hidden: true, Brackets: "()"}, {Source: m[3]}, {Source: m[4], Text: m[4]}} {
				if run.Source != "" && !yield(run, nil) {
					return
				}
			}
		}
	}
}

var (
	tagOrText = regexp.MustCompile(`(<\w ?)(\w*)(>)|([^<]+|<)`)
	standIn   = regexp.MustCompile(`[\[(][A-Z]+_\d+[\])]`)
)

func recordingEngine() (*Engine, *bytes.Buffer) {
	c, written := testConfig(), new(bytes.Buffer)
	c.Numbered, c.Map = true, written
	return New(c), written
}

func restored(t testing.TB, written *bytes.Buffer, text string, syntax Syntax) string {
	t.Helper()
	m, err := ReadMap(bytes.NewReader(written.Bytes()), "map")
	require.NoError(t, err)
	var out strings.Builder
	_, err = m.Restore(t.Context(), &out, strings.NewReader(text), syntax)
	require.NoError(t, err)
	return out.String()
}

// checkRoundTrip checks that only stand-ins are new, that no separator or tag is lost, and that all comes back.
func checkRoundTrip(t *testing.T, text string, markup Markup, threads int) string {
	t.Helper()
	e, written := recordingEngine()
	var out strings.Builder
	require.NoError(t, e.Redact(t.Context(), &out, iotest.HalfReader(strings.NewReader(text)), markup, threads))
	rest := text
	for _, kept := range standIn.Split(out.String(), -1) {
		var found bool
		_, rest, found = strings.Cut(rest, kept)
		require.True(t, found, "%q is new", kept)
	}
	for _, separator := range []string{"\n", "\r", "\t", "|", `"`, "\x1b[0m"} {
		require.Equal(t, strings.Count(text, separator), strings.Count(out.String(), separator), "%q in %.300q", separator, text)
	}
	if back := restored(t, written, out.String(), Verbatim); back != text {
		at := 0
		for at < min(len(text), len(back)) && text[at] == back[at] {
			at++
		}
		require.Failf(t, "not restored", "at %d: %.80q\ngot %.80q", at, text[max(0, at-40):], back[max(0, at-40):])
	}
	return out.String()
}

func TestOnlyStandInsChangeAndAllComesBack(t *testing.T) {
	for seed := range uint64(1500) {
		checkRoundTrip(t, randomText(seed, 25), []Markup{nil, tags}[seed%2], 1)
	}
}

func FuzzRoundTrip(f *testing.F) {
	for seed := range uint64(20) {
		f.Add(randomText(seed, 20), seed%2 == 0)
	}
	f.Fuzz(func(t *testing.T, text string, isMarked bool) {
		checkRoundTrip(t, text, map[bool]Markup{true: tags}[isMarked], 1)
	})
}

func TestLongDocumentsAreTheSameOnAnyThreads(t *testing.T) {
	for seed := range uint64(4) {
		text, markup := randomText(seed, 25_000), []Markup{nil, tags}[seed%2]
		if seed > 1 {
			text = strings.ReplaceAll(text, "\n", " ")
		}
		require.True(t, checkRoundTrip(t, text, markup, 1) == checkRoundTrip(t, text, markup, 4), "seed %d", seed)
	}
}

func TestNothingLeaksAtTheEdgeOfAChunk(t *testing.T) {
	const data, want = ` 4012 8888 8888 1881 to\nann%40example.org Dr. Zoë Lee `, ` [CARD] to\n[EMAIL] Dr. [PER] `
	tail := strings.Repeat(" ", 2*marginBytes)
	for shift := range len(data) {
		head := strings.Repeat(" ", ownBytes-shift)
		for _, got := range []string{
			redacted(t, New(testConfig()), head+data+tail),
			editedFields(t, New(testConfig()), Field{Text: head + data + tail})[0],
		} {
			require.Equal(t, strings.TrimSpace(want), strings.TrimSpace(got), "shift %d", shift)
			require.Len(t, got, len(head+want+tail))
		}
	}
}

func TestANameIsHiddenLongBeforeItsFirstFind(t *testing.T) {
	filler := strings.Repeat("-"+strings.Repeat(" ", 98)+"\n", 50_000) // more than a spool keeps in memory
	got := redacted(t, plainEngine(), "Quennell\n"+filler+"Dr. Quennell")
	assert.True(t, got == "[PER]\n"+filler+"Dr. [PER]")
}

func TestRecordsStayValidAndComeBack(t *testing.T) {
	for seed := range uint64(500) {
		values := []string{randomText(seed, 12), "Quennell", randomText(seed+1000, 3)}
		var asJSON, asCSV []Field
		for _, value := range values {
			quoted, err := json.Marshal(value)
			require.NoError(t, err)
			asJSON = append(asJSON, Field{Text: string(quoted), Syntax: JSON})
			if strings.ContainsAny(value, "\",\r\n") {
				value = `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
			}
			asCSV = append(asCSV, Field{Text: value, Syntax: CSV})
		}
		asJSON = append(asJSON, Field{Name: "phone", Text: "5550143", Syntax: JSON})
		for syntax, fields := range map[Syntax][]Field{JSON: asJSON, CSV: asCSV} {
			var originals []string
			for _, f := range fields {
				originals = append(originals, f.Text)
			}
			e, written := recordingEngine()
			row := strings.Join(editedFields(t, e, fields...), ",")
			if syntax == JSON {
				require.True(t, json.Valid([]byte("["+row+"]")), row)
			} else {
				cells, err := csv.NewReader(strings.NewReader(row)).Read()
				require.NoError(t, err)
				require.Len(t, cells, len(fields))
			}
			inFile := map[Syntax]string{JSON: `{"a": [%s]}`, CSV: "1,%s\r\n"}[syntax]
			require.Equal(t, fmt.Sprintf(inFile, strings.Join(originals, ",")), restored(t, written, fmt.Sprintf(inFile, row), syntax), "seed %d", seed)
		}
	}
}

func TestAReplyGetsTheFullestFormInItsOwnSyntax(t *testing.T) {
	e, written := recordingEngine()
	editedFields(t, e, Field{Text: `"Lee, or Dr. Zo\u00eb Lee"`, Syntax: JSON}, Field{Name: "password", Text: `"a\"b, c"`, Syntax: JSON})
	assert.Equal(t, `Dear Zoë Lee, it is a"b, c. [PER_9]`, restored(t, written, "Dear [PER_1], it is [SECRET_1]. [PER_9]", Verbatim))
	assert.Equal(t, `Ask "Zoë Lee" (Zoë Lee) or Zoë Lee`, restored(t, written, `Ask "[PER_1]" ([PER_1]) or \[PER_1\]`, Verbatim))
	assert.Equal(t, `{"a": "is a\"b, c"}`, restored(t, written, `{"a": "is [SECRET_1]"}`, JSON))
	assert.Equal(t, `1,"is a""b, c!","or a""b, c",Zoë Lee`+"\r\n", restored(t, written, `1,is [SECRET_1]!,"or [SECRET_1]",[PER_1]`+"\r\n", CSV))

	_, err := ReadMap(strings.NewReader(written.String()+"Dear Ann\n"), "f")
	assert.ErrorContains(t, err, "f:5: this is no entry of a map")
}

func TestARewrittenDocumentComesBackWhole(t *testing.T) {
	e, written := recordingEngine()
	for _, pair := range [][2]string{{"h\n\xff\n", "h\nx\n"}, {"h\n2\n", "h\nx\n"}, {"h\n3", "h\ny\nz"}} {
		require.NoError(t, e.Rewrote(pair[0], pair[1]))
	}
	assert.Equal(t, "h\n\xff\nh\nother\nh\n2\nh\n3", restored(t, written, "h\nx\nh\nother\nh\nx\nh\ny\nz", Verbatim))
}

type failingWriter struct{ error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.error }

func TestNoOutputComesBeforeItsMap(t *testing.T) {
	c, full := testConfig(), errors.New("disk full")
	c.Numbered, c.Map = true, failingWriter{full}
	var out strings.Builder
	require.ErrorIs(t, New(c).Redact(t.Context(), &out, strings.NewReader("Dr. Lee"), nil, 1), full)
	assert.Empty(t, out.String())
}

type chanWriter chan string

func (w chanWriter) Write(p []byte) (int, error) {
	w <- string(p)
	return len(p), nil
}

func TestASlowPipeIsAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := io.Pipe()
		out := make(chanWriter, 100)
		go func() {
			assert.NoError(t, plainEngine().Redact(t.Context(), out, r, nil, 2))
			close(out)
		}()
		fmt.Fprint(w, "Dr. Ann Lee\nL")
		time.Sleep(2 * patience)
		require.Equal(t, "Dr. [PER]\n", <-out)
		fmt.Fprint(w, "ee\n")
		for range 20 { // a trickle is never idle for long
			time.Sleep(patience / 10)
			fmt.Fprint(w, ".\n")
		}
		require.NotEmpty(t, out)
		require.NoError(t, w.Close())
		rest := ""
		for text := range out {
			rest += text
		}
		assert.Equal(t, "[PER]\n"+strings.Repeat(".\n", 20), rest)
	})
}
