package tagger

import (
	"context"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/internal/parallel"
)

func TestWaitingStopsWhenTheContextEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tagger, source := version1(t), Source{Text: story}
		redactor, err := tagger.NewRedactor()
		require.NoError(t, err)
		for range parallel.Cores() - 1 {
			tagger.pipeline.Acquire()
		}
		held := tagger.pipeline.Acquire()
		for name, call := range map[string]func(context.Context) error{
			"Encoder.Tag": func(ctx context.Context) error { return NewEncoder(io.Discard).Tag(ctx, tagger, source) },
			"Redact":      func(ctx context.Context) error { return redactor.Redact(ctx, io.Discard, source) },
			"TagDocument": func(ctx context.Context) error {
				_, err := tagger.TagDocument(ctx, source)
				return err
			},
		} {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			require.ErrorIs(t, call(ctx), context.DeadlineExceeded, name)
			cancel()
		}
		held.Release()
		require.NotEmpty(t, tagger.Tag(story), "those who gave up took no session with them")
	})
}
