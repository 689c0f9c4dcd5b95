package main

import (
	"bufio"
	"compress/gzip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/chaintag/chaintag/tagger/tokenize"
)

// clitics returns the verbs of the language that take pronouns in one token, and those pronouns.
func (r recipe) clitics() ([]tokenize.Clitics, error) {
	switch r.code {
	case "es":
		return spanishClitics(filepath.Join(r.data, "lexicon-es/wiktionary-frequent.tsv.gz"))
	case "it":
		return italianClitics(filepath.Join(r.data, "text-it"))
	case "pt":
		return portugueseClitics(), nil
	}
	return nil, nil
}

// endings spells each pronoun of first before each of second, in which "-" is none.
func endings(table map[string][]string, first, second string) map[string][]string {
	if table == nil {
		table = map[string][]string{}
	}
	for a := range strings.FieldsSeq(first) {
		for b := range strings.FieldsSeq(second) {
			words := slices.DeleteFunc([]string{"", a, b}, func(word string) bool { return word == "-" })
			table[strings.Join(words, "")] = words
		}
	}
	return table
}

// hosts reads words, or pairs such as "dim=di" of what is written and the word.
func hosts(list string) map[string]string {
	table := map[string]string{}
	for pair := range strings.FieldsSeq(list) {
		written, word, differ := strings.Cut(pair, "=")
		if !differ {
			word = written
		}
		table[written] = word
	}
	return table
}

var withoutAcute = strings.NewReplacer("á", "a", "é", "e", "í", "i", "ó", "o", "ú", "u")

// spanishClitics takes from a lexicon the infinitives, and the forms that
// gain an accent before a pronoun, which no other word starts with.
func spanishClitics(lexicon string) ([]tokenize.Clitics, error) {
	all := tokenize.Clitics{Hosts: map[string]string{}, Endings: endings(nil, "me te se nos le les lo la los las", "-")}
	endings(all.Endings, "me te se nos os", "lo la los las le les")
	endings(all.Endings, "se te", "me nos")
	lemmas := map[string]string{}
	err := eachLine(lexicon, func(line string) {
		if cells := strings.Split(line, "\t"); len(cells) > 2 && cells[2] == "v" {
			lemmas[cells[0]] = cells[1]
		}
	})
	for form, lemma := range lemmas {
		if infinitive := strings.TrimSuffix(lemma, "se"); strings.HasSuffix(infinitive, "r") {
			all.Hosts[infinitive] = infinitive
		}
		if stem, ok := strings.CutSuffix(form, "ndo"); ok && strings.HasSuffix(stem, "a") {
			all.Hosts[stem[:len(stem)-1]+"ándo"] = form
		} else if ok && strings.HasSuffix(stem, "e") {
			all.Hosts[stem[:len(stem)-1]+"éndo"] = form
		}
	}
	for form := range lemmas {
		for ending := range all.Endings {
			host, ok := strings.CutSuffix(form, ending)
			if word := withoutAcute.Replace(host); ok && word != host && lemmas[word] != "" && lemmas[host] == "" && all.Hosts[host] == "" {
				all.Hosts[host] = word
			}
		}
	}
	return []tokenize.Clitics{
		all,
		{Hosts: hosts("di da haz pon ten dad decid haced"), Endings: endings(nil, "me le les lo nos", "-")},
		{Hosts: hosts("dí=di dá=da dé"), Endings: endings(nil, "me se nos", "lo la los las")},
		{Hosts: hosts("a de"), Endings: map[string][]string{"l": {"", "el"}}}, // the treebank leaves "Al" and "Del" whole
		{Hosts: hosts("vámo=vamos"), Endings: endings(nil, "nos", "-")},
	}, err
}

// italianClitics finds verbs in plain text: those with an infinitive and a gerund or participle.
func italianClitics(folder string) ([]tokenize.Clitics, error) {
	seen, err := wordsIn(folder)
	all := tokenize.Clitics{
		Hosts:   hosts("far dar dir star esser aver trar condur produr ridur tradur introdur propor espor dispor oppor facendo dicendo essendo ecco fate date dite"),
		Endings: endings(endings(nil, "mi ti si ci vi lo la li le gli ne", "-"), "me te se ce ve glie", "lo la li le ne"),
	}
	// With other pronouns a short imperative spells a participle or an adjective: "portati", "portale".
	short := tokenize.Clitics{Hosts: map[string]string{}, Endings: endings(endings(nil, "mi lo la", "-"), "me te ce glie", "lo la ne")}
	for word := range seen {
		for _, conjugation := range [][]string{{"are", "ando", "ato"}, {"ere", "endo", "uto"}, {"ire", "endo", "ito"}} {
			stem, ok := strings.CutSuffix(word, conjugation[0])
			if !ok || len(stem) < 3 || !seen[stem+conjugation[1]] && !seen[stem+conjugation[2]] && !seen[word[:len(word)-1]+"si"] {
				continue
			}
			vowel := conjugation[0][:1]
			for _, host := range []string{stem + vowel + "r", stem + conjugation[1]} {
				all.Hosts[host] = host
			}
			for _, host := range []string{stem + vowel + "te", strings.TrimSuffix(stem, "i") + "iamo"} {
				if seen[host] {
					all.Hosts[host] = host
				}
			}
			if host := stem + strings.ReplaceAll(vowel, "e", "i"); seen[host+"mi"] || seen[host+"lo"] && seen[host+"la"] {
				short.Hosts[host] = host
			}
		}
	}
	delete(all.Hosts, "inter") // "interne" and "legami" are other words
	delete(short.Hosts, "lega")
	return []tokenize.Clitics{all, short, {Hosts: hosts("dim=di dam=da fam=fa"), Endings: endings(endings(nil, "mi", "-"), "me", "lo la li le")}}, err
}

// portugueseClitics are set off by hyphens. In the future and conditional they stand within the verb.
func portugueseClitics() []tokenize.Clitics {
	table := map[string][]string{}
	for pronoun := range strings.FieldsSeq("me te se nos vos lhe lhes lo la los las") {
		table["-"+pronoun] = []string{"", pronoun}
		for tense := range strings.FieldsSeq("ei ás á emos eis ão ia ias íamos íeis iam") {
			ending := "-" + pronoun + "-" + tense
			table["r"+ending] = []string{"r" + tense, pronoun}
			for written, infinitive := range hosts("á=ar ê=er i=ir í=ir ô=or") {
				if pronoun[0] == 'l' && pronoun[1] != 'h' { // "lo" takes the place of the "r"
					table[written+ending] = []string{infinitive + tense, pronoun}
				}
			}
		}
		table["-se-"+pronoun] = []string{"", "se", pronoun}
	}
	return []tokenize.Clitics{{Endings: table}}
}

// wordsIn returns the runs of letters in a folder's texts.
func wordsIn(folder string) (map[string]bool, error) {
	files, err := filepath.Glob(filepath.Join(folder, "*.txt.gz"))
	if files == nil {
		_, err = os.Stat(filepath.Join(folder, "*.txt.gz"))
	}
	seen := map[string]bool{}
	for _, file := range files {
		err := eachLine(file, func(line string) {
			for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return !unicode.IsLetter(r) }) {
				if word == strings.ToLower(word) {
					seen[word] = true
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return seen, err
}

func eachLine(path string, visit func(string)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, 1<<24)
	for lines.Scan() {
		visit(lines.Text())
	}
	return lines.Err()
}
