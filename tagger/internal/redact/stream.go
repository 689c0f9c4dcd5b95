package redact

import (
	"cmp"
	"context"
	"encoding/gob"
	"io"
	"iter"

	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/internal/spool"
)

// maxMentions is how many different names and values of a document are
// remembered. What follows them is read as a new one, so memory stays bounded.
const maxMentions = 100_000

// Redact writes a document of any length to w. Plain text has no markup.
//
// It is read twice, the second time from a spool. Nothing is written until all
// has been read, or a pipe of plain text has kept it waiting.
func (e *Engine) Redact(ctx context.Context, w io.Writer, r io.Reader, markup Markup, threads int) error {
	s := &stream{document: e.newDocument(), w: w}
	defer func() { s.spool.Close() }()
	chunks := plainChunks(ctx, r)
	if markup != nil {
		chunks = markedChunks(markup(r))
	}
	size := func(c arrival) int { return c.OwnEnd - c.OwnStart }
	err := parallel.Ordered(threads, chunks, size, func() parallel.Worker[arrival] {
		return func(batch []arrival, awaitTurn func() error) error {
			parts := make([]*part, len(batch))
			for i, c := range batch {
				parts[i] = c.open("")
				if err := e.find(ctx, parts[i]); err != nil { // alone, as batches depend on timing
					return err
				}
			}
			err := awaitTurn()
			for i := 0; i < len(batch) && err == nil; i++ {
				err = s.take(ctx, parts[i], batch[i].isUrgent)
			}
			return err
		}
	})
	if err != nil {
		return err
	}
	return s.flush(ctx)
}

// A stream is a document that is being read and written.
type stream struct {
	*document
	w    io.Writer
	open table

	// The parts that wait to be written: the latest, and those before it.
	latest  *part
	spool   spool.Spool
	encoder *gob.Encoder
	spooled int

	written int // bytes of the source
	edited  int // where the last piece that was replaced ends
}

// A spooledPart is enough to make a part again.
type spooledPart struct {
	Chunk chunk
	Spans [][]Span // by passage
}

// take learns from the next part, and holds it back unless it is urgent.
func (s *stream) take(ctx context.Context, p *part, isUrgent bool) error {
	s.open = s.learn(p, s.open)
	s.reserve(p.source)
	if err := s.spoolLatest(); err != nil {
		return err
	}
	s.latest = p
	isFull := len(s.seen) >= maxMentions
	if !isUrgent && !isFull {
		return nil
	}
	err := s.flush(ctx)
	if isFull {
		s.document = s.newDocument()
	}
	return err
}

func (s *stream) spoolLatest() error {
	if s.latest == nil {
		return nil
	}
	if s.spooled == 0 {
		s.encoder = gob.NewEncoder(&s.spool)
	}
	s.spooled++
	held := spooledPart{Chunk: s.latest.chunk}
	for _, p := range s.latest.passages {
		held.Spans = append(held.Spans, p.spans)
	}
	return s.encoder.Encode(held)
}

// flush writes all the parts that wait.
func (s *stream) flush(ctx context.Context) error {
	if s.spooled > 0 {
		for decoder := gob.NewDecoder(s.spool.Reader()); s.spooled > 0; s.spooled-- {
			var held spooledPart
			if err := cmp.Or(ctx.Err(), decoder.Decode(&held)); err != nil {
				return err
			}
			p := held.Chunk.open("")
			for i, spans := range held.Spans {
				p.passages[i].spans = spans
			}
			if err := s.write(p); err != nil {
				return err
			}
		}
		s.spool.Close()
		s.spool = spool.Spool{}
	}
	latest := s.latest
	if s.latest = nil; latest == nil {
		return nil
	}
	return s.write(latest)
}

// write writes a part's own source, and the rest of a piece that starts in it.
func (s *stream) write(p *part) error {
	done := s.written - p.Start
	pieces := s.claim(s.pieces(p), done, p.OwnEnd)
	if s.Map != nil {
		own := stretch{max(0, s.edited-p.Start), done, p.OwnEnd, p.OwnEnd == len(p.source)}
		if err := s.record(s.appendEntries(nil, p.source, own, pieces)); err != nil {
			return err
		}
	}
	out := make([]byte, 0, len(p.source))
	for _, piece := range pieces {
		out = append(append(out, p.source[done:piece.start]...), piece.standIn()...)
		done, s.edited = piece.end, p.Start+piece.end
	}
	if done < p.OwnEnd {
		out, done = append(out, p.source[done:p.OwnEnd]...), p.OwnEnd
	}
	s.written = p.Start + done
	_, err := s.w.Write(out)
	return err
}

// An arrival is a chunk. It is urgent if the input has been slow, so that it should not wait for the rest.
type arrival struct {
	chunk
	isUrgent bool
}

func markedChunks(runs iter.Seq2[Run, error]) iter.Seq2[arrival, error] {
	return func(yield func(arrival, error) bool) {
		var c chunker
		for run, err := range runs {
			if err != nil {
				yield(arrival{}, err)
				return
			}
			for _, chunk := range c.add(run) {
				if !yield(arrival{chunk: chunk}, nil) {
					return
				}
			}
		}
		yield(arrival{chunk: c.last()}, nil)
	}
}
