package features

import (
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// Settings are what a template file says about training and tagging.
type Settings struct {
	C1, C2               float64 // the penalties; by default 0 and 1
	MinCount, DenseCount int     // as in crf.Options
	// Scheme, if not None, is how spans are labelled inside the model, which
	// then never gives an ill-formed sequence.
	Scheme corpus.Scheme
	// Transitions says whether label pairs have weights of their own. They do
	// unless a CRF++ or Wapiti file lacks a bare B.
	Transitions bool
	// Agreement is added to the score of giving a name the type that its
	// mentions in the document favour on the whole.
	Agreement float64
	// Repeats is added to the score of finding a name where its words come again in
	// the document, in proportion to how sure it is at its other places.
	Repeats float64
	// MinWeight is how large an attribute's largest weight must be, for the model to keep it.
	MinWeight float64
	// Candidates, unless it is 0, is how often a word must be seen to be held to the
	// labels that it has had. One with a single label is then not scored at all.
	Candidates int
}

// setting reads what follows "set".
func (s *scanner) setting() {
	at := s.here()
	name := s.take(namePattern, "the name of a setting")
	s.expect("=")
	switch name {
	case "c1":
		s.settings.C1 = s.nonNegative(name)
	case "c2":
		s.settings.C2 = s.nonNegative(name)
	case "agreement":
		s.settings.Agreement = s.nonNegative(name)
	case "repeats":
		s.settings.Repeats = s.nonNegative(name)
	case "min_weight":
		s.settings.MinWeight = s.nonNegative(name)
	case "min_count":
		s.settings.MinCount = s.integer("a count", 10, 0, 1e9)
	case "dense_count":
		s.settings.DenseCount = s.integer("a count", 10, 0, 1e9)
	case "candidates":
		s.settings.Candidates = s.integer("a count", 10, 0, 1e9)
	case "scheme":
		s.settings.Scheme = s.scheme()
	default:
		s.failf(at, "unknown setting %q; there are c1, c2, min_count, min_weight, dense_count, candidates, scheme, agreement and repeats", name)
	}
}

// nonNegative reads the value of the named setting.
func (s *scanner) nonNegative(name string) float64 {
	at := s.here()
	text := s.take(valuePattern, "a number")
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || !(x >= 0 && x <= 1e9) {
		s.failf(at, "%s is %q; give a number from 0 to 1e9, such as 0.1", name, text)
	}
	return x
}

func (s *scanner) scheme() (scheme corpus.Scheme) {
	at := s.here()
	text := s.take(valuePattern, "a scheme")
	err := scheme.UnmarshalText([]byte(text))
	if err != nil || scheme != corpus.BIOES && scheme != corpus.IOB2 {
		s.failf(at, "the scheme is %q; choose bioes or iob2", text)
	}
	return scheme
}

// optionalSetting reads what follows "optional: set". Only agreement may, as no
// other setting needs something that the data can lack: documents.
func (s *scanner) optionalSetting() {
	s.skipSpace()
	if !strings.HasPrefix(s.rest(), "agreement") {
		s.failf(s.here(), `only the setting agreement can be optional; leave out "optional:"`)
	}
	s.agreementIsOptional = true
	s.setting()
}
