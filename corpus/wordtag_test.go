package corpus

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestWordTag(t *testing.T) {
	sentences, err := ReadFile(casePath("45-word-tag.txt"), Options{Format: WordTag})
	require.NoError(t, err)
	require.Equal(t, "Tilda/NNP rows/VBZ home/RB ./. | The/DT tide/NN is/VBZ very/RB low/JJ ./.", brief(sentences))

	for file, want := range map[string][][]string{
		"\n\tThe/at-tl 1-1/2/cd a_b/nn ///\r\n":  {{"The", "1-1/2", "a_b", "/"}, {"at-tl", "cd", "nn", "/"}},
		`3\/4/CD #/#`:                            {{"3/4", "#"}, {"CD", "#"}},
		"and/or_CC New_York_NNP __SYM":           {{"and/or", "New_York", "_"}, {"CC", "NNP", "SYM"}},
		"Osk/NNP/B-PER ate/VBD/O 1/2/CD/O ././O": {{"Osk", "ate", "1/2", "."}, {"NNP", "VBD", "CD", "."}, {"B-PER", "O", "O", "O"}},
		"Osk/B_PER Pell/I_PER rows/O":            {{"Osk", "Pell", "rows"}, {"B_PER", "I_PER", "O"}},
		"Osk_B_PER Pell_I_PER has_O vitamin_C_O": {{"Osk", "Pell", "has", "vitamin_C"}, {"B_PER", "I_PER", "O", "O"}},
		"\ufeff1/2/CD":                           {{"1/2"}, {"CD"}},
		"vitamin_B_NN is_VBZ":                    {{"vitamin_B", "is"}, {"NN", "VBZ"}},
	} {
		sentences, err := read("f", file, Options{Format: WordTag})
		require.NoError(t, err, file)
		require.Equal(t, want, sentences[0].Columns, file)
	}
	_, err = read("f", "a/DT b/NN\nc/DT d e/NN\n", Options{Format: WordTag})
	require.ErrorContains(t, err, `f:2: token "d" is not written as word/TAG`)
}

func FuzzWordTag(f *testing.F) {
	fuzzFormat(f, WordTag, "a/DT 1\\/2/CD ///\n\nb/NN\n", "a_B_X b_O c_O")
}
