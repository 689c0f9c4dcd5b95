package main

import (
	"os"
	"path/filepath"
)

var wikipedias = []struct{ model, text string }{
	{"german", "text-de/wikipedia.txt.gz"},
	{"french", "text-fr/wikipedia-biographies.txt.gz"},
	{"spanish", "text-es/wikipedia.txt.gz"},
	{"portuguese", "text-pt/wikipedia-sentences.txt.gz"},
	{"italian", "text-it/wikipedia-sentences.txt.gz"},
	{"dutch", "text-nl/wikipedia-sentences.txt.gz"},
	{"russian", "text-ru/wikipedia-sentences.txt.gz"},
	{"chinese", "text-zh/commonvoice-wikipedia-simplified.txt.gz"},
	{"japanese", "text-ja/wikipedia-jaquad.txt.gz"},
}

// languages tags the first line of each Wikipedia, and then its first megabytes.
func (s *suite) languages() {
	const textBytes = 3_000_000
	for _, w := range wikipedias {
		text, output := unzip(w.text), s.path("language.out")
		tag := func(size int) result {
			input := s.file("language.txt", wholeLines(text, size))
			return repeat(s.ours(1, "", "tag", "-m", w.model, "--from", "text", input).to(output).run)
		}
		start, whole := tag(1), tag(cut(textBytes))
		size := must(os.Stat(filepath.Join("..", "tagger", w.model, w.model+".model"))).Size()
		s.languageSpeeds.add("`"+w.model+"`", megabytes(float64(size)), duration(start.Seconds), rate(whole, len(lastFields(output))).text)
	}
}
