package foreign

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/advice"
)

// A CRFsuite model is a header and five chunks: the features, the names of the
// labels and of the attributes, and for each of those the features that it has.
const (
	crfsuiteMagic   = "lCRF"
	crfsuiteType    = "FOMC"
	crfsuiteVersion = 100
	crfsuiteHeader  = 48
	featureSize     = 20

	stateFeature, transitionFeature = 0, 1
)

func (m *Model) parseCRFsuite(data []byte) error {
	header := &cursor{rest: data[len(crfsuiteMagic):]}
	size, typ, version := header.uint32(), string(header.take(4, 1)), header.uint32()
	header.uint32() // a count of features that is never filled in
	labels, attributes := header.uint32(), header.uint32()
	featuresAt, labelsAt, attributesAt := header.uint32(), header.uint32(), header.uint32()
	switch {
	case header.err != nil || size > len(data):
		return errCutShort
	case typ != crfsuiteType || version != crfsuiteVersion:
		return unsupported(fmt.Sprintf("has type %q and version %d, and chaintag reads %q %d", typ, version, crfsuiteType, crfsuiteVersion))
	}
	var err error
	m.Labels, err = parseCQDB(data, labelsAt, labels)
	if err != nil {
		return err
	}
	m.Attributes, err = parseCQDB(data, attributesAt, attributes)
	if err != nil {
		return err
	}
	if err := m.checkLabels(); err != nil {
		return err
	}
	c := openChunk(data, featuresAt, "FEAT")
	for record := range slices.Chunk(c.take(c.uint32(), featureSize), featureSize) {
		kind, source, label := le.Uint32(record), le.Uint32(record[4:]), le.Uint32(record[8:])
		w := Weight{crf.None, crf.None, int(label), math.Float64frombits(le.Uint64(record[12:]))}
		switch known := label < uint32(labels); {
		case known && kind == stateFeature && source < uint32(attributes):
			w.Attribute = int(source)
		case known && kind == transitionFeature && source < uint32(labels):
			w.Previous = int(source)
		default:
			return errors.New("a feature has an unknown label or attribute")
		}
		m.Weights = append(m.Weights, w)
	}
	return c.err
}

// openChunk returns a cursor past the tag and the size of a chunk.
func openChunk(data []byte, at int, tag string) *cursor {
	c := &cursor{rest: data}
	c.take(at, 1)
	if string(c.take(len(tag), 1)) != tag {
		c.failf("a %s chunk is missing", tag)
	}
	c.rest = c.take(c.uint32()-chunkHeader, 1)
	return c
}

const chunkHeader = 8

// MarshalCRFsuite returns the file that CRFsuite would write for the model,
// which must have no pair weights but the transitions.
func (m *Model) MarshalCRFsuite() ([]byte, error) {
	for _, name := range slices.Concat(m.Labels, m.Attributes) {
		if strings.Contains(name, "\x00") {
			return nil, fmt.Errorf("the name %.40q has a NUL byte, at which CRFsuite would cut it; remove those from the data", name)
		}
	}
	transitions := 0
	for transitions < len(m.Weights) && m.Weights[transitions].Attribute == crf.None {
		transitions++
	}
	byLabel, byAttribute := make([][]int, len(m.Labels)), make([][]int, len(m.Attributes))
	records := appendInts(nil, len(m.Weights))
	for id, w := range slices.Concat(m.Weights[transitions:], m.Weights[:transitions]) {
		kind, source, lists := stateFeature, w.Attribute, byAttribute
		if w.Attribute == crf.None {
			kind, source, lists = transitionFeature, w.Previous, byLabel
		} else if w.Previous != crf.None {
			return nil, fmt.Errorf("the attribute %.40q weighs pairs of labels, which CRFsuite cannot; train without the pair templates", m.Attributes[w.Attribute])
		}
		records = le.AppendUint64(appendInts(records, kind, source, w.Label), math.Float64bits(w.Value))
		lists[source] = append(lists[source], id)
	}

	file := make([]byte, crfsuiteHeader)
	var offsets []int
	addChunk := func(tag string, body []byte) {
		offsets = append(offsets, len(file))
		file = append(appendInts(append(file, tag...), chunkHeader+len(body)), body...)
	}
	addChunk("FEAT", records)
	addChunk("CQDB", marshalCQDB(m.Labels))
	addChunk("CQDB", marshalCQDB(m.Attributes))
	file = append(file, make([]byte, -len(file)&3)...)
	addChunk("LFRF", marshalLists(len(file), byLabel, 2))
	addChunk("AFRF", marshalLists(len(file), byAttribute, 0))
	if int64(len(file)) > math.MaxUint32 {
		return nil, advice.Errorf("a CRFsuite model holds at most 4 GB; train with %v or %v", advice.C1, advice.MinCount)
	}
	header := append(appendInts([]byte(crfsuiteMagic), len(file)), crfsuiteType...)
	copy(file, appendInts(appendInts(header, crfsuiteVersion, 0, len(m.Labels), len(m.Attributes)), offsets...))
	return file, nil
}

// marshalLists returns the body of a chunk that will stand at the given offset:
// a count, the offset of each list and some unused ones, and then the lists.
func marshalLists(at int, lists [][]int, unused int) []byte {
	index := appendInts(nil, len(lists)+unused)
	at += chunkHeader + 4*(1+len(lists)+unused)
	var body []byte
	for _, list := range lists {
		index = appendInts(index, at+len(body))
		body = appendInts(appendInts(body, len(list)), list...)
	}
	return slices.Concat(index, make([]byte, 4*unused), body)
}

func appendInts(dst []byte, values ...int) []byte {
	for _, v := range values {
		dst = le.AppendUint32(dst, uint32(v))
	}
	return dst
}
