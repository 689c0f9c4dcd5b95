package corpus

import (
	"bufio"
	"fmt"
	"io"
	"slices"
)

// This file writes sentences for people to correct in an annotation tool.

// taskAuthor marks the predictions in Label Studio's tasks as written here.
const taskAuthor = "chaintag"

// WriteDoccano writes a JSON record for each sentence, with the spans of its
// default labels, as doccano imports them into a project of sequence labelling.
func WriteDoccano(w io.Writer, sentences []*Sentence) error {
	out := bufio.NewWriter(w)
	for _, s := range sentences {
		text, spans, err := s.taskSpans(UTF16)
		if err != nil {
			return err
		}
		triples := [][3]any{}
		for _, span := range spans {
			triples = append(triples, [3]any{span.Start, span.End, span.Labels[0]})
		}
		writeJSON(out, struct {
			Text   string   `json:"text"`
			Label  [][3]any `json:"label"`
			Unit   Unit     `json:"offset_unit"`
			Source string   `json:"source,omitzero"`
		}{text, triples, UTF16, s.File})
	}
	return out.Flush()
}

// WriteLabelStudio writes an array of Label Studio's tasks, one for each sentence.
// The spans of its default labels are a prediction, for the template "Named
// Entity Recognition".
func WriteLabelStudio(w io.Writer, sentences []*Sentence) error {
	type result struct {
		From  string   `json:"from_name"`
		To    string   `json:"to_name"`
		Type  string   `json:"type"`
		Value taskSpan `json:"value"`
	}
	type prediction struct {
		Author  string   `json:"model_version"`
		Results []result `json:"result"`
	}
	type data struct {
		Text   string `json:"text"`
		Source string `json:"source,omitzero"`
	}
	out := bufio.NewWriter(w)
	out.WriteString("[\n")
	for i, s := range sentences {
		text, spans, err := s.taskSpans(Runes)
		if err != nil {
			return err
		}
		p := prediction{taskAuthor, []result{}}
		for _, span := range spans {
			p.Results = append(p.Results, result{"label", "text", "labels", span})
		}
		if i > 0 {
			out.WriteByte(',')
		}
		writeJSON(out, struct {
			Data        data         `json:"data"`
			Predictions []prediction `json:"predictions"`
		}{data{text, s.File}, []prediction{p}})
	}
	out.WriteString("]\n")
	return out.Flush()
}

type taskSpan struct {
	Start  int       `json:"start"`
	End    int       `json:"end"`
	Text   string    `json:"text"`
	Labels [1]string `json:"labels"`
}

// taskSpans returns the text, and the spans of the default labels in it.
func (s *Sentence) taskSpans(unit Unit) (text string, spans []taskSpan, err error) {
	if err := s.Validate(); err != nil {
		return "", nil, err
	}
	labels, err := s.Column("")
	if err != nil {
		return "", nil, err
	}
	if i := slices.IndexFunc(labels, func(label string) bool { return parseLabel(label).letter == 0 }); i >= 0 {
		return "", nil, fmt.Errorf("%.40q is %w, and annotation tools take only those", labels[i], ErrStrayLabel)
	}
	text, ranges := s.wordRanges()
	for _, span := range AppendSpans(nil, labels) {
		at := byteRange{ranges[span.Start].start, ranges[span.End-1].end}
		start := unit.Count(text[:at.start])
		spans = append(spans, taskSpan{start, start + unit.Count(at.of(text)), at.of(text), [1]string{span.Type}})
	}
	return text, spans, nil
}
