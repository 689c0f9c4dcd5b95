package tagger

import (
	"context"
	"iter"
	"strings"
	"sync"
	"unicode"

	"github.com/chaintag/chaintag/tagger/internal/chars"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/redact"
)

// byParagraph is like [Tagger.asModel] for a tagger of several languages. Its own
// models read all of a text, as they may know addresses and secrets that the others
// do not. A paragraph in another language is also read by the model of that.
func (t *Tagger) byParagraph(hides map[string]bool, threshold float64) redact.Model {
	first := t.asModel(hides, threshold)
	finders := make([]func() (*finder, error), len(t.languages.load))
	for i, load := range t.languages.load {
		finders[i] = sync.OnceValues(func() (*finder, error) {
			native := load().pipeline
			var layers []string
			for _, s := range native.Stages {
				if s.MarksSpans() || s.GivesAny(partsOfSpeech) {
					layers = append(layers, s.Layers...)
				}
			}
			p, err := native.Like(t.pipeline, layers)
			if err != nil {
				return nil, err
			}
			return newFinder(p, hides, threshold), nil
		})
	}
	return func(ctx context.Context, text string) ([]redact.Span, error) {
		stretches, err := t.languages.foreignStretches(text)
		if err != nil {
			return nil, err
		}
		var found, nouns []redact.Span
		var words redact.ForeignWords
		for _, s := range stretches {
			f, err := finders[s.language]()
			if err != nil {
				return nil, err
			}
			err = f.read(ctx, text[s.start:s.end], func(d *doc.Doc) {
				words = t.languages.load[s.language]().appendWords(words, d, s.start)
				if f.hidesNouns {
					nouns = f.appendSpans(nouns, d, s.start)
				} else {
					found = f.appendSpans(found, d, s.start)
				}
			})
			if err != nil {
				return nil, err
			}
		}
		guessed, err := first(ctx, text)
		for _, s := range guessed {
			found = words.AppendWithoutProse(found, text, s)
		}
		return append(found, nouns...), err // of equal spans, the first names the type
	}
}

// A stretch is paragraphs of one language, which is given by its place in a set.
type stretch struct{ start, end, language int }

// foreignStretches returns those that are not in the first language.
func (s *languageSet) foreignStretches(text string) (stretches []stretch, err error) {
	for start, end := range paragraphs(text) {
		language, err := s.choose(text[start:end])
		switch last := len(stretches) - 1; {
		case err != nil:
			return nil, err
		case language == 0:
		case last >= 0 && stretches[last].language == language && strings.TrimSpace(text[stretches[last].end:start]) == "":
			stretches[last].end = end
		default:
			stretches = append(stretches, stretch{start, end, language})
		}
	}
	return stretches, nil
}

// paragraphs yields where each starts and ends. One ends with a line that is
// blank, but for the marks of a quotation in mail, or that ends a sentence.
func paragraphs(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		start, end := 0, 0
		for line := range strings.Lines(text) {
			end += len(line)
			line = strings.TrimRight(line, "> \t\r\n")
			if line != "" && end < len(text) && !strings.ContainsRune(".!?:。！？", chars.Last(line)) {
				continue
			}
			if !yield(start, end) {
				return
			}
			start = end
		}
	}
}

// appendWords appends those of a document whose text starts at an offset, with their parts of speech.
// Any that may be a name is a proper noun: a rare word in small letters and, except in German, a noun or an adjective with a capital.
func (t *Tagger) appendWords(words []redact.Span, d *doc.Doc, offset int) []redact.Span {
	layer := d.Layer(partsOfSpeech)
	if layer == nil {
		return words
	}
	isCommon, isGerman := redact.CommonWords(t.WordTable()), t.Language() == "de"
	for i, upos := range layer.Labels {
		w := d.Word(i)
		initial := chars.First(w.Text)
		if unicode.IsLower(initial) && !isCommon(w.Text) || unicode.IsUpper(initial) && !isGerman && (upos == "NOUN" || upos == "ADJ") {
			upos = "PROPN"
		}
		words = append(words, redact.Span{Start: offset + w.Start, End: offset + w.End, Type: upos})
	}
	return words
}
