// Package wording says in English what an attribute means. It goes by the parts of
// the template that made it, so it serves any model. Each term becomes a clause, whose
// subject comes from its offset and column, and whose predicate from its function:
//
//	lower(word)[-1] & suffix(word,3)[0]    the word before is “was”, and it ends in “ing”
package wording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/extract"
)

// A Glossary words the attributes of one plan. It is safe for concurrent use.
type Glossary struct {
	program *extract.Program
	classes classGlossary
}

// New returns the glossary of a plan. It does no work until it is asked.
func New(plan *features.Plan) *Glossary {
	return &Glossary{extract.ProgramOf(plan), classGlossary{table: plan.Words()}}
}

// A Phrase is an attribute in words.
type Phrase struct {
	Text string
	// Gist is the same for phrases that differ only in details, such as the words that they give as examples.
	Gist string
}

func plain(text string) Phrase { return Phrase{text, text} }

// Given words an attribute that came with the input.
func Given(attribute string) Phrase { return plain("it has the attribute " + quote(attribute)) }

// A clause says one thing of one word. The detail, such as examples, ends it.
type clause struct{ subject, predicate, detail string }

// Phrase says what a rule sees at a place.
func (g *Glossary) Phrase(e *extract.Extractor, r *extract.Rule, at extract.Place) Phrase {
	if r == g.program.Candidates {
		return plain("this word takes only a few labels")
	}
	if len(r.Terms) == 0 {
		return plain("how common the label is in general")
	}
	var clauses []clause
	for _, term := range r.Terms {
		if c := (reading{g, e, term, at}).clause(); !slices.Contains(clauses, c) {
			clauses = append(clauses, c)
		}
	}
	var text, gist, subject string
	for i, c := range clauses {
		words := c.subject + " " + c.predicate
		switch {
		case i == 0:
		case c.subject == subject:
			words = " and " + c.predicate
		case i == len(clauses)-1:
			words = ", and " + words
		default:
			words = ", " + words
		}
		text, gist, subject = text+words+c.detail, gist+words, c.subject
	}
	return Phrase{text, gist}
}

// A reading is a term at a place.
type reading struct {
	*Glossary
	extractor *extract.Extractor
	extract.Term
	at extract.Place
}

func (r reading) source() *extract.Source { return r.program.Sources[r.Source] }
func (r reading) node() *extract.Node     { return &r.source().Nodes[r.Node] }

func (r reading) value() string {
	value, _ := r.extractor.Value(r.Term, r.at)
	return value
}

// root returns the reading of the column or marker that the functions start from.
func (r reading) root() reading {
	r.Node = 0
	return r
}

// argument returns the reading of what the function is applied to.
func (r reading) argument() reading {
	if marker := r.source().Marker; r.Node == 0 && marker != nil {
		r.Source, r.Node = marker.Source, marker.Node
	} else {
		r.Node = r.node().Argument
	}
	return r
}

// operand is like argument, but as the template is written. The word table is looked up in between.
func (r reading) operand() reading {
	if r.function() == "class" {
		r = r.argument()
	}
	return r.argument()
}

func (r reading) function() string {
	name := r.node().Name
	return name[:strings.IndexAny(name+"(", "( ")] // Wapiti's have a space
}

// parameter returns the function's second argument, without quotes.
func (r reading) parameter() string {
	rest := strings.TrimPrefix(r.node().Name, r.function()+"("+r.operand().node().Name)
	return strings.Trim(strings.TrimSuffix(strings.TrimPrefix(rest, ","), ")"), `"`)
}

// unspelt passes over the functions that only change how a word is spelt.
func (r reading) unspelt() reading {
	for slices.Contains([]string{"lower", "capitalize", "unaccent", "straight", "zero"}, r.function()) {
		r = r.argument()
	}
	return r
}

func (r reading) clause() clause {
	if t := r.Position(r.at.T, r.at.End-r.at.Start); t < 0 || r.at.Start+t >= r.at.End {
		return r.outside(t < 0)
	}
	if root := r.root(); pointers[root.function()] != "" && root.value() == "" {
		return clause{subject: r.place(), predicate: "is not linked to a fuller name in the text"}
	}
	predicate, detail := r.predicate()
	return clause{r.subject(), predicate, detail}
}

func (r reading) outside(isBefore bool) clause {
	edge := "end"
	if isBefore {
		edge = "start"
	}
	switch {
	case r.Absolute:
		return clause{subject: "the sentence", predicate: "is short"}
	case r.Offset == -1 || r.Offset == 1:
		return clause{subject: "it", predicate: edge + "s the sentence"}
	}
	return clause{subject: "it", predicate: "is near the " + edge + " of the sentence"}
}

// pointers has the side of the functions that give another word of the document.
var pointers = map[string]string{"leader": "before", "follower": "after"}

func (r reading) subject() string {
	place, root := r.place(), r.root()
	if side := pointers[root.function()]; side != "" {
		return fmt.Sprintf("%s, which comes %s %s elsewhere,", quote(root.value()), side, place)
	}
	if r.source().Marker != nil {
		return root.argument().subject()
	}
	column := r.program.Columns[r.source().Column]
	if column == "word" || column == "0" {
		return place
	}
	if strings.Trim(column, "0123456789") == "" {
		column = "value in column " + column
	}
	if place == "it" {
		return "its " + column
	}
	return "the " + column + " of " + place
}

func (r reading) place() string {
	switch {
	case r.Absolute && r.Offset < 0:
		return fmt.Sprintf("word %d from the end", -r.Offset)
	case r.Absolute:
		return fmt.Sprintf("word %d of the sentence", r.Offset)
	case r.Offset < -1:
		return fmt.Sprintf("the word %d places before", -r.Offset)
	case r.Offset > 1:
		return fmt.Sprintf("the word %d places after", r.Offset)
	}
	return [...]string{"the word before", "it", "the next word"}[r.Offset+1]
}

func quote(text string) string { return "“" + text + "”" }
