package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/tagger"
)

// A usage counts how draft models tagged one word all through the plain text.
// As a feature, it helps where the word's context is ambiguous.
type usage struct {
	tags   map[string]int // by XPOS
	names  map[string]int // by BIOES label
	inside int            // times that it did not open a sentence
}

// usageOf returns an empty usage for a word that the table lacks.
func (res resources) usageOf(word string) usage {
	row := res.table.Find(word)
	if row < 0 {
		return usage{}
	}
	return res.usages[row]
}

// countUsages returns the usage of each word of the table, by row.
func countUsages(ctx context.Context, data folder, files string, draft *tagger.Tagger, table *features.WordTable, threads int) ([]usage, error) {
	paths, err := data.find(files)
	if err != nil {
		return nil, err
	}
	draft, err = draft.With(tagger.Options{SkipConfidence: true})
	if err != nil {
		return nil, err
	}
	type use struct {
		row       int
		tag, name string
		inside    bool
	}
	counts, errs := make([]map[use]int, len(paths)), make([]error, len(paths))
	parallel.For(threads, len(paths), func(_, i int) {
		counts[i] = map[use]int{}
		errs[i] = readGzip(paths[i], func(r io.Reader, _ string) error {
			text, err := io.ReadAll(r)
			var buffer tagger.Buffer
			for paragraph := range paragraphs(string(text), strings.Contains(paths[i], "oanc")) {
				for _, s := range draft.TagInto(&buffer, paragraph) {
					for t, name := range bioesLabels(s) {
						counts[i][use{table.Find(s.Tokens[t].Text), s.Tokens[t].Label("xpos"), name, t > 0}]++
					}
				}
				if ctx.Err() != nil {
					break
				}
			}
			return cmp.Or(err, ctx.Err())
		})
	})
	usages := make([]usage, table.Len())
	for row := range usages {
		usages[row] = usage{tags: map[string]int{}, names: map[string]int{}}
	}
	for _, file := range counts {
		for key, n := range file {
			if key.row < 0 {
				continue
			}
			u := &usages[key.row]
			u.tags[key.tag] += n
			u.names[key.name] += n
			if key.inside {
				u.inside += n
			}
		}
	}
	return usages, errors.Join(errs...)
}

// bioesLabels tells a whole name from a first word, and a last from a middle one.
func bioesLabels(s tagger.Sentence) []string {
	var spans []corpus.Span
	for _, e := range s.Entities {
		spans = append(spans, corpus.Span{Type: e.Type, Start: e.FirstToken, End: e.EndToken})
	}
	return corpus.BIOES.Encode(spans, len(s.Tokens))
}

// paragraphs yields the paragraphs of a text, without markup.
func paragraphs(text string, wrapped bool) iter.Seq[string] {
	separator := "\n"
	if wrapped {
		separator = "\n\n"
	}
	return func(yield func(string) bool) {
		for paragraph := range strings.SplitSeq(text, separator) {
			if !strings.HasPrefix(paragraph, "<") && !yield(paragraph) {
				return
			}
		}
	}
}

// commonest returns the keys that have at least a share of the total, commonest
// first, and the total.
func commonest(counts map[string]int, share float64) (keys []string, total int) {
	for _, n := range counts {
		total += n
	}
	keys = slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(keys, func(a, b string) int { return counts[b] - counts[a] })
	return slices.DeleteFunc(keys, func(key string) bool { return float64(counts[key]) < share*float64(total) }), total
}

// tagClass names up to n of the word's usual tags.
func (u usage) tagClass(n int) string {
	tags, _ := commonest(u.tags, 0.08)
	return strings.Join(tags[:min(len(tags), n)], " ")
}

// nameClass names the word's usual label, and says how usual it is.
func (u usage) nameClass() string {
	labels, total := commonest(u.names, 0.15)
	switch {
	case len(labels) == 0:
		return ""
	case len(labels) > 1:
		return labels[0] + " " + labels[1]
	case total < 10:
		return labels[0] + " rarely"
	}
	return labels[0]
}

// typeClass says roughly how often the word is in a name of each type.
func (u usage) typeClass() string {
	counts, total := map[string]int{}, 1
	for label, n := range u.names {
		_, typ, _ := strings.Cut(label, "-")
		counts[typ] += n
		total += n
	}
	if total == 1 {
		return ""
	}
	var class []byte
	for _, typ := range []string{"PER", "ORG", "LOC"} {
		step, _ := slices.BinarySearch([]float64{0.03, 0.15, 0.4, 0.7, 0.9}, float64(counts[typ])/float64(total))
		class = append(class, '0'+byte(step))
	}
	return string(class)
}

// caseClass says how often a word has a capital where it need not have one.
func caseClass(word string, table *features.WordTable, usages []usage) string {
	count := func(word string) float64 {
		if row := table.Find(word); row >= 0 {
			return float64(usages[row].inside)
		}
		return 0
	}
	lower := strings.ToLower(word)
	if lower == strings.ToUpper(word) {
		return ""
	}
	small, title, upper := count(lower), count(headline(lower)), count(strings.ToUpper(word))
	if small+title+upper == 0 {
		return "unseen"
	}
	if upper > small+title {
		return "capitals"
	}
	share := (title + 0.5) / (small + title + 1)
	step, _ := slices.BinarySearch([]float64{0.02, 0.08, 0.2, 0.4, 0.6, 0.8, 0.95}, share)
	return string(rune('0' + step))
}

// usageLevels returns the levels of the word table that are made from the usages.
func usageLevels(table *features.WordTable, usages []usage) []level {
	return []level{
		describeWords("case", table.Len(), func(row int) string { return caseClass(table.Word(row), table, usages) }),
		describeWords("name", table.Len(), func(row int) string { return usages[row].nameClass() }),
		describeWords("types", table.Len(), func(row int) string { return usages[row].typeClass() }),
		describeWords("tag", table.Len(), func(row int) string { return usages[row].tagClass(1) }),
		describeWords("tags", table.Len(), func(row int) string { return usages[row].tagClass(3) }),
	}
}
