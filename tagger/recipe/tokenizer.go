package main

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// A rewrite makes examples of what a treebank lacks, from its own sentences.
type rewrite struct {
	// at is the part of speech of the word that is replaced. If it is
	// empty, the whole sentence is, and loses its stop.
	at string
	// In the pattern, a space or "|" parts tokens, and "du=de+le" is one of two words.
	// "@" is what is replaced, "#" any digit, "＃" a full-width one, and "%" a filler.
	// With "^" first the sentence starts there, and with "$" last it ends.
	pattern string
	fillers string // "_" is a space within one
	times   int    // for each filler
}

// Endings tell an abbreviation from a word, and a verb from a noun. The place of a number and the
// words around it tell an item of a list or an ordinal from the end of a sentence.
const tokenizerTemplates = `
suffix(lower(word), 3)[-1] & column("form")[0] & column("form")[1]
column("place")[0] & column("form")[-1] & column("form")[0] & column("form")[1]
lower(word)[0] & suffix(lower(word), 1)[1]
lower(word)[0] & suffix(lower(word), 3)[1]
lower(word)[0] & column("form")[-2] & column("form")[-1]
lower(word)[-2] & length(word, 6)[-1] & column("form")[-1] & column("form")[0]
`

// learnTokenizer learns from a treebank, from rewrites of it, and from the language's clitics.
func (r recipe) learnTokenizer(ctx context.Context, treebank []*corpus.Sentence, o tokenize.Options) (*tokenize.Tokenizer, error) {
	clitics, err := r.clitics()
	if err != nil {
		return nil, err
	}
	o.Clitics = clitics
	if r.code != "zh" && r.code != "ja" {
		o.Templates = tokenizerTemplates
	}
	// The rewrites all end in stops, so the sentences that do not are read twice, with those after them.
	return tokenize.Train(ctx, slices.Concat(treebank, unstopped(treebank), generate(treebank, rewrites[r.code])), o)
}

// unstopped returns each sentence that ends in a word, and the next.
func unstopped(treebank []*corpus.Sentence) (pairs []*corpus.Sentence) {
	endsInWord := func(s *corpus.Sentence) bool {
		last, _ := utf8.DecodeLastRuneInString(s.Text())
		return !unicode.IsPunct(last)
	}
	for i, s := range treebank {
		if endsInWord(s) || i > 0 && endsInWord(treebank[i-1]) {
			pairs = append(pairs, s)
		}
	}
	return pairs
}

// A token is one of a sentence that is being rewritten.
type token struct {
	form, upos string // a contraction has no part of speech
	words      []string
	spaceAfter bool
}

// A site is the tokens of a sentence from start to end.
type site struct {
	tokens     []token
	start, end int
}

// generate applies the rewrites, and shuffles the results into short paragraphs.
func generate(treebank []*corpus.Sentence, rewrites []rewrite) (examples []*corpus.Sentence) {
	random := rand.New(rand.NewPCG(1, 0))
	sites := findSites(treebank)
	for _, w := range rewrites {
		fillers := strings.Fields(w.fillers)
		if len(fillers) == 0 {
			fillers = []string{""}
		}
		for _, filler := range slices.Repeat(fillers, w.times) {
			if choice := sites[w.at]; choice != nil {
				pattern := strings.ReplaceAll(w.pattern, "%", strings.ReplaceAll(filler, "_", " "))
				examples = append(examples, choice[random.IntN(len(choice))].rewritten(withDigits(pattern, random)))
			}
		}
	}
	random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	for i, s := range examples {
		s.NewParagraph = i%4 == 0
	}
	return examples
}

// findSites lists, by a rewrite's at, the places in short sentences that end with a stop.
func findSites(treebank []*corpus.Sentence) map[string][]site {
	const shortest, longest = 4, 20
	sites := map[string][]site{}
	for _, s := range treebank {
		var tokens []token
		for _, t := range s.Tokens() {
			tokens = append(tokens, token{form: t.Form, words: s.Words()[t.Start:t.End], spaceAfter: t.SpaceAfter})
			if upos, _ := s.Column("upos"); t.End == t.Start+1 && upos != nil {
				tokens[len(tokens)-1].upos = upos[t.Start]
			}
		}
		last := len(tokens) - 1
		if last < shortest || last > longest || tokens[last].form != "." && tokens[last].form != "。" || tokens[0].upos == "PUNCT" {
			continue
		}
		sites[""] = append(sites[""], site{tokens[:last], 0, last})
		for i, t := range tokens[:last] {
			if t.upos != "" {
				sites[t.upos] = append(sites[t.upos], site{tokens, i, i + 1})
			}
		}
	}
	return sites
}

func withDigits(pattern string, random *rand.Rand) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '#':
			return '0' + random.Int32N(10)
		case '＃':
			return '０' + random.Int32N(10)
		}
		return r
	}, pattern)
}

// rewritten returns the sentence with a pattern in place of the site.
func (s site) rewritten(pattern string) *corpus.Sentence {
	tokens := slices.Clone(s.tokens[:s.start])
	pattern, starts := strings.CutPrefix(pattern, "^")
	if starts {
		tokens = nil
	}
	pattern, ends := strings.CutSuffix(pattern, "$")
	for chunk := range strings.FieldsSeq(pattern) {
		for notation := range strings.SplitSeq(chunk, "|") {
			form, words, contracted := strings.Cut(notation, "=")
			switch {
			case form == "@":
				tokens = append(tokens, s.tokens[s.start:s.end]...)
			case contracted:
				tokens = append(tokens, token{form: form, words: strings.Split(words, "+")})
			default:
				tokens = append(tokens, token{form: form, words: []string{form}})
			}
			tokens[len(tokens)-1].spaceAfter = false
		}
		tokens[len(tokens)-1].spaceAfter = true
	}
	tokens[len(tokens)-1].spaceAfter = s.tokens[s.end-1].spaceAfter
	if !ends {
		tokens = append(tokens, s.tokens[s.end:]...)
	}
	if first, size := utf8.DecodeRuneInString(tokens[0].form); starts {
		tokens[0].form = string(unicode.ToUpper(first)) + tokens[0].form[size:]
	}
	return sentenceOf(tokens)
}

func sentenceOf(tokens []token) *corpus.Sentence {
	var words []string
	var written []corpus.Token
	for _, t := range tokens {
		written = append(written, corpus.Token{Form: t.form, SpaceAfter: t.spaceAfter, Start: len(words), End: len(words) + len(t.words)})
		words = append(words, t.words...)
	}
	// Only scripts without spaces go on to the next sentence without one.
	written[len(written)-1].SpaceAfter = slices.ContainsFunc(tokens[len(tokens)/2:], func(t token) bool { return t.spaceAfter })
	return corpus.NewSentence(words, written)
}
