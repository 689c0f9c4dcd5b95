package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// withWebForms adds copies of some sentences with what the treebanks are too old
// to have much of: emoji, handles, hashtags, today's addresses, the
// interjections of chat, and backticks as quotes.
func withWebForms(sentences []*corpus.Sentence) []*corpus.Sentence {
	random := rand.New(rand.NewPCG(2, 2))
	all := slices.Clone(sentences)
	for _, s := range sentences {
		words := slices.Clone(s.Words())
		upos, xpos := tagsOf(s)
		insert := func(at int, word, uposTag, xposTag string) {
			words = slices.Insert(words, at, word)
			upos = slices.Insert(upos, at, uposTag)
			xpos = slices.Insert(xpos, at, xposTag)
		}
		percentile := random.IntN(100)
		switch {
		case percentile < 1:
			for range 1 + random.IntN(2) {
				at := len(words) - random.IntN(2)
				insert(at, emoji(random), "SYM", "NFP")
			}
		case percentile < 5:
			for t := range words {
				alone := !isProper(wordAt(xpos, t-1)) && !isProper(wordAt(xpos, t+1))
				if upos[t] == "PROPN" && alone && percentile < 3 {
					words[t], xpos[t] = handle(words[t], random), "NNP"
				} else if upos[t] == "PROPN" && alone {
					words[t], xpos[t] = address(words[t], random), "ADD"
				}
			}
		case percentile < 6:
			at := len(words) * random.IntN(2) // first or last
			insert(at, pick(random, interjections...), "INTJ", "UH")
		case percentile < 12:
			for t := range words {
				if xpos[t] == "``" || xpos[t] == "''" {
					words[t] = "`"
				}
			}
		}
		if !slices.Equal(words, s.Words()) {
			all = append(all, labelled(words, s.Weight, asLayers(upos, xpos)...))
		}
	}
	return all
}

var interjections = strings.Fields("omg OMG lol LOL lmao haha hahaha ugh wow yay hmm wtf smh")

func emoji(random *rand.Rand) string {
	const first, last = '🌀', '🙏'
	return string(first + random.Int32N(last-first+1))
}

func handle(name string, random *rand.Rand) string {
	if random.IntN(2) == 0 {
		return string("@#"[random.IntN(2)]) + name
	}
	return fmt.Sprintf("@%s%s%d", strings.ToLower(name), "_"[:random.IntN(2)], random.IntN(100))
}

func address(name string, random *rand.Rand) string {
	return pick(random, "https://", "https://www.", "") + strings.ToLower(name) + pick(random, ".com", ".org", ".io") + pick(random, "", "/docs", "/a/news", "/p/17")
}
