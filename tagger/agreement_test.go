package tagger

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/extract"
)

// cueTagger types a name by the word before it: surely after "Mr" and "in", and barely after "near".
func cueTagger(t *testing.T, agreement string) *Tagger {
	sentences := slices.Concat(
		slices.Repeat(sentencesOf("mr/O A/B-PER ./O", "in/O B/B-LOC ./O"), 100),
		slices.Repeat(sentencesOf("near/O C/B-LOC ./O", "near/O C/B-LOC ./O", "near/O C/B-PER ./O"), 10))
	source := "set scheme = bioes\nset c2 = 0.01\nset dense_count = 1\nbias\ntitle(word)\nword[-1]\nset agreement = " + agreement
	return trained(t, sentences, TrainOptions{Templates: templatesOf(t, source)})
}

func TestMentionsAgreeUnlessTheyAreSure(t *testing.T) {
	alone, together := cueTagger(t, "0"), cueTagger(t, "2")
	const doubtful, sure = "near Osk .\n\nmr Osk .\n\nnear Varn .", "in Osk .\n\nmr Osk .\n\nmr Osk ."
	assert.Equal(t, "Osk/LOC, Osk/PER, Varn/LOC", entitiesIn(alone, doubtful))
	assert.Equal(t, "Osk/PER, Osk/PER, Varn/LOC", entitiesIn(together, doubtful))
	assert.Equal(t, "Osk/LOC, Osk/PER, Osk/PER", entitiesIn(together, sure))
	assert.Equal(t, "Osk/LOC", entitiesIn(together, "near Osk ."), "nothing is left of the document before")
}

func TestAnalysesOfADocumentAgreeWithItsLabels(t *testing.T) {
	tagger, document := cueTagger(t, "2"), sentencesOf("near Osk .", "mr Osk .")
	tagged, err := tagger.TagSentences(document)
	require.NoError(t, err)
	analyses, err := tagger.AnalyseDocument(document, "")
	require.NoError(t, err)
	for i, a := range analyses {
		best, err := a.Best()
		require.NoError(t, err)
		assert.Equal(t, []string{"O", "B-PER", "O"}, best.Labels)
		assert.InDelta(t, tagged[i].Entities[0].Confidence, a.Confidence(corpus.Span{Type: "PER", Start: 1, End: 2}), 1e-5)
	}
	// The odds of 1 to 2 after "near" are multiplied by e².
	assert.InDelta(t, 7.389/(7.389+2), tagged[0].Entities[0].Confidence, 0.01)
}

func TestASureNameIsFoundAtItsOtherPlaces(t *testing.T) {
	sentences := slices.Concat(
		slices.Repeat(sentencesOf("mr/O A/B-PER ./O", "mr/O A/B-PER A/I-PER ./O", "the/O B/O ./O"), 100),
		slices.Repeat(sentencesOf("near/O C/O ./O", "near/O C/O ./O", "near/O C/B-PER ./O", "near/O C/O C/O ./O", "near/O C/B-PER C/I-PER ./O"), 10))
	source := "set scheme = bioes\nset c2 = 0.01\nset dense_count = 1\nbias\ntitle(word)[0..1]\nword[-1]\nset repeats = "
	alone := trained(t, sentences, TrainOptions{Templates: templatesOf(t, source+"0")})
	together := trained(t, sentences, TrainOptions{Templates: templatesOf(t, source+"2")})
	const text = "near Osk .\n\nmr Osk .\n\nnear Varn .\n\nthe Osk ."
	assert.Equal(t, "Osk/PER", entitiesIn(alone, text))
	assert.Equal(t, "Osk/PER, Osk/PER", entitiesIn(together, text), `but not after "the", which rules it out`)
	assert.Equal(t, "Osk Varn/PER, Osk Varn/PER", entitiesIn(together, "mr Osk Varn .\n\nnear Osk Varn .\n\nnear Osk .\n\nVarn ."))
	assert.True(t, together.UsesDocument())
}

func TestThePresetUsesDocumentsWhereTheyAreMarked(t *testing.T) {
	for _, marked := range []bool{false, true} {
		sentences := sentencesOf("we/O met/O Ann/B-PER Lee/I-PER ./O", "then/O Lee/B-PER left/O us/O ./O")
		sentences[0].NewDocument = marked
		data, err := trained(t, sentences, TrainOptions{}).MarshalBinary()
		require.NoError(t, err)
		loaded, err := Parse(data)
		require.NoError(t, err)
		usesLeader := false
		for f := range loaded.Models()[0].Features() {
			usesLeader = usesLeader || f.Attribute == "lower(leader(word))[0]=ann"
		}
		assert.Equal(t, marked, usesLeader)
		assert.Equal(t, marked, extract.ProgramOf(loaded.Models()[0].Plan()).Agreement > 0)
	}
}
