package labeller

import (
	"slices"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/polyhash"
	"github.com/chaintag/chaintag/internal/vec"
)

// A layout is what follows from a model's templates. Stored postings depend on
// its families: on which rules they have, and on their salts and cells.
type layout struct {
	program        *extract.Program
	labels, stride int
	allowed        crf.Constraint
	takesGiven     bool

	members []member // by rule
	// The remainders hold, by whole names, the attributes that come with the
	// input and any that no rule makes.
	singleRemainder, pairRemainder family

	sources  []*source
	spanning []*family // those that no word's row holds
	hasPairs bool
}

// A family is rules that are the same but for their offset, such as
// word[-1] & word[0] and word[0] & word[1]. What it reads at position p is what
// the member with offset o makes at token p − o.
type family struct {
	rule      *extract.Rule     // its first member
	offsets   []int             // of its members' first terms
	low, high int               // the least and greatest of those
	salt      uint64            // the hash that its keys start from
	literals  []polyhash.Digest // after each term
	kept      []int             // if it is spanning: each term's place in its source's kept nodes
	pair      bool
	width     int // the cells for one token: one for each label, or each pair of labels
}

// A member is a rule in its family.
type member struct {
	family     *family
	head       string // of its attributes' names; the rest is the family's value
	offset     int
	skipsEmpty bool
}

// makes reports whether the member can make a name that starts with its head.
func (m member) makes(name string) bool { return !m.skipsEmpty || len(name) > len(m.head) }

// cellOf returns where, in a posting, the weights of the member with an offset start.
func (f *family) cellOf(offset int) int { return (f.high - offset) * f.width }

// A source is what a model needs of the words of one of its program's sources.
type source struct {
	*extract.Source
	families  []*family // those whose postings are summed into a word's row
	reals     []*family // likewise, each scaled by a number
	low, high int       // the offsets that the row covers
	hashed    []int     // the nodes that any family or marker reads
	kept      []int     // those that are read in context
	markers   []int     // the sources that are markers on it
	entryLayout
	words
}

// maxRowReach keeps a far offset from making every word's row long.
const maxRowReach = 4

func newLayout(spec Spec) *layout {
	l := &layout{program: spec.Program, labels: spec.Labels, stride: vec.Pad(spec.Labels), allowed: spec.Allowed, takesGiven: spec.Given}
	if l.program == nil {
		l.program = new(extract.Program)
	}
	l.singleRemainder, l.pairRemainder = l.newFamily(0, false), l.newFamily(1, true)
	for _, s := range l.program.Sources {
		l.sources = append(l.sources, &source{Source: s})
	}
	for _, f := range l.gatherFamilies() {
		l.place(f)
	}
	for i, s := range l.sources {
		if marker := s.Marker; marker != nil {
			read := l.sources[marker.Source]
			read.keep(marker.Node)
			read.markers = append(read.markers, i)
		}
	}
	for _, s := range l.sources {
		s.entryLayout = newEntryLayout(s, l.stride)
	}
	return l
}

func (l *layout) newFamily(number int, pair bool) family {
	f := family{salt: uint64(number+1) * 0xc2b2ae3d27d4eb4f, pair: pair, width: l.stride}
	if pair {
		f.width *= l.labels
	}
	return f
}

func (l *layout) remainder(pair bool) member {
	if pair {
		return member{family: &l.pairRemainder}
	}
	return member{family: &l.singleRemainder}
}

func (l *layout) gatherFamilies() (families []*family) {
	const remainders = 2
	for _, r := range l.program.Rules {
		offset := anchor(r)
		i := slices.IndexFunc(families, func(f *family) bool { return isShifted(f.rule, r) && !slices.Contains(f.offsets, offset) })
		if i < 0 {
			f := l.newFamily(remainders+len(families), r.Pair)
			f.rule, f.low, f.high = r, offset, offset
			for _, literal := range r.Literals[1:] {
				f.literals = append(f.literals, polyhash.Of(literal))
			}
			i, families = len(families), append(families, &f)
		}
		f := families[i]
		f.offsets, f.low, f.high = append(f.offsets, offset), min(f.low, offset), max(f.high, offset)
		l.members = append(l.members, member{f, r.Literals[0], offset, r.SkipsEmpty})
	}
	return families
}

// anchor returns the offset of a rule's first term.
func anchor(r *extract.Rule) int {
	if len(r.Terms) == 0 {
		return 0
	}
	return r.Terms[0].Offset
}

// isShifted reports whether two rules can share a family.
func isShifted(a, b *extract.Rule) bool {
	shift := anchor(b) - anchor(a)
	return !a.Pair && !b.Pair && slices.EqualFunc(a.Terms, b.Terms, func(x, y extract.Term) bool {
		x.Offset += shift
		return x == y && !x.Absolute
	}) && slices.Equal(a.Literals[1:], b.Literals[1:])
}

// place puts a family in the rows of a source if it can be, and otherwise among the spanning ones.
func (l *layout) place(f *family) {
	r := f.rule
	switch {
	case len(r.Terms) == 0 && !r.Pair && len(l.sources) > 0: // a bias can ride in any row
		l.sources[0].families = append(l.sources[0].families, f)
	case r.Real:
		s := l.sources[r.Terms[0].Source]
		s.reals = append(s.reals, f)
		s.cover(f)
	case r.IsLocal() && -maxRowReach <= f.low && f.high <= maxRowReach:
		s := l.sources[r.Terms[0].Source]
		s.families = append(s.families, f)
		s.cover(f)
		for _, x := range r.Terms {
			extract.Keep(&s.hashed, x.Node)
		}
	default:
		l.spanning, l.hasPairs = append(l.spanning, f), l.hasPairs || f.pair
		for _, x := range r.Terms {
			f.kept = append(f.kept, l.sources[x.Source].keep(x.Node))
		}
	}
}

func (s *source) cover(f *family) { s.low, s.high = min(s.low, f.low), max(s.high, f.high) }

func (s *source) keep(node int) int {
	extract.Keep(&s.hashed, node)
	return extract.Keep(&s.kept, node)
}

func (s *source) keptAt(node int) int { return slices.Index(s.kept, node) }
