package main

import (
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

var (
	// roles stand before a person's name, and are no part of it.
	roles = strings.Fields(`Plaintiff Defendant Appellant Appellee Petitioner Respondent Claimant Witness Attorney Counsel Justice Judge
		Officer Detective Sergeant Agent Inspector Patient Nurse Doctor Coach Director Manager Chairman Chairwoman Secretary
		Commissioner Councillor Mayor Representative Ambassador Professor Pastor Spokesman CEO CFO`)
	nameSplitter = strings.NewReplacer("-", " - ", "'s", " 's", "’s", " ’s")
)

// substitute returns a copy of a sentence with listed names in place of its own.
// Where the context suits both a person and a company, the type is drawn too.
// If earlier has a name of some type, the first span of that type gets it.
func (c *nameSampler) substitute(s *corpus.Sentence, earlier map[string]string, isVerb func(word string) bool) *corpus.Sentence {
	return rewrite(s, func(span corpus.Span) phrase {
		before, after := wordAt(s.Words(), span.Start-1), wordAt(s.Words(), span.End)
		typ, bare := span.Type, !isCapitalised(before) && before != "the"
		opensPhrase := before == "" || smallWords[before] || before == "that" || before == ","
		if typ != "LOC" && bare && opensPhrase && (isVerb(after) || isPossessive(after)) {
			typ = pick(c.random, "PER", "ORG", "ORG", "ORG")
			if earlier["PER"] != "" && c.random.IntN(2) == 0 {
				typ = "PER"
			}
		}
		var lead, name, tail string
		switch {
		case earlier[typ] != "":
			name = earlier[typ]
			delete(earlier, typ)
		case typ == "ORG":
			name = c.organisation()
		case typ == "LOC":
			name = c.oneOf(c.places)
		default:
			name = c.person()
			percentile := c.random.IntN(100)
			if bare && percentile < 8 {
				lead = c.oneOf(roles)
				name = pick(c.random, name, c.oneOf(c.surnames, c.family))
			} else if bare && percentile < 11 {
				name = c.oneOf(c.surnames, c.family)
				tail = pick(c.random, "et al.", "et al .", "et al. ( 2015 )", "et al. , 2009")
			}
		}
		return concat(phraseOf(outside, strings.Fields(lead)...), nameOf(typ, name), phraseOf(outside, strings.Fields(tail)...))
	})
}

// withListedNames returns copies of short sentences with names from the
// lists. One that names someone in full is followed, in the same document, by
// one that may use the short form.
func withListedNames(res resources, sentences []*corpus.Sentence, copies int, weight float64) (all []*corpus.Sentence) {
	const longest = 22
	brief := keep(sentences, func(s *corpus.Sentence) bool {
		return s.Len() <= longest && !slices.ContainsFunc(labelsOf(s), corpus.IsPartial) &&
			slices.ContainsFunc(spansIn(s), func(span corpus.Span) bool { return span.Type != "LOC" })
	})
	c := newNameSampler(res)
	for range copies {
		earlier := c.short
		c.short = map[string]string{}
		isFollowUp := len(earlier) > 0
		s := c.substitute(pick(c.random, brief...), earlier, res.isVerb)
		s.Weight, s.NewDocument = weight, !isFollowUp
		all = append(all, s)
	}
	return all
}

func (res resources) isVerb(word string) bool {
	return slices.Contains([]string{"VBD", "VBZ", "MD"}, res.usageOf(word).tagClass(1))
}

// withNeutralNames returns excerpts of sentences that have a person or an
// organisation as a subject or an object, with a well-known company or a person
// in its place. Only the name itself then tells the two apart.
func withNeutralNames(res resources, sentences []*corpus.Sentence, copies int, weight float64) (excerpts []*corpus.Sentence) {
	const reach = 3
	var sides [][2]phrase
	for _, s := range sentences {
		words := s.Words()
		for _, span := range spansIn(s) {
			start, end := max(span.Start-reach, 0), min(span.End+reach, len(words))
			before, after := excerpt(s, start, span.Start), excerpt(s, span.End, end)
			isSubject := span.Start == 0 && end > span.End && res.isVerb(words[span.End])
			isObject := span.Start > 0 && (res.isVerb(words[span.Start-1]) || objectPrepositions[words[span.Start-1]])
			isAlone := !hasLabel(concat(before, after).labels)
			if (span.Type == "PER" || span.Type == "ORG") && (isSubject || isObject) && isAlone {
				sides = append(sides, [2]phrase{before, after})
			}
		}
	}
	c := newNameSampler(res)
	for range copies {
		typ, name := "ORG", c.oneOf(c.famous, c.famous, c.known)
		if c.random.IntN(3) == 0 {
			typ, name = "PER", c.person()
		}
		around := pick(c.random, sides...)
		excerpts = append(excerpts, concat(around[0], nameOf(typ, name), around[1]).sentence("ner", weight))
	}
	return excerpts
}

var objectPrepositions = setOf("for to from with against")
