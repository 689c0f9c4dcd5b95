package features

import (
	"iter"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/extract"
)

// A Dictionary numbers the names of attributes from 0.
//
// Deprecated: It serves only an [Extractor]. Use a map.
type Dictionary struct{ names extract.Dictionary }

// NewDictionary returns a dictionary that starts with the given names.
//
// Deprecated: It serves only an [Extractor]. Use a map.
func NewDictionary(names ...string) *Dictionary {
	d := new(Dictionary)
	for _, name := range names {
		d.Add(name)
	}
	return d
}

// Len returns the number of names.
func (d *Dictionary) Len() int { return d.names.Len() }

// ID returns the number of a name, or −1.
func (d *Dictionary) ID(name string) int { return d.names.ID(name) }

// Add returns the number of a name, which it adds if it is new.
func (d *Dictionary) Add(name string) int { return d.names.Add(name) }

// Names yields the names in order of number.
func (d *Dictionary) Names() iter.Seq[string] { return d.names.Names() }

// MarshalBinary returns the names as [Dictionary.UnmarshalBinary] reads them.
func (d *Dictionary) MarshalBinary() ([]byte, error) { return d.names.MarshalBinary() }

// UnmarshalBinary replaces the dictionary.
func (d *Dictionary) UnmarshalBinary(data []byte) error { return d.names.UnmarshalBinary(data) }

// Sorted returns a dictionary of the names that keep accepts, in sorted order,
// and the number that each had in d.
func (d *Dictionary) Sorted(keep func(id int) bool) (sorted *Dictionary, ids []int32) {
	names, ids := d.names.SortedNames(keep)
	return NewDictionary(names...), ids
}

// A Hit says that something has an attribute, by its number in a [Dictionary].
//
// Deprecated: Use crf.Hit, which is the same type.
type Hit = struct {
	At, ID int32
	Value  float32
}

// An Extraction is the attributes of a sentence. They all come as Singles and
// Pairs, so there are no shared sets.
//
// Deprecated: Use [Plan.Attributes].
type Extraction struct {
	NewSets []int32
	Members []Hit

	Sets    []int32
	Singles []Hit // attributes that score token At's label
	Pairs   []Hit // attributes that score its label with the one before
}

// ExtractorOptions configure an [Extractor].
//
// Deprecated: Use [Plan.Attributes].
type ExtractorOptions struct {
	MaxSets int // has no effect
	// Learn adds new attributes to the dictionary. Otherwise they are left out.
	Learn bool
}

// An Extractor numbers what [Plan.Attributes] returns.
//
// Deprecated: Use [Plan.Attributes]. To tag quickly, use package tagger.
type Extractor struct {
	plan       *Plan
	dictionary *Dictionary
	options    ExtractorOptions
}

// NewExtractor returns an extractor that numbers attributes by the dictionary.
//
// Deprecated: Use [Plan.Attributes].
func (p *Plan) NewExtractor(d *Dictionary, o ExtractorOptions) *Extractor {
	return &Extractor{p, d, o}
}

// Extract returns the attributes of n tokens, given as to [Plan.Attributes].
func (x *Extractor) Extract(columns [][]string, n int) (out *Extraction, err error) {
	singles, pairs, err := x.plan.Attributes(columns, n)
	return &Extraction{Singles: x.number(singles), Pairs: x.number(pairs)}, err
}

func (x *Extractor) number(attributes [][]corpus.Attribute) (hits []Hit) {
	for t, list := range attributes {
		for _, a := range list {
			if x.options.Learn {
				x.dictionary.Add(a.Name)
			}
			if id := x.dictionary.ID(a.Name); id >= 0 {
				hits = append(hits, Hit{int32(t), int32(id), float32(a.Value)})
			}
		}
	}
	return hits
}
