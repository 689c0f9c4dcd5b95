package labeller

import (
	"slices"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/polyhash"
)

// A layout is what follows from a model's templates. Stored postings depend on
// its families: on which rules they have, and on their salts and cells.
type layout struct {
	program          *extract.Program
	labels, fraction int
	precision
	allowed    crf.Constraint
	takesGiven bool

	members []member // by rule
	// The catch-alls hold, by whole names, the attributes that come with the
	// input and any that no rule makes.
	singleCatchAll, pairCatchAll family

	sources []*source
	// The families that no word's row holds. Those with a grid come last.
	spanning, pairs []*family
	// needsLoneSentences says that some template knows where its sentence is, or scores pairs.
	needsLoneSentences bool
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
	grid      *grid             // nil if its postings are found by hashes
	pair      bool
	width     int // the cells for one token: one for each label, or each pair of labels

	// For a spanning family, each term's index in its source's keptNumbers if
	// there is a grid, or else in its keptDigests.
	kept []int
}

// A member is a rule in its family.
type member struct {
	family     *family
	prefix     string // of its attributes' names; the rest is the family's value
	offset     int
	skipsEmpty bool
}

// makes reports whether the member can make a name that starts with its prefix.
func (m member) makes(name string) bool { return !m.skipsEmpty || len(name) > len(m.prefix) }

// cellOf returns where, in a posting, the weights of the member with an offset start.
func (f *family) cellOf(offset int) int { return (f.high - offset) * f.width }

// A source is what a model needs of the words of one of its program's sources.
type source struct {
	*extract.Source
	families    []*family // those whose postings are summed into a word's row; those with a grid come last
	reals       []*family // likewise, each scaled by a number
	low, high   int       // the offsets that the row covers
	hashed      []int     // the nodes whose digests are wanted
	needsString []bool    // by node: whether its value is wanted as a string
	// The nodes that are read in context, by their digests or by their numbers.
	keptDigests, keptNumbers []int
	markers                  []int // the sources that are markers on it
	candidates               int   // 1 plus the place of their family among its own, or 0
	entryLayout
	sharedEntries
}

// maxRowReach keeps a far offset from making every word's row long.
const maxRowReach = 4

func newLayout(spec Spec) *layout {
	l := &layout{
		program: spec.Program, labels: spec.Labels, fraction: spec.Fraction, precision: newPrecision(spec.Labels, spec.Fraction),
		allowed: spec.Allowed, takesGiven: spec.Given,
	}
	if l.program == nil {
		l.program = new(extract.Program)
	}
	l.singleCatchAll, l.pairCatchAll = l.newFamily(0, false), l.newFamily(1, true)
	for _, s := range l.program.Sources {
		l.sources = append(l.sources, &source{Source: s})
	}
	families := l.gatherFamilies()
	for _, withGrid := range []bool{false, true} {
		for _, f := range families {
			if (f.grid != nil) == withGrid {
				l.assign(f)
			}
		}
	}
	for i, s := range l.sources {
		if marker := s.Marker; marker != nil {
			read := l.sources[marker.Source]
			read.keepDigest(marker.Node)
			read.markers = append(read.markers, i)
		}
	}
	if r := l.program.Candidates; r != nil {
		s := l.sources[r.Terms[0].Source]
		s.candidates = 1 + slices.Index(s.families, l.members[len(l.members)-1].family)
	}
	for _, s := range l.sources {
		s.finish(l.stride)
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

func (l *layout) catchAll(pair bool) member {
	if pair {
		return member{family: &l.pairCatchAll}
	}
	return member{family: &l.singleCatchAll}
}

func (l *layout) gatherFamilies() (families []*family) {
	const catchAlls = 2
	for _, r := range l.program.Rules {
		offset := firstOffset(r)
		i := slices.IndexFunc(families, func(f *family) bool { return isShifted(f.rule, r) && !slices.Contains(f.offsets, offset) })
		if i < 0 || r == l.program.Candidates {
			f := l.newFamily(catchAlls+len(families), r.Pair)
			f.rule, f.low, f.high, f.grid = r, offset, offset, newGrid(l.program, r)
			for _, literal := range r.Literals[1:] {
				f.literals = append(f.literals, polyhash.Of(literal))
			}
			i = len(families)
			families = append(families, &f)
		}
		f := families[i]
		f.offsets = append(f.offsets, offset)
		f.low, f.high = min(f.low, offset), max(f.high, offset)
		l.members = append(l.members, member{f, r.Literals[0], offset, r.SkipsEmpty})
	}
	return families
}

// firstOffset returns the offset of a rule's first term.
func firstOffset(r *extract.Rule) int {
	if len(r.Terms) == 0 {
		return 0
	}
	return r.Terms[0].Offset
}

// isShifted reports whether two rules can share a family.
func isShifted(a, b *extract.Rule) bool {
	shift := firstOffset(b) - firstOffset(a)
	return !a.Pair && !b.Pair && slices.EqualFunc(a.Terms, b.Terms, func(x, y extract.Term) bool {
		x.Offset += shift
		return x == y && !x.Absolute
	}) && slices.Equal(a.Literals[1:], b.Literals[1:])
}

// assign puts a family in the rows of a source if it can be, and otherwise among the spanning ones.
func (l *layout) assign(f *family) {
	r := f.rule
	switch {
	case len(r.Terms) == 0 && !r.Pair && len(l.sources) > 0: // a bias can go in any row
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
			if f.grid == nil {
				extract.Keep(&s.hashed, x.Node)
			}
		}
	case f.pair:
		l.pairs = append(l.pairs, f)
		l.keepTerms(f)
	default:
		l.spanning = append(l.spanning, f)
		l.keepTerms(f)
	}
}

func (l *layout) keepTerms(f *family) {
	l.needsLoneSentences = l.needsLoneSentences || f.pair
	for _, x := range f.rule.Terms {
		l.needsLoneSentences = l.needsLoneSentences || x.Absolute
		if s := l.sources[x.Source]; f.grid == nil {
			f.kept = append(f.kept, s.keepDigest(x.Node))
		} else {
			f.kept = append(f.kept, extract.Keep(&s.keptNumbers, x.Node))
		}
	}
}

func (s *source) cover(f *family) { s.low, s.high = min(s.low, f.low), max(s.high, f.high) }

func (s *source) keepDigest(node int) int {
	extract.Keep(&s.hashed, node)
	return extract.Keep(&s.keptDigests, node)
}

// finish settles the source once all families are assigned.
func (s *source) finish(stride int) {
	s.entryLayout = entryLayout{digestCount: len(s.keptDigests), numberCount: len(s.keptNumbers) + len(s.markers) + min(s.candidates, 1)}
	if len(s.families)+len(s.reals) > 0 {
		s.rowLength = (s.high - s.low + 1) * stride
	}
	s.needsString = make([]bool, len(s.Nodes))
	for _, node := range s.hashed {
		s.needsString[node] = true
	}
	for _, n := range s.Nodes {
		s.needsString[n.Argument] = true
	}
}
