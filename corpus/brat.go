package corpus

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/internal/textio"
)

// bratStem returns the name that a text and its annotations share.
func bratStem(name string) (stem string, ok bool) {
	extension := filepath.Ext(name)
	return strings.TrimSuffix(name, extension), extension == ".ann" || extension == ".txt"
}

// readBrat reads one document from its .ann and .txt files. The reader was
// given one of them, and opens the other.
func (p *recordParser) readBrat() *record {
	stem, ok := bratStem(p.name)
	if !ok || p.opts.Open == nil {
		p.stopf(0, "brat's spans and their text are in two files; name an .ann file, or its folder")
		return nil
	}
	annotations, err := p.readWhole(stem + ".ann")
	if errors.Is(err, fs.ErrNotExist) {
		return &record{leftOut: unannotated}
	}
	text, textErr := p.readWhole(stem + ".txt")
	if errors.Is(textErr, fs.ErrNotExist) {
		textErr = fmt.Errorf("the text of these spans is missing; put it beside them as %s", textio.Printable(filepath.Base(stem)+".txt"))
	}
	if err := errors.Join(err, textErr); err != nil {
		p.faultf(0, "%w", err)
		return nil
	}

	r := &record{line: 1, document: true, spanLayers: []string{defaultSpanLayer}, spansLocated: true}
	if strings.TrimSpace(annotations) == "" {
		p.warnf(0, "no annotations, so every word is read as O; if nobody has worked on this text, remove the file")
	}
	p.attachSpans(r, text, p.bratEntities(annotations))
	return r
}

// readWhole returns the whole of one of the document's files.
func (p *recordParser) readWhole(name string) (string, error) {
	source := p.source
	if name != p.name {
		f, err := p.opts.Open(name)
		if err != nil {
			return "", err
		}
		defer f.Close()
		source, err = textio.Decode(f, p.opts.Encoding)
		if err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
	}
	data, err := io.ReadAll(io.LimitReader(textio.Validate(source, name, p.opts.Encoding), maxRecord+1))
	switch {
	case err != nil:
		return "", err
	case len(data) > maxRecord:
		return "", fmt.Errorf("%s is larger than %d MiB; break it up", name, maxRecord>>20)
	}
	return string(data), nil
}

// A bratEntity is a line such as "T1	Person 0 5;9 12	Tilda Osk".
type bratEntity struct {
	line        int
	label, text string
	fragments   []extent // in code points
}

// bratEntities reads the spans, and passes over relations, events, attributes and notes.
func (p *recordParser) bratEntities(annotations string) (entities []bratEntity) {
	lines := textio.NewDecodedLines(strings.NewReader(annotations), p.name, p.opts.Encoding)
	for lines.Next() {
		line := trim(lines.Text())
		if line == "" || strings.ContainsAny(line[:1], "REAMN#*") { // the IDs of spans start with T
			continue
		}
		e, ok := parseBratEntity(line)
		if !ok {
			p.faultf(lines.Number(), `%.40q is not an annotation of brat; want an id, a tab, "TYPE START END", a tab and the text`, line)
			continue
		}
		e.line = lines.Number()
		entities = append(entities, e)
	}
	if e, ok := errors.AsType[*textio.Error](lines.Err()); ok {
		p.faultf(e.Line, "%w", e.Err)
	}
	return entities
}

func parseBratEntity(line string) (e bratEntity, ok bool) {
	fields := strings.SplitN(line, "\t", 3)
	if len(fields) < 2 || line[0] != 'T' {
		return e, false
	}
	if len(fields) == 3 {
		e.text = fields[2]
	}
	label, fragments, _ := strings.Cut(trim(fields[1]), " ")
	e.label = label
	for fragment := range strings.SplitSeq(fragments, ";") {
		from, to, _ := strings.Cut(trim(fragment), " ")
		start, startErr := strconv.Atoi(from)
		end, endErr := strconv.Atoi(trim(to))
		if startErr != nil || endErr != nil {
			return e, false
		}
		e.fragments = append(e.fragments, extent{start, end})
	}
	return e, true
}

// attachSpans gives the record its text and spans. Copying a text between systems
// changes its line ends and byte-order mark but not the offsets in the .ann file,
// so each variant of the text is tried, and the one that fits most spans is kept.
func (p *recordParser) attachSpans(r *record, text string, entities []bratEntity) {
	bare := strings.TrimPrefix(text, "\ufeff")
	unix := strings.ReplaceAll(bare, "\r\n", "\n")
	var mismatched []bratEntity
	for i, variant := range slices.Compact([]string{text, bare, unix, strings.ReplaceAll(unix, "\n", "\r\n")}) {
		var spans []textSpan
		var failures []bratEntity
		offsets := byteOffsets(variant, Runes)
		for _, e := range entities {
			found, ok := e.spans(variant, offsets)
			if !ok {
				failures = append(failures, e)
			}
			spans = append(spans, found...)
		}
		if i == 0 || len(failures) < len(mismatched) {
			r.text, r.spans, mismatched = variant, spans, failures
		}
		if mismatched == nil {
			break
		}
	}
	for _, e := range mismatched {
		p.faultf(e.line, "the text does not have %.40q at %d-%d; restore the text that was annotated, or correct the offsets", e.text, e.fragments[0].start, e.fragments[0].end)
	}
	for i := 1; i < len(r.spans); i++ {
		if line := r.spans[i].line; line == r.spans[i-1].line {
			p.warnf(line, "span has a gap, so each part is read as a span of its own")
		}
	}
}

// spans returns the entity's runs of text. brat breaks a span at each line end,
// and such fragments are joined again.
func (e bratEntity) spans(text string, offsets offsetTable) (spans []textSpan, ok bool) {
	var quoted strings.Builder
	for _, fragment := range e.fragments {
		at, ok := offsets.toBytes(fragment.start, fragment.end)
		if !ok {
			return nil, false
		}
		quoted.WriteString(at.of(text))
		if last := len(spans) - 1; last >= 0 && spans[last].at.end <= at.start && strings.TrimSpace(text[spans[last].at.end:at.start]) == "" {
			spans[last].end, spans[last].at.end = fragment.end, at.end
			continue
		}
		spans = append(spans, textSpan{start: fragment.start, end: fragment.end, label: e.label, layer: defaultSpanLayer, line: e.line, at: at})
	}
	if e.text != "" && !matchesQuote(quoted.String(), e.text) {
		return nil, false
	}
	return spans, true
}
