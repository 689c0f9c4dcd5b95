package tagger

import "github.com/chaintag/chaintag/corpus"

// TagWords labels one sentence that the caller has split. Its text is the words
// with spaces between.
func (t *Tagger) TagWords(words ...string) (Sentence, error) {
	sentences, err := t.TagSentences([]*corpus.Sentence{{Columns: [][]string{words}}})
	if len(sentences) == 0 {
		return Sentence{}, err
	}
	return sentences[0], err
}

// TagSentences is like [Tagger.LabelDocument], but also finds the entities. The text of
// each sentence is its tokens, spaced as the corpus says, and offsets count from its start.
func (t *Tagger) TagSentences(sources []*corpus.Sentence) ([]Sentence, error) {
	s := t.pipeline.Acquire()
	defer s.Release()
	if err := s.SetCorpus(sources); err != nil {
		return nil, err
	}
	var b Buffer
	err := b.fill(t.pipeline, s, nil)
	for i := range b.sentences {
		b.sentences[i].shift(-b.sentences[i].Start)
	}
	return b.sentences, err
}

// Label returns the labels for a sentence of a corpus, one layer for each of [Tagger.Layers].
func (t *Tagger) Label(sentence *corpus.Sentence) ([]corpus.Layer, error) {
	layers, err := t.LabelDocument([]*corpus.Sentence{sentence})
	if err != nil {
		return nil, err
	}
	return layers[0], nil
}

// LabelDocument is like [Tagger.Label] for the sentences of one document, as
// [corpus.Documents] groups them. A model may use each in labelling the others.
func (t *Tagger) LabelDocument(sentences []*corpus.Sentence) ([][]corpus.Layer, error) {
	return t.pipeline.Label(sentences)
}

// UsesDocument reports whether the labels of a sentence may depend on the rest of its
// document. If not, [Tagger.LabelDocument] takes any sentences, and is quicker with many.
func (t *Tagger) UsesDocument() bool { return t.pipeline.UsesDocument() }
