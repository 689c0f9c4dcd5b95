// Package names links the forms of one name in a document: a surname to the
// full name, an acronym to what it stands for, a company to its legal name.
package names

import (
	"slices"
	"strings"
)

// The types of entity whose names have several forms.
const (
	Person       = "PER"
	Organisation = "ORG"
	Place        = "LOC"
)

// An Index holds the names of one document. The zero value is empty. It is not safe for concurrent use.
type Index struct {
	// Borrows says that the texts which it is given outlive it, so it need not copy them.
	Borrows bool

	ids      [kinds]map[string]ID
	forms    []form
	words    []word // of all forms
	sharers  map[hash]chain
	links    []link
	unjoined [kinds][]ID // those that are not yet listed by their acronyms or handles, which few documents need
	changes  int
}

type mention struct {
	kind kind
	text string
}

// An ID stands for a form in its index.
type ID int32

// None is the ID of a mention whose type has no other forms.
const None ID = -1

// A chain lists the forms that share a word, the latest first.
type chain struct{ last, size int32 }

type link struct {
	form     ID
	previous int32
}

// maxSharers bounds the time of a look-up. A word that more names share tells none apart.
const maxSharers = 64

// Reset empties the index, and keeps its memory.
func (x *Index) Reset() {
	clear(x.sharers)
	x.forms, x.words, x.links = x.forms[:0], x.words[:0], x.links[:0]
	for kind := range kinds {
		clear(x.ids[kind])
		x.unjoined[kind] = x.unjoined[kind][:0]
	}
}

// Len returns the number of forms.
func (x *Index) Len() int { return len(x.forms) }

// Add notes a mention. The text after it may define an acronym, as "(CDC)" does.
func (x *Index) Add(typ, text, after string) ID {
	m := mention{kindOf(typ), text}
	if m.kind == other {
		return None
	}
	id, isKnown := x.ids[m.kind][text]
	if !isKnown {
		id = x.addForm(m)
	}
	if f := &x.forms[id]; m.kind != person && f.alias == 0 {
		if alias := definedIn(after, text); alias != "" {
			f.alias = hashOf(alias)
			x.list(id, f.alias)
		}
	}
	return id
}

func (x *Index) addForm(m mention) ID {
	if x.sharers == nil {
		x.sharers = map[hash]chain{}
	}
	if x.ids[m.kind] == nil {
		x.ids[m.kind] = map[string]ID{}
	}
	if !x.Borrows {
		m.text = strings.Clone(m.text)
	}
	id := ID(len(x.forms))
	f, words := parse(m, x.words)
	x.ids[m.kind][m.text], x.forms, x.words = id, append(x.forms, f), words
	if m.kind == person {
		for _, w := range f.words {
			x.list(id, w.hash)
		}
	} else {
		x.list(id, f.core())
	}
	if len(f.words) > 1 || f.legal != nil {
		x.unjoined[m.kind] = append(x.unjoined[m.kind], id)
	}
	return id
}

// list notes that a form may be found by a word.
func (x *Index) list(id ID, word hash) {
	word += hash(x.forms[id].kind)
	c := x.sharers[word]
	x.sharers[word] = chain{int32(len(x.links)), c.size + 1}
	x.links = append(x.links, link{id, c.last})
	x.changes++
}

// FullestOf returns the fullest form of a name among those added. A name that
// could be either of two, such as a surname that they share, stays as it is.
func (x *Index) FullestOf(id ID) string {
	f := &x.forms[id]
	if f.linkedAt != x.changes {
		f.fullest = x.fullest(f)
		f.linkedAt = x.changes
	}
	return f.fullest
}

// Fullest is like [Index.FullestOf] for a mention that need not have been added.
func (x *Index) Fullest(typ, text string) string {
	f, _ := parse(mention{kindOf(typ), text}, nil)
	return x.fullest(&f)
}

func (x *Index) fullest(own *form) string {
	sharers := x.sharersOf(own)
	if sharers.size > maxSharers || sharers.size == 1 && &x.forms[x.links[sharers.last].form] == own {
		return own.text
	}
	fuller := make([]*form, 0, maxSharers)
	for at := sharers.last; sharers.size > 0; at, sharers.size = x.links[at].previous, sharers.size-1 {
		if f := &x.forms[x.links[at].form]; f != own && f.covers(own) {
			fuller = append(fuller, f)
		}
	}
	best := own
	for _, f := range fuller {
		if compareFullness(f, best) > 0 {
			best = f
		}
	}
	if slices.ContainsFunc(fuller, func(f *form) bool { return !best.covers(f) }) {
		return own.text
	}
	return best.text
}

// sharersOf returns forms among which are all that cover one.
func (x *Index) sharersOf(own *form) (rarest chain) {
	if own.mayBeJoined() {
		for _, id := range x.unjoined[own.kind] {
			for _, word := range x.forms[id].appendJoined(make([]hash, 0, mostJoined)) {
				x.list(id, word)
			}
		}
		x.unjoined[own.kind] = x.unjoined[own.kind][:0]
	}
	if own.kind != person {
		return x.sharers[own.core()+hash(own.kind)]
	}
	for _, w := range own.words {
		if c := x.sharers[w.hash+hash(person)]; len(w.text) > 1 && (rarest.size == 0 || c.size < rarest.size) {
			rarest = c
		}
	}
	return rarest
}

// Key returns what is the same in any document that has a name, whatever its case,
// accents, punctuation and titles, and whether or not the surname comes first.
func Key(typ, text string) string {
	f, _ := parse(mention{kindOf(typ), text}, nil)
	var words []string
	for _, w := range f.words {
		words = append(words, strings.ToLower(w.text))
	}
	return strings.Join(words, " ")
}
