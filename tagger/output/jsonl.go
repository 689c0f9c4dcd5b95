package output

import (
	"cmp"
	"slices"

	"github.com/chaintag/chaintag/internal/docjson"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/input"
)

// jsonl writes a line of JSON for each sentence.
type jsonl struct{ bySentence }

func (jsonl) begin(p *printer) error {
	p.unit = p.options.Offsets
	return nil
}

func (j jsonl) record(p *printer, r input.Record) error {
	source, err := r.Source()
	if err != nil {
		return p.badRecord(err)
	}
	from := origin{r.Line, appendMembers(nil, source.Input, ownMembers...)}
	sentences, err := j.document(p, source, from)
	if err == nil && sentences == 0 { // a record without words still gets a line
		return printJSONL(p, &sentence{Sentence: new(tagger.Sentence), origin: from})
	}
	return err
}

func printJSONL(p *printer, s *sentence) error {
	w := docjson.Writer{Bytes: p.held, Locate: s.locate}
	detail := cmp.Or(p.options.Detail, new(Detail))
	w.Span(s.Text, s.Start, s.End)
	w.Raw(`,"tokens":[`)
	for i := range s.Tokens {
		t := &s.Tokens[i]
		w.Token(t.Text, t.Start, t.End, p.layers, t.Labels)
		if detail.Probabilities > 0 {
			detail.writeMarginals(&w, s, i)
		}
		w.Raw("}")
	}
	w.Raw(`],"entities":[`)
	for _, e := range s.Entities {
		w.OpenEntity(e.Text, e.Type, nil, e.Start, e.End, e.Confidence)
		w.CloseEntity(e.Name, e.Value)
	}
	w.Raw("]")
	w.Bytes = append(w.Bytes, s.members...)
	if p.options.NameFiles {
		w.Member("file")
		w.String(p.file.Name)
	}
	if s.analysis != nil {
		detail.writePaths(&w, s.paths)
	}
	p.held = append(w.Bytes, "}\n"...)
	return nil
}

// ownMembers are the names that a line may have of itself.
var ownMembers = []string{"text", "start", "end", "tokens", "entities", "file", "probability", "paths"}

// appendMembers appends the members of an object, each after a comma, and with
// "input_" before a name that is taken.
func appendMembers(dst, object []byte, taken ...string) []byte {
	w := docjson.Writer{Bytes: dst, Continued: true}
	for m := range docjson.Members(string(object)) {
		if slices.Contains(taken, m.Name) {
			m.Name = "input_" + m.Name
		}
		w.Member(m.Name)
		w.Raw(m.Value)
	}
	return w.Bytes
}
