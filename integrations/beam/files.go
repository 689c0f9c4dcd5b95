package tagbeam

import (
	"context"
	"fmt"
	"math"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/fileio"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/transforms/stats"

	"github.com/chaintag/chaintag/internal/textio"
)

// ReadRecords gives the lines that are not blank, from the files that match a
// pattern. It unpacks gzip and decodes as the command does, and fails if nothing
// matches or a file is damaged.
//
// Use it in place of Beam's textio.Read, which silently stops after as many bytes
// of text as a compressed file has on disk.
func ReadRecords(s beam.Scope, pattern string) beam.PCollection {
	s = s.Scope("chaintag.ReadRecords")
	matches := fileio.MatchFiles(s, pattern, fileio.MatchEmptyDisallow())
	files := fileio.ReadMatches(s, beam.Reshuffle(s, matches), fileio.ReadUncompressed())
	return beam.Reshuffle(s, beam.ParDo(s, readRecords, files)) // one worker reads a file, but all tag it
}

func readRecords(ctx context.Context, file fileio.ReadableFile, emit func(string)) error {
	r, err := file.Open(ctx)
	if err != nil {
		return err
	}
	defer r.Close()
	lines := textio.NewLines(r, file.Metadata.Path, "")
	lines.Limit = math.MaxInt
	for lines.Next() || lines.Recover() != nil { // a line that is not UTF-8 will be a bad record
		if line := lines.Text(); !isBlank(line) {
			recordCount.Inc(ctx, 1)
			emit(line)
		}
	}
	return lines.Err()
}

// CheckCounts fails the pipeline unless the outputs together have as many elements
// as the input. All must be bounded, and in the global window.
func CheckCounts(s beam.Scope, input beam.PCollection, outputs ...beam.PCollection) {
	s = s.Scope("chaintag.CheckCounts")
	var counts []beam.PCollection
	for _, output := range outputs {
		counts = append(counts, stats.CountElms(s, output))
	}
	beam.ParDo0(s, compareCounts, stats.CountElms(s, input), beam.SideInput{Input: stats.Sum(s, beam.Flatten(s, counts...))})
}

func compareCounts(in, out int) error {
	if in != out {
		return fmt.Errorf("%d records went in, but %d came out", in, out)
	}
	return nil
}

func init() {
	register.Function3x1(readRecords)
	register.Function2x1(compareCounts)
}
