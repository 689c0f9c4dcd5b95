// Package redact hides personal data in documents, and puts it back.
//
// A document is cut into chunks that overlap, and each chunk is decoded into
// passages of plain text. These go through three steps:
//
//	find     on any thread   the model, patterns, the user's rules, and keys such as "phone"
//	learn    in order        headings of tables; the names that the document has
//	replace  in order        repeats of those names; stand-ins; back to the bytes of the source
//
// Replacing waits until all has been learnt, so a name is hidden before its first find too.
package redact

import (
	"context"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger/internal/names"
	"github.com/chaintag/chaintag/tagger/internal/patterns"
)

// The types that the engine knows by name.
const (
	person  = names.Person
	company = names.Organisation
	place   = names.Place
	address = "ADDRESS"
	date    = "DATE"
	id      = "ID"
	user    = "USER"
	secret  = "SECRET"
	email   = "EMAIL"
	phone   = "PHONE"
	card    = "CARD"
	iban    = "IBAN"
	ip      = "IP"
	url     = "URL"
)

// OwnTypes returns the types that are found without a model.
func OwnTypes() []string {
	return append(slices.Clone(patterns.Types), place)
}

// A Span is a range of bytes that holds something of a type.
type Span struct {
	Start, End int
	Type       string
	Origin     origin
}

// An origin is what found a span. Of two equally long spans, that of the earlier origin names the type.
type origin uint8

const (
	byRule origin = iota
	byPattern
	byKey
	byShape       // a pattern that only says "some identifier"
	byPersonsName // a repeat of a part of someone's full name
	byModel
	byWeakKey // such as "name", which may be a company's
	byRepeat
)

// A Model returns the spans of up to 64 KiB of text. It is called on many threads.
type Model func(ctx context.Context, text string) ([]Span, error)

// A Rule finds things of one type.
type Rule struct {
	Type string
	Find func(text string) iter.Seq2[int, int]
}

// Config says what an [Engine] hides, and how.
type Config struct {
	// Model may be nil.
	Model Model
	// Rules are the user's. They only add to what is found.
	Rules []Rule
	// Hides has each type that is known, and says whether to hide it.
	Hides map[string]bool
	// Keep lists what to leave.
	Keep []string
	// IsCommon reports whether a word in small letters is an ordinary one of the language.
	IsCommon func(word string) bool

	// Numbered asks for [PER_1], and Key for a hash in place of the number.
	Numbered bool
	Key      []byte
	// Map, unless it is nil, gets what [ReadMap] reads.
	Map io.Writer
}

// An Engine redacts documents. It is safe for concurrent use.
type Engine struct {
	Config
	patterns map[string]bool // the types to find by them
	kept     phrases[bool]
	keptKeys map[string]bool // as companies, so that "Acme" keeps "Acme Inc."
	ledger
}

// New returns an engine.
func New(c Config) *Engine {
	e := &Engine{Config: c, patterns: c.Hides, kept: phrases[bool]{loose: true}, keptKeys: map[string]bool{}}
	e.hidden, e.numbers, e.last, e.taken = map[string]int{}, map[digest]int{}, map[string]int{}, map[string]bool{}
	for _, text := range c.Keep {
		text, _ = decode(strings.TrimSpace(text))
		e.kept.add(text, true)
		e.keptKeys[companyKey(text)] = true
	}
	return e
}

func companyKey(text string) string { return names.Key(company, text) }

// CommonWords returns a test of whether a word in small letters is an ordinary
// one: it is frequent, or more so than with a capital. The rows of a word table
// are in order of frequency. Without a table, any word may be ordinary.
func CommonWords(table *features.WordTable) func(word string) bool {
	const frequentShare = 8
	return func(word string) bool {
		if table == nil {
			return true
		}
		small := table.Find(word)
		if small < table.Len()/frequentShare {
			return small >= 0
		}
		initial, size := utf8.DecodeRuneInString(word)
		capital := table.Find(string(unicode.ToTitle(initial)) + word[size:])
		return capital < 0 || small < capital
	}
}
