package tokenize

import (
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

// A choppyReader gives at most size bytes at a time.
type choppyReader struct {
	io.Reader
	size int
}

func (r choppyReader) Read(p []byte) (int, error) { return r.Reader.Read(p[:min(len(p), r.size)]) }

// splitStream splits text piece by piece, with offsets into the whole.
func splitStream(t *testing.T, text string, readSize int) (sentences []Sentence, pieces []string) {
	t.Helper()
	// In the bubble, the input is never idle, however busy the machine.
	synctest.Test(t, func(t *testing.T) {
		offset := 0
		for piece, err := range Pieces(choppyReader{strings.NewReader(text), readSize}) {
			require.NoError(t, err)
			require.True(t, piece.Text != "" && len(piece.Text) <= MaxPieceBytes)
			for i, s := range Split(piece.Text) {
				s.Start, s.End = s.Start+offset, s.End+offset
				s.NewParagraph = s.NewParagraph && (i > 0 || piece.NewParagraph)
				for j := range s.Words {
					s.Words[j].Start += offset
					s.Words[j].End += offset
				}
				sentences = append(sentences, s)
			}
			pieces, offset = append(pieces, piece.Text), offset+len(piece.Text)
		}
	})
	require.Equal(t, text, strings.Join(pieces, ""))
	return sentences, pieces
}

func TestPiecesSplitLikeTheWhole(t *testing.T) {
	for seed := range uint64(200) {
		text := randomText(rand.New(rand.NewPCG(seed, 0)), 300)
		got, _ := splitStream(t, text, 1+int(seed%7))
		require.Equal(t, Split(text), got, "%q", text)
	}
}

func TestPiecesDependOnTheTextAlone(t *testing.T) {
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 0))
		var text strings.Builder
		for text.Len() < 3*MaxPieceBytes {
			text.WriteString(randomText(random, 300))
		}
		var want []string
		var cutter Cutter
		for rest := text.String(); rest != ""; rest = rest[len(want[len(want)-1]):] {
			want = append(want, cutter.Cut(rest).Text)
		}
		sentences, got := splitStream(t, text.String(), 100+random.IntN(9000))
		require.True(t, slices.Equal(want, got))
		require.True(t, reflect.DeepEqual(Split(text.String()), sentences))
	}
}

func TestLongParagraphIsCutAtTheBestPlace(t *testing.T) {
	for unit, ending := range map[string]string{
		"It ends. Here\nit ends too.\nBy Dr.\n": "too.\n",
		"It ends. Here Dr. Ng\nwraps ":          "ends. ",
		"no stop\nat all ":                      "stop\n",
		"word ":                                 "word ",
		"e\u0301":                               "e\u0301",
		"\u0301":                                "\u0301",
		"字字。字":                                  "。",
		"\xFF":                                  "\xFF",
	} {
		text := "Title\r\n\r\n\r\n" + strings.Repeat(unit, 3*MaxPieceBytes/len(unit))
		want, pieces := splitStream(t, text, len(text))
		for _, piece := range pieces[1 : len(pieces)-1] {
			require.True(t, strings.HasSuffix(piece, ending), "%q ends in %q", unit, piece[max(0, len(piece)-20):])
		}
		for i, s := range want {
			require.Equal(t, i < 2, s.NewParagraph)
		}
		got, _ := splitStream(t, text, 9)
		require.True(t, reflect.DeepEqual(want, got), "%q depends on the reads", unit)
	}
}

func TestSlowPipeIsAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := io.Pipe()
		pieces := make(chan Piece)
		go func() {
			defer close(pieces)
			for piece := range Pieces(r) {
				pieces <- piece
			}
		}()
		for _, step := range []struct {
			write string
			want  Piece
			after time.Duration
		}{
			{"A paragraph\n\n", Piece{"A paragraph\n\n", true}, idleAfterParagraph},
			{"A sentence.\n", Piece{"A sentence.\n", true}, idleAfterStop},
			{"Ask Dr.\n", Piece{"Ask Dr.\n", false}, idleAfterLine},
			{"\nA line\nand a", Piece{"\nA line\n", true}, idleMidLine},
			{" bit\n", Piece{"and a bit\n", false}, idleAfterLine},
			{"to New\n", Piece{"to New\n", false}, idleAfterCapital},
			{"Done.\n\nTo New\n", Piece{"Done.\n\n", false}, idleAfterLine},
			{"York.\n", Piece{"To New\nYork.\n", true}, idleAfterStop},
		} {
			start := time.Now()
			_, err := io.WriteString(w, step.write)
			require.NoError(t, err)
			require.Equal(t, step.want, <-pieces)
			require.Equal(t, step.after, time.Since(start))
		}
		require.NoError(t, w.Close())
		require.Zero(t, <-pieces)
	})
}

func TestReadErrorComesAfterTheText(t *testing.T) {
	broken := errors.New("broken")
	var text string
	var last error
	for piece, err := range Pieces(io.MultiReader(strings.NewReader("Some text"), iotest.ErrReader(broken))) {
		text, last = text+piece.Text, err
	}
	require.Equal(t, "Some text", text)
	require.ErrorIs(t, last, broken)
}

// The bubble fails the test if the goroutine that reads ahead is left blocked.
func TestStoppingEarlyEndsTheReading(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := strings.NewReader(strings.Repeat("word ", 1<<20))
		for range Pieces(r) {
			break
		}
		synctest.Wait()
		require.Greater(t, r.Len(), 4<<20)
	})
}
