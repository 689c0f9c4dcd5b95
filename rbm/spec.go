package rbm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// A Kind is one member of the RBM family.
type Kind int

// The kinds differ in what a row of visible values holds.
const (
	// Binary units are 0 or 1. Training also takes probabilities.
	Binary Kind = iota
	// Gaussian units are real numbers, which the model standardises itself.
	Gaussian
	// Binomial units are whole numbers from 0 to Spec.Trials.
	Binomial
	// ReplicatedSoftmax units count how often each word occurs in a document.
	ReplicatedSoftmax
	// SpikeSlab units are like Gaussian ones, but each hidden unit also has a
	// real-valued slab, and so models covariance as well as the mean.
	SpikeSlab
	// ConvolutionalSpikeSlab shares each filter between all places in an image.
	ConvolutionalSpikeSlab
	// WordWindow units are the numbers of the words in a window of text, each
	// below Spec.Vocabulary: the word-observation RBM.
	WordWindow
)

var kindNames = []string{"binary", "gaussian", "binomial", "softmax", "spike-slab", "convolutional", "word-window"}

// String returns the kind's name on the command line.
func (k Kind) String() string {
	if k < 0 || int(k) >= len(kindNames) {
		return fmt.Sprintf("Kind(%d)", int(k))
	}
	return kindNames[k]
}

func (k Kind) hasSlabs() bool   { return k == SpikeSlab || k == ConvolutionalSpikeSlab }
func (k Kind) continuous() bool { return k == Gaussian || k.hasSlabs() }

// An Image says that a row holds pixels: line by line, with the channels of a
// pixel side by side. The zero Image says that it does not.
type Image struct {
	Height, Width int
	Channels      int // default 1
}

func (im Image) size() int { return im.Height * im.Width * max(1, im.Channels) }

// A FilterBank is a set of convolutional filters of one size. Filters as large
// as the image fit in just one place, and so are global.
type FilterBank struct{ Count, Height, Width int }

// A Spec gives the kind and size of a model. Kinds ignore the fields that
// belong to others.
type Spec struct {
	Kind    Kind
	Visible int   // [Train] takes it from the data
	Hidden  int   // default 256; for ConvolutionalSpikeSlab it follows from Filters
	Image   Image // needed for pictures and for ConvolutionalSpikeSlab

	// Trials is the highest value of a Binomial unit.
	Trials int
	// Bags divides ReplicatedSoftmax units into so many equal runs, each a
	// document with a softmax of its own. The default is 1.
	Bags int
	// Filters are those of ConvolutionalSpikeSlab. Hidden units are ordered by
	// bank, then by place, then by filter.
	Filters []FilterBank
	// Vocabulary is the number of different words of a WordWindow, and
	// Embedding the length of a word's vector (default 64).
	Vocabulary, Embedding int
}

// Limits, which keep sizes from overflowing and numbers exact in a float32.
const (
	maxUnits  = 1 << 24
	maxTrials = 1 << 10
	maxFloats = 1 << 29 // in the weights, and in the work space of a batch
)

// complete fills in the defaults and checks the result.
func (s Spec) complete() (Spec, error) {
	c := Spec{Kind: s.Kind, Visible: s.Visible, Hidden: cmp.Or(s.Hidden, 256), Image: s.Image}
	err := cmp.Or(within("the number of visible units", c.Visible, maxUnits), c.completeImage())
	if err != nil {
		return c, err
	}
	switch s.Kind {
	case Binary, Gaussian, SpikeSlab:
	case Binomial:
		c.Trials = s.Trials
		err = within("the number of trials", c.Trials, maxTrials)
	case ReplicatedSoftmax:
		c.Bags = cmp.Or(s.Bags, 1)
		if c.Bags < 0 || c.Visible%c.Bags != 0 {
			err = fmt.Errorf("%d visible units do not divide into %d equal bags", c.Visible, c.Bags)
		}
	case ConvolutionalSpikeSlab:
		c.Filters = slices.Clone(s.Filters)
		c.Hidden, err = c.countFilterUnits()
	case WordWindow:
		c.Vocabulary, c.Embedding = s.Vocabulary, cmp.Or(s.Embedding, 64)
		err = cmp.Or(within("the vocabulary", c.Vocabulary, maxUnits), within("the embedding's length", c.Embedding, 1<<12),
			within("the window's length", c.Visible, 1<<10))
	default:
		err = fmt.Errorf("%v is no kind of RBM", s.Kind)
	}
	err = cmp.Or(err, within("the number of hidden units", c.Hidden, maxUnits))
	if err != nil {
		return c, err
	}
	return c, within("the number of weights", c.weights()+c.Vocabulary*c.Embedding, maxFloats)
}

func within(what string, n, limit int) error {
	if n < 1 || n > limit {
		return fmt.Errorf("%s is %d; it must be from 1 to %d", what, n, limit)
	}
	return nil
}

func (s *Spec) completeImage() error {
	im := &s.Image
	if *im == (Image{}) {
		return nil
	}
	im.Channels = cmp.Or(im.Channels, 1)
	if min(im.Height, im.Width, im.Channels) < 1 || max(im.Height, im.Width, im.Channels) > 1<<16 || im.size() != s.Visible {
		return fmt.Errorf("an image of %d×%d×%d does not match %d visible units", im.Height, im.Width, im.Channels, s.Visible)
	}
	return nil
}

func (s Spec) countFilterUnits() (int, error) {
	if s.Image == (Image{}) || len(s.Filters) == 0 {
		return 0, errors.New("a convolutional model needs the shape of the image and some filters")
	}
	units, patches := 0, 0
	for _, f := range s.Filters {
		err := cmp.Or(within("the number of filters", f.Count, maxUnits),
			within("a filter's height", f.Height, s.Image.Height), within("a filter's width", f.Width, s.Image.Width))
		if err != nil {
			return 0, err
		}
		units += f.places(s.Image) * f.Count
		patches += f.places(s.Image) * f.size(s.Image)
		if max(units, patches) > maxUnits {
			return 0, fmt.Errorf("the filters need over %d values an image; use fewer or smaller ones, or smaller images", maxUnits)
		}
	}
	return units, nil
}

func (f FilterBank) size(im Image) int { return f.Height * f.Width * im.Channels }
func (f FilterBank) places(im Image) int {
	return (im.Height - f.Height + 1) * (im.Width - f.Width + 1)
}

// weights is the length of Parameters.Weights.
func (s Spec) weights() int {
	switch s.Kind {
	case ConvolutionalSpikeSlab:
		n := 0
		for _, f := range s.Filters {
			n += f.Count * f.size(s.Image)
		}
		return n
	case WordWindow:
		return s.Visible * s.Embedding * s.Hidden
	}
	return s.Visible * s.Hidden
}

// check reports whether v is a row that the model can take. With whole set it
// refuses fractional counts, which can be trained on but have no probability.
func (s Spec) check(v []float32, whole bool) error {
	low, high, want := float32(0), float32(1), "0 to 1; for real numbers use a Gaussian model"
	switch {
	case s.Kind.continuous():
		low, high, want, whole = -1e18, 1e18, "finite numbers below 10¹⁸", false
	case s.Kind == Binomial:
		high, want = float32(s.Trials), "0 to the number of trials"
	case s.Kind == ReplicatedSoftmax:
		high, want = 1e6, "counts from 0 to a million"
	case s.Kind == WordWindow:
		high, want, whole = float32(s.Vocabulary-1), "word numbers from 0 to one less than the vocabulary", true
	}
	for i, x := range v {
		if !(low <= x && x <= high) {
			return fmt.Errorf("value %d is %v, but a %v model takes %s", i+1, x, s.Kind, want)
		}
		if whole && x != float32(int32(x)) {
			return fmt.Errorf("value %d is %v, but must be a whole number here; round it", i+1, x)
		}
	}
	return nil
}
