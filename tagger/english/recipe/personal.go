package main

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// personalTypes are those of the layer "personal". It has people too, as "ner"
// learnt from prose, and misses many in forms, records and chat.
var personalTypes = strings.Fields("ADDRESS ID USER SECRET PER")

// personalPatterns are those of its types that it finds by their form too.
var personalPatterns = strings.Fields("SECRET USER ID")

// addPersonal returns the models with the layer "personal", which shares their
// tokenizer and word table.
func (r recipe) addPersonal(ctx context.Context, base *tagger.Tagger) (*tagger.Tagger, error) {
	const inventedTexts, heldOutTexts, carriers = 24_000, 1_000, 4_000
	res := resources{tokenizer: base.Tokenizer(), table: base.WordTable()}
	datasets, err := readPersonal(r.data, res.tokenizer)
	if err != nil {
		return nil, err
	}
	ordinary, err := readOrdinary(r.data, base)
	if err != nil {
		return nil, err
	}
	rules, err := personalGrammar(r.data, r.trainingSet(ordinary...), base)
	if err != nil {
		return nil, err
	}
	g := generator{rules, rand.New(rand.NewPCG(6, 6)), res.tokenizer}
	datasets = slices.Concat(datasets, ordinary, []dataset{
		{"invented", g.texts(inventedTexts), g.texts(heldOutTexts)},
		{name: "carried", train: g.carriedBy(r.trainingSet(ordinary...), carriers)},
	})
	personal, err := r.learn(ctx, finalPersonal, res, datasets, r.trainingSet(datasets...))
	if err != nil {
		return nil, err
	}
	return tagger.Combine(base, personal)
}

// asProse changes the punctuation of logs and tables as redaction does before a model reads it.
var asProse = strings.NewReplacer("=", ":", "|", ";", "\t", ";", "+", " ")

func (g generator) texts(n int) (sentences []*corpus.Sentence) {
	for range n {
		pieces := g.expand("{text}")
		if g.random.IntN(3) > 0 {
			for i := range pieces {
				pieces[i].text = asProse.Replace(pieces[i].text)
			}
		}
		sentences = append(sentences, sentencesOf(pieces, g.tokenizer, 1)...)
	}
	return sentences
}

// carriedBy returns n real sentences with other people or user names where people stood.
func (g generator) carriedBy(sentences []*corpus.Sentence, n int) (carried []*corpus.Sentence) {
	const longest = 20
	sentences = keep(sentences, func(s *corpus.Sentence) bool { return s.Len() <= longest && slices.Contains(labelsOf(s), "B-PER") })
	for range n {
		s := pick(g.random, sentences...)
		var pieces []piece
		for t, label := range labelsOf(s) {
			switch {
			case label == "B-PER":
				pieces = append(pieces, g.expand("{who} ")...)
			case label == outside:
				pieces = append(pieces, piece{text: s.Words()[t] + " "})
			case label != "I-PER":
				pieces = append(pieces, piece{s.Words()[t], unknown}, piece{text: " "})
			}
		}
		carried = append(carried, sentencesOf(pieces, g.tokenizer, 1)...)
	}
	return carried
}

// sentencesOf splits a text as it will be split in use. A word is in the first span that it touches.
func sentencesOf(pieces []piece, tokenizer *tokenize.Tokenizer, weight float64) (sentences []*corpus.Sentence) {
	var owners []int // for each byte, its piece
	for i, p := range pieces {
		owners = append(owners, slices.Repeat([]int{i}, len(p.text))...)
	}
	for _, s := range tokenizer.Split(joined(pieces)) {
		var p phrase
		previous := -1
		for _, word := range s.Words {
			label, owner := outside, -1
			if at := slices.IndexFunc(owners[word.Start:word.End], func(i int) bool { return pieces[i].typ != "" }); at >= 0 {
				owner = owners[word.Start+at]
				label = spanLabel(pieces[owner].typ, owner == previous)
			}
			p.words, p.labels, previous = append(p.words, withoutValue(word.Text)), append(p.labels, label), owner
		}
		sentences = append(sentences, p.sentence("personal", weight))
	}
	return sentences
}

// withoutValue writes each digit as 0, as the templates do. A model lists the words
// that it learnt from, and so this keeps it small, and real numbers out of it.
// Every word must pass through it, or a number could be settled as never personal.
func withoutValue(word string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '0'
		}
		return r
	}, word)
}

func spanLabel(typ string, continues bool) string {
	switch {
	case typ == unknown:
		return unknown
	case continues:
		return "I-" + typ
	}
	return "B-" + typ
}

// personalSources are the corpora of personal data, and how many of their
// sentences with no span are dropped for each that is learnt.
var personalSources = []struct {
	name, heldOut string
	dropped       int
}{
	{"pii-sgd", "pii-sgd/dev.jsonl.gz", 1},
	{"pii-tab", "pii-tab/dev.jsonl.gz", 1},
	{"pii-multileg", "", 6},
	{"pii-es-meddocan", "", 1},
	{"pii-fr-eds", "", 0},
}

// personalLabels maps their labels to ours. A town is part of an address only
// after a street, and they do not say where it is.
var personalLabels = map[string]string{
	"ADDRESS": "ADDRESS", "CALLE": "ADDRESS", "ADRESSE": "ADDRESS",
	"CITY": unknown, "TERRITORIO": unknown, "VILLE": unknown, "ZIP": unknown,
	"CODE": "ID", "IDNUM": unknown, "IPP": "ID", "NDA": "ID", "SECU": "ID",
	"ID_SUJETO_ASISTENCIA": "ID", "ID_ASEGURAMIENTO": "ID", "ID_TITULACION_PERSONAL_SANITARIO": "ID", "ID_CONTACTO_ASISTENCIAL": "ID",
	"PERSON": "PER", "PER": "PER", "NOM": "PER", "PRENOM": "PER", "NOMBRE_SUJETO_ASISTENCIA": "PER", "NOMBRE_PERSONAL_SANITARIO": "PER",
}

func readPersonal(data folder, tokenizer *tokenize.Tokenizer) (datasets []dataset, err error) {
	const weight = 0.6
	read := func(r io.Reader, _ string) (sentences []*corpus.Sentence, err error) {
		for records := json.NewDecoder(r); records.More(); {
			var record markedText
			if err := records.Decode(&record); err != nil {
				return nil, err
			}
			sentences = append(sentences, sentencesOf(record.pieces(), tokenizer, weight)...)
		}
		return sentences, nil
	}
	for _, from := range personalSources {
		train, trainErr := readAll(data, from.name+"/train.jsonl.gz", read)
		heldOut, heldOutErr := readAll(data, from.heldOut, read)
		if err := cmp.Or(trainErr, heldOutErr); err != nil {
			return nil, err
		}
		datasets = append(datasets, dataset{from.name, thinned(train, from.dropped), heldOut})
	}
	return datasets, nil
}

// thinned drops so many sentences without spans for each that it keeps.
func thinned(sentences []*corpus.Sentence, dropped int) []*corpus.Sentence {
	plain := 0
	return slices.DeleteFunc(sentences, func(s *corpus.Sentence) bool {
		if len(spansIn(s)) > 0 {
			return false
		}
		plain++
		return plain%(dropped+1) != 0
	})
}

// A markedText is a record of a corpus of personal data. It counts code points.
type markedText struct {
	Text  string
	Spans []markedSpan
}

type markedSpan struct {
	Start, End int
	Label      string
}

var (
	courtesyTitle = regexp.MustCompile(`^(?:Mrs?|Ms|Miss|Dr|Sir)\.? `)
	// notOnlyAName matches what a corpus calls a person, though it may be a practice or a salon.
	notOnlyAName = regexp.MustCompile(`(?i)[:,&]|\b(?:md|m\.d|dds|inc|salon|hair|spa|dental|medical|center|group|cuts|barber)\b|(?: .*){3}`)
)

func (m markedText) pieces() (pieces []piece) {
	text, done := []rune(m.Text), 0
	slices.SortStableFunc(m.Spans, func(a, b markedSpan) int { return cmp.Compare(a.Start, b.Start) })
	for _, span := range m.Spans {
		if span.Start < done {
			continue
		}
		p := piece{string(text[span.Start:span.End]), personalLabels[span.Label]}
		title := courtesyTitle.FindString(p.text)
		p.text = p.text[len(title):]
		if span.Label == "PERSON" && notOnlyAName.MatchString(p.text) || p.typ == "ID" && !strings.ContainsAny(p.text, "0123456789") {
			p.typ = unknown
		}
		pieces, done = append(pieces, piece{text: string(text[done:span.Start]) + title}, p), span.End
	}
	return append(pieces, piece{text: string(text[done:])})
}

// mayBePersonal matches a sentence that may hold what its corpus does not label.
var mayBePersonal = regexp.MustCompile(`(?i)\d{5}|\d.* (?:street|st|avenue|ave|road|rd|drive|blvd|lane|suite|floor)\b|\bbox \d|\bEB ?\d|password|user ?name`)

// readOrdinary returns corpora of names, of which only the people and the handles keep a label.
func readOrdinary(data folder, pos *tagger.Tagger) ([]dataset, error) {
	const weight = 0.7
	dropped := map[string]int{"uner-ewt": 0, "wnut17": 2, "btc": 3, "news": 1}
	datasets, err := readNames(data, keep(sources, func(s source) bool {
		_, isUsed := dropped[s.name]
		return isUsed
	}), pos)
	convert := func(sentences []*corpus.Sentence) (converted []*corpus.Sentence) {
		for _, s := range sentences {
			if !mayBePersonal.MatchString(strings.Join(s.Words(), " ")) {
				words := slices.Clone(s.Words())
				for t, word := range words {
					words[t] = withoutValue(word)
				}
				converted = append(converted, phrase{words, peopleAndHandles(s)}.sentence("personal", weight))
			}
		}
		return converted
	}
	for i, d := range datasets {
		datasets[i] = dataset{d.name, thinned(convert(d.train), dropped[d.name]), convert(d.heldOut)}
	}
	return datasets, err
}

func peopleAndHandles(s *corpus.Sentence) []string {
	labels := slices.Clone(labelsOf(s))
	for t, label := range labels {
		switch word := s.Words()[t]; {
		case len(word) > 1 && word[0] == '@':
			labels[t] = "B-USER"
		case corpus.IsPartial(label) && (label == unknown || strings.Contains(label, "PER")):
			labels[t] = unknown
		case !strings.HasSuffix(label, "-PER"):
			labels[t] = outside
		case label == "I-PER" && (t == 0 || !strings.HasSuffix(labels[t-1], "-PER")):
			labels[t] = "B-PER"
		}
	}
	return labels
}
