package mail

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	netmail "net/mail"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/english"
)

const mbox = `From ann@example.org Mon Jan  5 10:00:00 2026
From: =?iso-8859-1?q?Ann_M=FCller?= <ann@example.org>
To: team: "Lee, Ann" <desk@example.org>, ann@example.org (Ann);
Received: from a by b for <ann@example.org>;
	Mon, 5 Jan 2026 10:00:00 +0100 (CET)
Received: by  c
Message-ID: <ann@example.org>
Subject: =?utf-8?b?QW5uIGluIEvDtmxu?=
Content-Type: multipart/mixed; boundary=out

For Ann.
--out
Content-Type: multipart/alternative; boundary="out2"

--out2
Content-Type: text/plain; charset=latin1
Content-Transfer-Encoding: Quoted-Printable

A=
nn gr=FC=DFt.
--out2
Content-Type: text/html
Content-Transfer-Encoding: base64

PG1ldGEgY2hhcnNldD1sYXRpbjE+PHA+QW5uIGdy/N90Lg
--out2--
--out
Content-Type: application/pdf; name=Ann plan.pdf
Content-Disposition: attachment; filename*0*=iso-8859-1''Ann_%FC; filename*1=".pdf"
Content-Transfer-Encoding: base64

QW5u
--out
Content-Type: message/rfc822

Subject: Inner
Content-Type: text/plain; format=flowed; delsp=yes

` + "> Ann was  \n> he \n> re.\n" + `>From now on.
--out--

From - Tue Jan  6 10:00:00 2026
Subject:   two

Nothing.
From here on, less.
`

func messagesOf(t testing.TB, file string) (all []Message) {
	t.Helper()
	for m, err := range Messages(strings.NewReader(file), Options{File: "f"}) {
		require.NoError(t, err)
		all = append(all, m)
	}
	return all
}

func TestSource(t *testing.T) {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write([]byte(mbox))
	require.NoError(t, w.Close())
	for _, file := range []string{mbox, "\ufeff" + strings.ReplaceAll(mbox, "\n", "\r\n"), zipped.String()} {
		all := messagesOf(t, file)
		require.Len(t, all, 2)
		source, passedOver, err := all[0].Source()
		require.NoError(t, err)
		assert.Equal(t, "Ann in Köln\n\nAnn grüßt.\n\nInner\n\nAnn was here.\nFrom now on.", source.Text)
		assert.Equal(t, 1, passedOver)
		var header map[string]string
		require.NoError(t, json.Unmarshal(source.Input, &header))
		assert.Equal(t, "Ann Müller <ann@example.org>", header["from"])
		assert.Equal(t, "from a by b for <ann@example.org>;\tMon, 5 Jan 2026 10:00:00 +0100 (CET)\nby  c", header["received"])

		source, _, err = all[1].Source()
		require.NoError(t, err)
		assert.Equal(t, "two\n\nNothing.\nFrom here on, less.", source.Text)
		assert.Equal(t, 45, all[1].Line)
	}
}

func TestWrappedLinesAreJoined(t *testing.T) {
	for message, want := range map[string]string{
		"text/calendar\n\nTO:ann@exa\r\n mple.org\r\nEND":      "TO:ann@example.org\nEND",
		"text/plain; format=flowed\n\nAnn \nLee \n> a\n-- \nb": "Ann Lee\na\n-- \nb",
	} {
		source, _, err := messagesOf(t, "Content-Type: "+message)[0].Source()
		require.NoError(t, err)
		assert.Equal(t, want, source.Text)
	}
}

func TestBadMessageNamesItsLineAndCause(t *testing.T) {
	const from = "From - Tue Jan  6 10:00:00 2026\n"
	for bad, cause := range map[string]string{
		"Hello there\n":     "does not start with a header",
		"Subject: a\nb\n":   `below the field "subject"`,
		"Subject: a\r\rb\r": "CR alone",
		"Content-Transfer-Encoding: base64\n\n!!\n":            "cannot be undone",
		"Content-Type: text/plain; charset=x\n\na\n":           `charset "x" is unknown`,
		"Content-Type: multipart/mixed\n\na\n":                 "boundary",
		strings.Repeat("Content-Type: message/rfc822\n\n", 40): "32 deep",
		"A: b\n\n" + strings.Repeat("a", maxBytes):             "longer than 64 MiB",
	} {
		all := messagesOf(t, from+"A: b\n\n"+from+bad+"\n"+from+"Subject: fine\n")
		require.Len(t, all, 3, cause)
		_, _, err := all[1].Source()
		require.ErrorContains(t, err, cause)
		require.ErrorContains(t, err, "f:4: ")
		source, _, err := all[2].Source()
		require.NoError(t, err)
		assert.Equal(t, "fine", source.Text)
	}
}

func TestNestedMessagesCountAsTheyAreDecoded(t *testing.T) {
	const plain, encoded = "Content-Type: message/rfc822\n\n", "Content-Type: message/rfc822\nContent-Transfer-Encoding: quoted-printable\n\n"
	text := "A: b\n\n=" + strings.Repeat("3D", 30) + strings.Repeat("\nabcdefghijklmno", maxBytes/16/20)
	_, _, err := messagesOf(t, strings.Repeat(plain, 30)+text)[0].Source()
	require.NoError(t, err)
	_, _, err = messagesOf(t, strings.Repeat(encoded, 30)+text)[0].Source()
	assert.ErrorIs(t, err, errTooLong)
}

func TestReadErrorEndsTheFile(t *testing.T) {
	var last error
	for _, err := range Messages(io.MultiReader(strings.NewReader(mbox), iotest.ErrReader(io.ErrClosedPipe)), Options{}) {
		last = err
	}
	assert.ErrorIs(t, last, io.ErrClosedPipe)
}

// rewritten returns a file with an edit made to each text, and how many parts were removed.
func rewritten(t testing.TB, file string, edit func(string) string) (result string, removed int, err error) {
	t.Helper()
	w := rewriter{removed: func() { removed++ }, edit: func(f tagger.Field) string { return edit(f.Text) }}
	for _, m := range messagesOf(t, file) {
		root, err := m.parse()
		if err != nil {
			return "", 0, err
		}
		result += w.message(m, root)
	}
	return result, removed, w.err
}

func TestEditsAreEncodedAsTheTextWas(t *testing.T) {
	want := strings.NewReplacer(
		"From ann@example.org Mon", "From [EMAIL] Mon",
		"=?iso-8859-1?q?Ann_M=FCller?= <ann@example.org>", "=?utf-8?b?W1BFUl0gTcO8bGxlcg==?= <\"[EMAIL]\"@redacted.invalid>",
		`"Lee, Ann" <desk@example.org>, ann@example.org (Ann);`, "\"Lee, [PER]\" <desk@example.org>, \"[EMAIL]\"@redacted.invalid ([PER]);",
		"for <ann@example.org>;\n\tMon, 5 Jan 2026 10:00:00 +0100 (CET)", "for <[EMAIL]>;\tMon, 5 Jan 2026 10:00:00 +0100 (CET)",
		"ID: <ann@example.org>", "ID: <redacted@[EMAIL]>",
		"QW5uIGluIEvDtmxu", "W1BFUl0gaW4gS8O2bG4=",
		"A=\nnn", "[PER]",
		"QW5uIGdy/N90Lg", "W1BFUl0gZ3L833Qu",
		"name=Ann plan.pdf", `name="[PER] plan.pdf"`,
		`filename*0*=iso-8859-1''Ann_%FC; filename*1=".pdf"`, "filename*=utf-8''%5BPER%5D%20%C3%BC.pdf",
		"\nQW5u\n", "\n\n",
		"Ann", "[PER]",
	).Replace(mbox)
	edit := strings.NewReplacer("Ann", "[PER]", "ann@example.org", "[EMAIL]").Replace
	for _, lineEnd := range []string{"\n", "\r\n"} {
		got, removed, err := rewritten(t, strings.ReplaceAll(mbox, "\n", lineEnd), edit)
		require.NoError(t, err)
		assert.Equal(t, strings.ReplaceAll(want, "\n", lineEnd), got)
		assert.Equal(t, 1, removed)
	}
}

func TestRedactedMailIsValid(t *testing.T) {
	r, err := english.Tagger().NewRedactor()
	require.NoError(t, err)
	got, err := messagesOf(t, strings.Replace(mbox, "For Ann.", "Susan Miller flew to Chicago.", 1))[0].Redact(t.Context(), r)
	require.NoError(t, err)
	assert.NotRegexp(t, regexp.MustCompile(`Miller|ann@`), string(got))
	_, removed := r.Counts()
	assert.Equal(t, 1, removed)

	_, eml, _ := bytes.Cut(got, []byte("\n"))
	peer, err := netmail.ReadMessage(bytes.NewReader(eml))
	require.NoError(t, err)
	to, err := peer.Header.AddressList("To")
	require.NoError(t, err)
	assert.Len(t, to, 2)
}

func FuzzMessages(f *testing.F) {
	f.Add(mbox)
	f.Add("To: a <b@c>\r\nContent-Type: text/plain; format=flowed\r\n\r\na \r\n>b\r\n-- \r\n")
	f.Fuzz(func(t *testing.T, file string) {
		file = "From a\n" + file // so that nothing is taken for gzip or another encoding
		var rejoined strings.Builder
		for m, err := range Messages(strings.NewReader(file), Options{}) {
			if err != nil {
				return
			}
			rejoined.WriteString(m.lead + m.from + m.raw)
			if source, _, err := m.Source(); err == nil {
				require.True(t, json.Valid(source.Input))
			}
		}
		require.Equal(t, file, rejoined.String())
		if same, removed, err := rewritten(t, file, strings.Clone); err == nil && removed == 0 {
			require.Equal(t, file, same)
		}
		_, _, _ = rewritten(t, file, strings.NewReplacer("a", "[PER]").Replace)

		for _, markup := range []tagger.Markup{flowed(true), folded()} {
			rejoined.Reset()
			for run := range markup(strings.NewReader(file)) {
				rejoined.WriteString(run.Source)
			}
			require.Equal(t, file, rejoined.String())
		}
	})
}
