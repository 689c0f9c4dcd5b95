package main

import (
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// frames are invented sentences for what the corpora hardly have: drugs, which
// are no names here, people who go by a given name in short messages, and people
// right after the body in which they hold a post.
var frames = strings.FieldsFunc(`The patient was given DRUG and DRUG.|He takes DRUG every morning.|She is allergic to DRUG.|Continue DRUG 20 mg daily.
DRUG 5 mg twice a day|Medications: DRUG, DRUG, DRUG|My doctor prescribed DRUG for the pain.|DRUG was discontinued after a week.|We switched her from DRUG to DRUG.
DRUG is used to treat infections.|DRUG lowered blood pressure in the trial.|Side effects of DRUG include nausea.|Patients on DRUG did better than those on placebo.
Regulators approved DRUG for adults.|Do not take DRUG with alcohol.|Increase the dose of DRUG.|He was treated with DRUG.|I have been on DRUG for two years.
DRUG tablets are taken with food.|Sales of the drug DRUG fell.|DRUG was well tolerated.|Start DRUG and hold DRUG.|She received DRUG intravenously.
Please ask GIVEN to send it.|Could you check with GIVEN or GIVEN?|I spoke to GIVEN about this.|GIVEN will follow up.|GIVEN and GIVEN are out today.|Thanks, GIVEN
Hi GIVEN,|Dear GIVEN,|GIVEN, can you take a look?|Let GIVEN know if it works.|Give GIVEN a call.|Copying GIVEN and GIVEN.|Tell GIVEN that I am late.|Cheers, GIVEN
GIVEN has the latest draft.|Did GIVEN get back to you?|Forward this to GIVEN, please.|Lunch with GIVEN moved to noon.|Please email GIVEN.
The POST of BODY PERSON said so.|POST of the BODY PERSON opened the meeting.|He met the POST of BODY PERSON on Monday.|Former POST of BODY PERSON resigned.
Deputy POST of the BODY PERSON was present.|According to the POST of the BODY PERSON, talks will go on.|BODY POST PERSON welcomed the plan.
The guests included POST of the BODY PERSON.|Vice POST of BODY PERSON signed it.|The prize was given by the POST of the BODY PERSON.`, func(r rune) bool { return r == '|' || r == '\n' })

var (
	posts       = strings.Fields("CEO Chairman Director President Head Secretary chairman director head spokesman")
	bodyEndings = strings.Fields("Company Corporation Group Bank Holdings Industries Foundation Association")
)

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

// withFrames returns so many frames with their slots filled.
func withFrames(res resources, drugs []string, copies int, weight float64) (filled []*corpus.Sentence) {
	names := newNameSampler(res)
	g := generator{random: names.random, tokenizer: res.tokenizer}
	for range copies {
		var p phrase
		for _, word := range g.generate(outside, pick(names.random, frames...)).words {
			p = concat(p, names.fill(word, drugs))
		}
		filled = append(filled, p.sentence("ner", weight))
	}
	return filled
}

// fill returns what stands for a word of a frame. Half of the drugs are made of
// two others, as a brand is a word that nobody has seen.
func (c *nameSampler) fill(word string, drugs []string) phrase {
	switch word {
	case "GIVEN":
		return nameOf("PER", c.oneOf(c.given))
	case "PERSON":
		return nameOf("PER", c.oneOf(c.given)+" "+c.oneOf(c.surnames, c.family))
	case "BODY":
		return nameOf("ORG", pick(c.random, c.oneOf(c.organisations), c.oneOf(c.known)+" "+c.oneOf(bodyEndings)))
	case "POST":
		word = c.oneOf(posts)
	case "DRUG":
		drug := c.oneOf(drugs)
		start := string([]rune(c.oneOf(drugs, c.given))[:2])
		word = pick(c.random, drug, start+drug[2:min(len(drug), 6+c.random.IntN(3))])
	}
	return phraseOf(outside, word)
}

func nameOf(typ, name string) phrase {
	return phraseOf(typ, strings.Fields(nameSplitter.Replace(name))...)
}
