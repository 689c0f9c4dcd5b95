package corpus

import "iter"

// maxDocumentWords is about as many words as a tagger takes of raw text at once.
const maxDocumentWords = 12_000

// Documents groups sentences into the runs that a tagger reads together. A run
// starts where [Sentence.NewDocument] is set, and ends with its file or once it
// has 12,000 words. A sentence outside any marked document stands alone, and is
// yielded at once.
func Documents(sentences iter.Seq[*Sentence]) iter.Seq[[]*Sentence] {
	return func(yield func([]*Sentence) bool) {
		var run []*Sentence
		var file string
		words, marked := 0, false
		flush := func() bool {
			done := run
			run, words = nil, 0
			return len(done) == 0 || yield(done)
		}
		for s := range sentences {
			if s == nil { // passed on, so that the tagger reports it
				run = append(run, s)
				continue
			}
			if s.NewDocument || s.File != file {
				if !flush() {
					return
				}
				file, marked = s.File, s.NewDocument
			}
			run = append(run, s)
			words += s.Len()
			if marked && words < maxDocumentWords {
				continue
			}
			if !flush() {
				return
			}
		}
		flush()
	}
}
