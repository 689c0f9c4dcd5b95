package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/textio"
)

// Limits, far above real use, that keep a wrong file from filling memory.
const (
	maxWords         = 1_000_000 // in a sentence
	maxSentenceBytes = 256 << 20
	maxColumns       = 10_000
	maxToken         = 1 << 20   // bytes
	maxRecord        = 256 << 20 // bytes; a tagged document is some twenty times its text
)

// Options adjust a [Reader]. The zero value detects everything.
type Options struct {
	Format Format
	// Model is set if the input is to be tagged. Unless its name shows a format, it
	// is then raw text, but for JSON lines, CoNLL-U, and columns that the model needs
	// or that hold its labels; Warn is told of those. Otherwise it is a corpus.
	Model *Model
	// Encoding names the file's encoding, such as "latin1". By default it is
	// UTF-8, or what a byte-order mark shows.
	Encoding string
	// WordColumn is the heading or number of the words in CoNLL and CSV files.
	WordColumn string
	// SentenceColumn is the heading or number of a column in a CSV file that
	// changes with each sentence.
	SentenceColumn string
	// LabelNames are the names of the integer labels 0, 1, 2 and so on, in the
	// column that [Sentence.FindColumn] finds by the name NamedColumn.
	LabelNames  []string
	NamedColumn string
	// Offsets is what the spans of JSON records count.
	// Records that state their unit are read by that.
	Offsets Unit
	// OffsetsKnown says that Offsets is meant even if it is zero. Otherwise Warn
	// is told if a span would be another in UTF-16 units.
	OffsetsKnown bool
	// Tokenize splits the text of a JSON record that has no tokens into
	// sentences, as tokenize.Sentences does. The tokens must spell the text.
	Tokenize func(text string) []*Sentence
	// Open opens a file, such as the other one of a brat document. If it is nil,
	// [Readers] uses the file system, and a reader from [NewReader] refuses brat.
	Open func(path string) (io.ReadCloser, error)
	// Warn is told what is in doubt, how many records were left out, and of
	// each span that is dropped. If it is nil, to drop a span is an error.
	Warn func(*ParseError)
	// SkipBad leaves out each malformed record or sentence and tells Warn,
	// where the reader would return an error that it can read past.
	SkipBad bool
}

// A ParseError reports a fault in a corpus.
type ParseError struct {
	File string
	Line int // counted from 1; 0 for the file as a whole
	Err  error
}

func (e *ParseError) Error() string {
	if e.File == "" && e.Line == 0 {
		return e.Err.Error()
	}
	return (*textio.Error)(e).Error()
}

func (e *ParseError) Unwrap() error { return e.Err }

// A Reader reads sentences one by one. It returns each as soon as its end has
// arrived, so it suits slow pipes.
type Reader struct {
	source io.Reader
	name   string
	opts   Options
	format Format

	lines *textio.Lines
	parse func() // the format's parser, which reads on a little and queues what it finds

	queue  []finding // not yet returned
	faulty bool      // the sentence being parsed has a fault
	err    error     // what ends the reading after the queue, such as io.EOF

	warned  map[string]bool // by topic
	count   int             // sentences so far
	markers int             // -DOCSTART- lines so far
}

// A finding is a sentence, or an error that the reader can read past.
type finding struct {
	sentence *Sentence
	fault    error
}

// NewReader returns a reader of r. The name is for messages, and its extension
// helps to detect the format.
func NewReader(r io.Reader, name string, opts Options) *Reader {
	return &Reader{source: r, name: name, opts: opts, warned: map[string]bool{}}
}

// Format returns the format given in the options, or else the one that the name
// or the first rows show. It is Text only if there is an [Options.Model].
func (r *Reader) Format() (Format, error) {
	if r.format != Auto {
		return r.format, nil
	}
	if r.err != nil {
		return Auto, r.err
	}
	var err error
	r.source, err = textio.Decode(r.source, r.opts.Encoding)
	if err != nil {
		r.err = &ParseError{r.name, 0, err}
		return Auto, r.err
	}
	r.format = r.opts.Format
	if r.format == Auto {
		r.format = r.detect()
	}
	return r.format, nil
}

// Rest returns the whole input in UTF-8, for a caller that has asked for its
// format and reads raw text or JSON itself. It replaces calls of Read.
func (r *Reader) Rest() (io.Reader, error) {
	_, err := r.Format()
	return r.source, err
}

// Read returns the next sentence, which is never empty, or [io.EOF]. Other
// errors are of type [*ParseError].
func (r *Reader) Read() (*Sentence, error) {
	if r.parse == nil && r.err == nil {
		r.err = r.start()
	}
	for len(r.queue) > 0 || r.err == nil {
		if len(r.queue) == 0 {
			r.faulty = false
			r.parse()
			continue
		}
		next := r.queue[0]
		if len(r.queue) == 1 {
			r.queue = r.queue[:0] // keeps the capacity
		} else {
			r.queue = r.queue[1:]
		}
		if next.fault == nil {
			next.fault = r.finish(next.sentence)
		}
		fault, isFault := errors.AsType[*ParseError](next.fault)
		switch {
		case !isFault:
			return next.sentence, nil
		case !r.opts.SkipBad:
			return nil, fault
		}
		r.warnf(fault.Line, "skipped: %w", fault.Err)
	}
	return nil, r.err
}

// emit queues sentences, unless an error has come up in parsing them.
func (r *Reader) emit(sentences ...*Sentence) {
	if !r.faulty && !r.failed() {
		for _, s := range sentences {
			r.queue = append(r.queue, finding{sentence: s})
		}
	}
	r.faulty = false
}

// failed reports whether an error, and not the end of the input, has ended the reading.
func (r *Reader) failed() bool { return r.err != nil && !errors.Is(r.err, io.EOF) }

// All yields the remaining sentences, and ends after any error.
func (r *Reader) All() iter.Seq2[*Sentence, error] {
	return func(yield func(*Sentence, error) bool) {
		for {
			s, err := r.Read()
			if errors.Is(err, io.EOF) || !yield(s, err) || err != nil {
				return
			}
		}
	}
}

// ReadAll returns the remaining sentences.
func (r *Reader) ReadAll() ([]*Sentence, error) { return collect(r.All()) }

// Markers returns the number of -DOCSTART- lines read so far. They are not
// words, though conlleval counts them as such.
func (r *Reader) Markers() int { return r.markers }

// start chooses the parser.
func (r *Reader) start() error {
	if _, err := r.Format(); err != nil {
		return err
	}
	if r.opts.Format == Auto && (r.format == CoNLL || r.format == CSV || r.format == CRFsuite) {
		if err := r.checkColumns(); err != nil {
			return &ParseError{File: r.name, Err: err}
		}
	}
	if r.format == CoNLLU && r.declaresOtherColumns() { // CoNLL-U Plus
		r.format = CoNLL
	}
	switch r.format {
	case CoNLL:
		r.parse = (&conllParser{block: block{Reader: r}}).parse
	case CoNLLU:
		r.parse = (&block{Reader: r}).parseCoNLLU
	case CRFsuite:
		r.parse = (&block{Reader: r}).parseCRFsuite
	case CoNLL2012:
		r.parse = (&block{Reader: r}).parseCoNLL2012
	case CSV:
		r.parse = (&csvParser{Reader: r}).parse
	case JSONL, JSON, Brat:
		r.parse = r.newRecordParser().parse
	case WordTag:
		r.parse = r.newWordTagParser()
	case Lines:
		r.parse = r.parseLine
	default:
		return &ParseError{r.name, 0, advice.Errorf("format %v has no tokens; tag the text first, or set %v to lines", r.format, advice.Format)}
	}
	r.lines = textio.NewDecodedLines(r.source, r.name, r.opts.Encoding)
	if r.format == JSONL {
		r.lines.Limit = r.recordLimit()
	}
	return nil
}

// recordLimit is the most bytes of a JSON record. One to be tagged has no room for labels.
func (r *Reader) recordLimit() int {
	if r.opts.Model != nil {
		return textio.MaxLine
	}
	return maxRecord
}

// next advances to the next line, or records why there is none.
func (r *Reader) next() bool {
	if r.err != nil {
		return false
	}
	if r.lines.Next() {
		return true
	}
	r.err = asParseError(cmp.Or(r.lines.Err(), io.EOF))
	return false
}

// asParseError gives a fault in a text the type that this package promises.
func asParseError(err error) error {
	if e, ok := errors.AsType[*textio.Error](err); ok {
		return (*ParseError)(e)
	}
	return err
}

// faultf records an error after which the file can be read on.
func (r *Reader) faultf(line int, format string, args ...any) {
	r.queue = append(r.queue, finding{fault: &ParseError{r.name, line, advice.Errorf(format, args...)}})
	r.faulty = true
}

// warnf tells [Options.Warn] of something that need not be an error.
func (r *Reader) warnf(line int, format string, args ...any) {
	if r.opts.Warn != nil {
		r.opts.Warn(&ParseError{r.name, line, advice.Errorf(format, args...)})
	}
}

// warnOncef gives a warning unless the file has had one on the same topic.
func (r *Reader) warnOncef(topic string, line int, format string, args ...any) {
	if !r.warned[topic] {
		r.warned[topic] = true
		r.warnf(line, format, args...)
	}
}

// stopf records an error that ends the reading.
func (r *Reader) stopf(line int, format string, args ...any) {
	r.err = &ParseError{r.name, line, advice.Errorf(format, args...)}
}

// checkSize reports whether a sentence of this size is within the limits, and
// ends the reading if it is not.
func (r *Reader) checkSize(words, bytes int) bool {
	if words <= maxWords && bytes <= maxSentenceBytes {
		return true
	}
	r.stopf(r.lines.Number(), "sentence has more than %d words or %d MiB; mark where sentences end", maxWords, maxSentenceBytes>>20)
	return false
}

// finish does what all formats share: it numbers s, applies its comments, names
// its integer labels and checks the length of its words.
func (r *Reader) finish(s *Sentence) (err error) {
	r.count++
	s.File, s.number = r.name, r.count
	for i, line := range s.Comments {
		switch key, value := splitComment(line); key {
		case "newdoc":
			s.NewDocument = true
		case "newpar":
			s.NewParagraph = true
		case "weight":
			s.Weight, err = parseWeight(value)
			if err != nil {
				return &ParseError{r.name, max(1, s.Line-len(s.Comments)+i), err}
			}
		}
	}
	s.NewParagraph = s.NewParagraph || s.NewDocument
	if t := slices.IndexFunc(s.Words(), func(word string) bool { return len(word) > maxToken }); t >= 0 && s.Layout.Word >= 0 {
		return &ParseError{r.name, s.LineOf(t), fmt.Errorf("token is longer than %d MiB; split it", maxToken>>20)}
	}
	if len(r.opts.LabelNames) > 0 {
		if id, ok := s.findColumn(r.opts.NamedColumn); ok { // or the error comes when the column is asked for
			return s.NameLabels(id, r.opts.LabelNames)
		}
	}
	return nil
}

func parseWeight(text string) (float64, error) {
	w, err := strconv.ParseFloat(text, 64)
	if err != nil || !(w > 0) || math.IsInf(w, 0) {
		return 0, fmt.Errorf("weight is %.40q; give a positive number, such as 0.5", text)
	}
	return w, nil
}
