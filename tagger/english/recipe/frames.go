package main

import (
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// frames are invented sentences for what the corpora hardly have: drugs, which
// are no names here, and people who go by a given name in short messages.
var frames = strings.FieldsFunc(`The patient was given DRUG and DRUG.|He takes DRUG every morning.|She is allergic to DRUG.|Continue DRUG 20 mg daily.
DRUG 5 mg twice a day|Medications: DRUG, DRUG, DRUG|My doctor prescribed DRUG for the pain.|DRUG was discontinued after a week.|We switched her from DRUG to DRUG.
DRUG is used to treat infections.|DRUG lowered blood pressure in the trial.|Side effects of DRUG include nausea.|Patients on DRUG did better than those on placebo.
Regulators approved DRUG for adults.|Do not take DRUG with alcohol.|Increase the dose of DRUG.|He was treated with DRUG.|I have been on DRUG for two years.
DRUG tablets are taken with food.|Sales of the drug DRUG fell.|DRUG was well tolerated.|Start DRUG and hold DRUG.|She received DRUG intravenously.
Please ask GIVEN to send it.|Could you check with GIVEN or GIVEN?|I spoke to GIVEN about this.|GIVEN will follow up.|GIVEN and GIVEN are out today.|Thanks, GIVEN
Hi GIVEN,|Dear GIVEN,|GIVEN, can you take a look?|Let GIVEN know if it works.|Give GIVEN a call.|Copying GIVEN and GIVEN.|Tell GIVEN that I am late.|Cheers, GIVEN
GIVEN has the latest draft.|Did GIVEN get back to you?|Forward this to GIVEN, please.|Lunch with GIVEN moved to noon.|Please email GIVEN.`, func(r rune) bool { return r == '|' || r == '\n' })

// readDrugs returns the drugs of MultiCoNER that are one word and no common one, with a capital.
func readDrugs(res resources, data folder) (drugs []string, err error) {
	const shortest, commonWords = 6, 20_000
	examples, err := data.examples("multiconer2/*.gz", readWordsAndLabels)
	for _, e := range examples {
		for _, span := range e.spans {
			word := e.text(span)
			row := res.rbmTable.Find(word)
			isRare := row < 0 || row > commonWords
			if span.Type == "Medication/Vaccine" && isOneWord(word) && len(word) >= shortest && isRare {
				drugs = append(drugs, headline(word))
			}
		}
	}
	return drugs, err
}

// withFrames returns so many frames with their slots filled. Half of the drugs
// are made of two others, as a brand is a word that nobody has seen.
func withFrames(res resources, drugs []string, copies int, weight float64) (filled []*corpus.Sentence) {
	names := newNameSampler(res)
	g := generator{names.random, res.tokenizer}
	for range copies {
		p := g.generate(outside, pick(names.random, frames...))
		for t, word := range p.words {
			switch word {
			case "GIVEN":
				p.words[t], p.labels[t] = names.oneOf(names.given), "B-PER"
			case "DRUG":
				drug := names.oneOf(drugs)
				start := string([]rune(names.oneOf(drugs, names.given))[:2])
				invented := start + drug[2:min(len(drug), 6+names.random.IntN(3))]
				p.words[t] = pick(names.random, drug, invented)
			}
		}
		filled = append(filled, labelled(p.words, weight, corpus.Layer{Name: "ner", Labels: p.labels}))
	}
	return filled
}
