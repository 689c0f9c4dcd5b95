package main

import (
	"context"
	"log"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

func (r recipe) learnTokenizer(ctx context.Context) (*tokenize.Tokenizer, error) {
	log.Print("learning the tokenizer")
	webFiles, editedFiles := "ewt/train.conllu.gz ewt/dev.conllu.gz", "gum/*.conllu.gz"
	if r.holdOut {
		webFiles, editedFiles = "ewt/train.conllu.gz", "gum/[abciv]*.conllu.gz"
	}
	web, err := readAll(r.data, webFiles, readSentences)
	if err != nil {
		return nil, err
	}
	edited, err := readAll(r.data, editedFiles, readSentences)
	if err != nil {
		return nil, err
	}
	for _, s := range web { // such text often comes without its blank lines
		s.NewParagraph = s.NewDocument
	}
	return tokenize.Train(ctx, withApostrophes(slices.Concat(web, edited)), tokenize.Options{Threads: r.threads})
}

// withApostrophes adds copies of some sentences with an apostrophe after a space:
// in the "Jo 's" of text that was tokenized before, and as an opening quote.
func withApostrophes(sentences []*corpus.Sentence) []*corpus.Sentence {
	const oneIn = 6
	all := slices.Clone(sentences)
	for i := 0; i < len(sentences); i += oneIn {
		words := slices.Clone(sentences[i].Words())
		var tokens []corpus.Token
		for _, token := range sentences[i].Tokens() {
			if clitic := token.Start + 1; token.End == clitic+1 && strings.IndexAny(words[clitic], "'’") == 0 {
				tokens = append(tokens, corpus.Token{Form: words[token.Start], SpaceAfter: true, Start: token.Start, End: clitic})
				token.Form, token.Start = words[clitic], clitic
			} else if token.Form == `"` {
				token.Form, words[token.Start] = "'", "'"
			}
			tokens = append(tokens, token)
		}
		if !slices.Equal(tokens, sentences[i].Tokens()) {
			copied := corpus.NewSentence(words, tokens)
			copied.NewParagraph = true
			all = append(all, copied)
		}
	}
	return all
}
