package server

import (
	"context"

	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/input"
)

// An explanation is what "chaintag explain --json" prints for a word and a layer.
type explanation struct {
	Word  string `json:"word"`
	Layer string `json:"layer"`
	tagger.Explanation
}

func (x *exchange) explain() error {
	var request struct {
		textRequest
		Sentence int `json:"sentence"`
		Token    int `json:"token"`
	}
	j, err := x.receive(&request, &request.textRequest)
	if err != nil {
		return err
	}
	return x.work(func(ctx context.Context) error {
		earlier := 0 // sentences
		for run, err := range input.String(*request.Text, j.from, input.Words, nil).Split(j.tagger) {
			if err != nil {
				return badRequest("%w", err)
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			if at := request.Sentence - earlier; 0 <= at && at < len(run.Sentences) {
				return x.explainWord(run, at, request.Token)
			}
			earlier += len(run.Sentences)
		}
		return badRequest(`"sentence" is %d, and the text has %d, counted from 0`, request.Sentence, earlier)
	})
}

// explainWord takes all the sentences that were tagged together, since each may sway the others.
func (x *exchange) explainWord(run input.Run, sentence, token int) error {
	words := run.Sentences[sentence].Words()
	if token < 0 || token >= len(words) {
		return badRequest(`"token" is %d, and the sentence has %d, counted from 0`, token, len(words))
	}
	var byLayer []explanation
	for _, layer := range run.Layers() {
		analyses, err := run.Tagger.AnalyseDocument(run.Sentences, layer)
		if err != nil {
			return err
		}
		byToken, err := analyses[sentence].Explain()
		if err != nil {
			return err
		}
		e := explanation{words[token], layer, byToken[token]}
		e.Reasons = append([]tagger.Reason{}, e.Reasons...) // lists are never null
		byLayer = append(byLayer, e)
	}
	return x.writeJSON(map[string][]explanation{"explanations": byLayer})
}
