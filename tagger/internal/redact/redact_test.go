package redact

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	afterDr = regexp.MustCompile(`Dr\.\s(\p{Lu}\pL+(?:[\s;]\p{Lu}\pL+)?)`)
	common  = setOf("hope winter will may hello the")
)

// testConfig has a model that finds only the names after "Dr.".
func testConfig() Config {
	c := Config{Hides: map[string]bool{"X": true}, IsCommon: func(word string) bool { return common[word] }}
	for _, typ := range OwnTypes() {
		c.Hides[typ] = true
	}
	c.Model = func(_ context.Context, text string) (spans []Span, _ error) {
		for _, m := range afterDr.FindAllStringSubmatchIndex(text, -1) {
			spans = append(spans, Span{Start: m[2], End: m[3], Type: person})
		}
		return spans, nil
	}
	return c
}

// withoutPatterns returns an engine whose finds owe nothing to package patterns.
func withoutPatterns(c Config) *Engine {
	e := New(c)
	e.patterns = nil
	return e
}

func redacted(t testing.TB, e *Engine, text string) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, e.Redact(t.Context(), &out, strings.NewReader(text), nil, 1))
	return out.String()
}

func editedFields(t testing.TB, e *Engine, fields ...Field) (texts []string) {
	t.Helper()
	found, err := e.Find(t.Context(), fields)
	require.NoError(t, err)
	edits, err := found.Edits()
	require.NoError(t, err)
	for i, f := range fields {
		text, done := "", 0
		for _, edit := range edits[i] {
			text, done = text+f.Text[done:edit.Start]+edit.Text, edit.End
		}
		texts = append(texts, text+f.Text[done:])
	}
	return texts
}

// checkCases redacts each text, and expects what follows its arrow, or no change.
func checkCases(t *testing.T, newEngine func() *Engine, cases ...string) {
	t.Helper()
	for _, c := range cases {
		text, want, changes := strings.Cut(c, " → ")
		if !changes {
			want = text
		}
		assert.Equal(t, want, redacted(t, newEngine(), text))
	}
}

func plainEngine() *Engine { return withoutPatterns(testConfig()) }

func TestDataIsFoundThroughItsDisguise(t *testing.T) {
	checkCases(t, func() *Engine { return New(testConfig()) },
		"\x1b[33mann@example.org\x1b[0m → \x1b[33m[EMAIL]\x1b[0m",
		`\u001b[1mann\u001b[0m@example.org → \u001b[1m[EMAIL]\u001b[0m[EMAIL]`,
		`to\nann@example.org\t → to\n[EMAIL]\t`,
		`to\\\\nann@example.org\\\" → to\\\\n[EMAIL]\\\"`,
		`\u003cann\u0040example.org\u003e \u0026lt;bo@example.org → \u003c[EMAIL]\u003e \u0026lt;[EMAIL]`,
		`Dr. Jos\xc3\xa9 and Dr. Zo\u00eb \ud83d\ude00 → Dr. [PER] and Dr. [PER] \ud83d\ude00`,
		"?to=%3Cann%2540example.org%3E&n=100%25 → ?to=%3C[EMAIL]%3E&n=100%25",
		"use xK%16pq!Zr9, Gq7%2Fm2Xb or Summer%2024! → use [SECRET], [SECRET] or [SECRET]",
		"Dr.%20Tarrow, ask%20tarrow → Dr.%20[PER], ask%20[PER]",
		"see https://example.org/a%20b%2Cc now → see [URL] now",
		"５５５５\u3000５５５５\u00a05555 ٤٤٤٤。 → [CARD]。",
		"\ufeffa\u200bnn@exam\u00adple.org\u202c → \ufeff[EMAIL]\u202c",
		`Dr. Tarrow has C:\Users\tarrow\a → Dr. [PER] has C:\Users\[USER]\a`,
		"\xffDr. Ann\xc3 → \xffDr. [PER]\xc3",
	)
}

func TestABackslashAfterADomainIsNoEscape(t *testing.T) {
	checkCases(t, func() *Engine { return New(testConfig()) },
		`CORP\tarrow, CORP\nrahman, "CORP\\rdiaz" and CORP\JSmith; ask tarrow → [USER], [USER], "[USER]" and [USER]; ask [USER]`,
		`user=corp\tarrow → user=[USER]`,
		`INFO\tstarting ID\tname\tage USA\nThe end HKLM\Software\x`,
		`USA\nann@example.org → USA\n[EMAIL]`,
	)
}

func TestTheModelLeavesSyntax(t *testing.T) {
	checkCases(t, func() *Engine {
		config := testConfig()
		config.Model = func(_ context.Context, text string) ([]Span, error) {
			return []Span{{End: len(strings.TrimSpace(text)), Type: "X"}}, nil
		}
		return New(config)
	},
		"2024-03-01T12:00:01.5+01:00 a → 2024-03-01T12:00:01.5+01:00 [X]",
		"2024-03-01 12:00:02", "Mar  1 12:00:04", "[10/Oct/2023:13:55:36 -0700]", "NullPointerException",
		"born at home on 1987-06-23 04:10:00 → [DATE]",
		"1987-06-23T00:00:00Z → [DATE]",
		"GITHUB_TOKEN=abc SLACK_SECRET=x → GITHUB_TOKEN=[SECRET] SLACK_SECRET=[SECRET]",
		"admin:x https://example.org/a → [X] [URL]",
		"<a>b</a><c>d</c> → <a>[X]</a><c>[X]</c>",
		"a --dry-run b → [X] --dry-run [X]",
	)
}

func TestTheShapeOfAFileStays(t *testing.T) {
	checkCases(t, plainEngine,
		"Dr. Ann\tLee\t2 → Dr. [PER]\t[PER]\t2",
		"Dr. Ann\nLee called → Dr. [PER]\n[PER] called",
		`Dr. Ann\nLee → Dr. [PER]\n[PER]`,
		"a=1|user=Ann+Lee|b=2 → a=1|user=[USER]|b=2",
	)
}

func TestTheModelIsKeptToOneValue(t *testing.T) {
	for _, c := range [][4]string{
		{company, "Ann Lee   Leeds|x", "[ORG]   [ORG]|[ORG]"},
		{person, "Ann Lee&next_id=Bo", "[PER]&next_id=[PER]"},
		{company, "IBAN", "IBAN"},
		{person, "IBAN", "IBAN"},
		{person, "Iban", "[PER]"},
		{person, "sudo", "sudo"},
		{person, "Sudo", "[PER]"},
		{user, "$ sudo mysql quennell", "$ sudo mysql [USER]"},
		{secret, "mysql", "[SECRET]"},
		{person, "Hello.pdf", "Hello.pdf"},
		{person, "Lee.pdf", "[PER]"},
		{id, "4711", "4711", "row_id="},
		{date, "12", "12", "step "},
		{date, "12", "[DATE]", "aged "},
		{date, "30 business days", "30 business days", "within "},
		{date, "6 months", "[DATE]", "aged "},
		{date, "45 years", "[DATE]", "a man of "},
		{date, "1987", "[DATE]", "in "},
	} {
		typ, text, want, before := c[0], c[1], c[2], c[3]
		config := testConfig()
		config.Hides[typ] = true
		config.Model = func(context.Context, string) ([]Span, error) {
			return []Span{{Start: len(before), End: len(before + text), Type: typ}}, nil
		}
		assert.Equal(t, before+want, redacted(t, withoutPatterns(config), before+text))
	}
}

func TestKeysAreEvidence(t *testing.T) {
	checkCases(t, plainEngine,
		"firstName=imke LAST_NAME=tarrow id=4711 status=ok → firstName=[PER] LAST_NAME=[PER] id=4711 status=ok",
		`{"phone": 2025550143, "api_key": "a b\"c", "file_name": "Plan"} → {"phone": [PHONE], "api_key": "[SECRET]\"[SECRET]", "file_name": "Plan"}`,
		"login ok for user=Margaret Tarrow from web → login ok for user=[PER] from web",
		"DB_PASS=letmein cache_key=a → DB_PASS=[SECRET] cache_key=a",
		"run --token abc --password 'a b' --user ann --secret -v → run --token [SECRET] --password '[SECRET]' --user [USER] --secret -v",
		`<ns:Password type="text">abc</ns:Password><PstCd>0153</PstCd> → <ns:Password type="text">[SECRET]</ns:Password><PstCd>[ADDRESS]</PstCd>`,
		"Customer: Hello, I'm here.",
		"?user=mq&password=p&ss=1 → ?user=[USER]&password=[SECRET]&ss=1",
		"password=Tr0ub&dor, then → password=[SECRET], then",
		"Authorization: Bearer abc.def → Authorization: Bearer [SECRET]",
		"Patient: Fenwright, Tobias R.\nDOB: 3 May 1980 → Patient: [PER].\nDOB: [DATE]",
		"Billing address: 4 Elm St. Apt 2, Osk. Thanks. → Billing address: [ADDRESS]. Thanks.",
		"Tel.: 555 0143 or not → Tel.: [PHONE] or not",
		"NI number: QQ 12 34 56 C for now → NI number: [ID] for now",
		"Contraseña: x1 Straße: Am Hang 3 → Contraseña: [SECRET] Straße: [ADDRESS]",
		"姓名：林雅婷，电话：5550143 → 姓名：[PER]，电话：[PHONE]",
		"Password:\r\n  x1\naddress:\n  kind: home → Password:\r\n  [SECRET]\naddress:\n  kind: home",
		`user := load(); password = os.Getenv("X")`,
		`name="oriane vask", name="the end" → name="[PER]", name="the end"`,
		"<surname>lee</surname> → <surname>[PER]</surname>",
		"User: hello there\nCustomer: Hello\nCaller: It is late\nname: build",
		"has_phone=true password=null user= max_tokens=5 user_agent=curl address=0x7ffe phone: broken",
	)
}

func TestAProgramsOwnKeysAreNoEvidence(t *testing.T) {
	checkCases(t, func() *Engine { return New(testConfig()) },
		`{"id": "4711"} id=12345 request_id=8f14e45f-ceea-467f-a0e6-6d1f3e2c9a10`,
		"patient_id=4711 id=900-55-0142 → patient_id=[ID] id=[ID]",
	)
}

func TestHeadingsAreEvidence(t *testing.T) {
	checkCases(t, plainEngine,
		"Last\tFirst\tSeats\nlee\tann\t2\n\nno\tmore\t3 → Last\tFirst\tSeats\n[PER]\t[PER]\t2\n\nno\tmore\t3",
		"| id | Phone |\n|---|---|\n| 1 | 5550143 | → | id | Phone |\n|---|---|\n| 1 | [PHONE] |",
		"id,surname,n\r\n1,\"de, la\",2\r\n → id,surname,n\r\n1,\"[PER]\",2\r\n",
		"USER    PID\nmq      1 → USER    PID\n[USER]      1",
		"I lost my password, sadly.\nPlease help, soon.",
		"Change of address, please\nWe moved, so update it",
	)
	rows := "id\tsurname\n" + strings.Repeat("1\tx\n", ownBytes)
	assert.NotContains(t, redacted(t, plainEngine(), rows), "x")
}

func TestANameIsHiddenWhereverItComes(t *testing.T) {
	checkCases(t, plainEngine,
		"QUENNELL, quennell, mquennell86, MarisolQuennell: Dr. Marisol Quennell → [PER], [PER], [PER]86, [PER]: Dr. [PER]",
		"Dr. Hope Winter has winter_hope.pdf. Winter will call. → Dr. [PER] has [PER].pdf. [PER] will call.",
		"Dr. Will May. Will you come in winter? We may, on May 5, ask Will. → Dr. [PER]. Will you come in winter? We may, on May 5, ask [PER].",
		"Dr. José Núñez, nunez → Dr. [PER], [PER]",
		"password=hunter2 so hunter2 → password=[SECRET] so [SECRET]",
	)
	assert.Equal(t, []string{`"[PER] rang"`, `"[PER]"`, `"[PHONE]"`, "12345"}, editedFields(t, New(testConfig()),
		Field{Name: "body", Text: `"Zo\u00eb rang"`, Syntax: JSON}, Field{Name: "given_name", Text: `"Zoë"`, Syntax: JSON},
		Field{Name: "phone", Text: "2025550143", Syntax: JSON}, Field{Name: "id", Text: "12345", Syntax: JSON}))
}

func TestRulesOnlyAdd(t *testing.T) {
	c := testConfig()
	c.Rules = []Rule{
		{person, Listed([]string{"Lee", "O'Hare"})},
		{"X", Listed([]string{"Zorbin Q. Quuxley", "林雅婷"})},
		{"X", Matching(regexp.MustCompile(`case(\d+)`), 1)},
		{"X", Matching(regexp.MustCompile(`O-\d`), 0)},
	}
	checkCases(t, func() *Engine { return withoutPatterns(c) },
		"Dr. Ann Lee, Leeds, O’Hare → Dr. [PER], Leeds, [PER]",
		"Zorbin Q.\r\n  Quuxley给林雅婷的 → [X]\r\n  [X]给[X]的",
		"case12 PO-12 → case[X] [X]",
	)
}

func TestKeptNamesStay(t *testing.T) {
	c := testConfig()
	c.Keep = []string{"ann lee\r\n", "Rice", "", "help@example.org"}
	checkCases(t, func() *Engine { return New(c) },
		"Dr. Ann Lee and Dr. Bo Lee met Ann Lee. → Dr. Ann Lee and Dr. [PER] met Ann Lee.",
		"Dr. Henrietta Rice → Dr. [PER]",
		"help@example.org, no.help@example.org → help@example.org, [EMAIL]",
	)
}

func TestOnePersonHasOneStandIn(t *testing.T) {
	c := testConfig()
	c.Numbered = true
	checkCases(t, func() *Engine { return withoutPatterns(c) },
		"Tarrow, Dr. Marisol Quennell, Dr. Imke Tarrow; Marisol → [PER_1], Dr. [PER_2], Dr. [PER_1]; [PER_2]",
		"Dr. Ann Lee, Dr. Bob Lee; Lee; Bob → Dr. [PER_1], Dr. [PER_2]; [PER_3]; [PER_2]",
		"Dr. Ann met [PER_1], name: [PER_2] → Dr. [PER_3] met [PER_1], name: [PER_2]",
		"tel=555-0143 fax=5550143 pwd=a pwd=A → tel=[PHONE_1] fax=[PHONE_1] pwd=[SECRET_1] pwd=[SECRET_2]",
	)
	e := withoutPatterns(c)
	redacted(t, e, "Dr. Ann Lee")
	assert.Equal(t, "Dr. [PER_2], Dr. [PER_1]", redacted(t, e, "Dr. Bob, Dr. Ann Lee"))
	hidden, _ := e.Counts()
	assert.Equal(t, map[string]int{person: 3}, hidden)

	c.Numbered, c.Key = false, []byte("key")
	// printf 'PER\0ann lee' | openssl dgst -sha256 -hmac key
	assert.Equal(t, "Dr. [PER_d052de5a5735]; [PER_d052de5a5735]", redacted(t, withoutPatterns(c), "Dr. Ann Lee; Lee"))
}
