package corpus

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// isLabelStudioTask reports whether a record is Label Studio's task, or an annotation that
// holds its task, as cloud storage gets them.
func isLabelStudioTask(fields object) bool {
	_, hasData := fields["data"].(object)
	task, _ := fields["task"].(object)
	_, exported := field[[]any](fields, "annotations", "completions", "predictions")
	holdsTask := task["data"] != nil && fields["result"] != nil
	return holdsTask || hasData && exported && fields["text"] == nil
}

// readTask reads a task's best annotation. Drafts and predictions do not count.
func (r *record) readTask(task object) error {
	annotations, _ := field[[]any](task, "annotations", "completions")
	if inner, ok := task["task"].(object); ok && task["result"] != nil {
		annotations, task = []any{task}, inner
	}
	if suggested := ownPredictions(task); suggested != nil {
		annotations = suggested
		r.warnf("these tasks have not been through Label Studio, so their labels are a model's; export them from there once they are corrected")
	}
	finished := finishedAnnotations(annotations)
	if cancellations, _ := integer(task["cancelled_annotations"]); finished == nil && len(annotations)+cancellations > 0 {
		r.leftOut = cancelled
		return nil
	}
	if finished == nil {
		r.leftOut = unannotated
		return nil
	}
	target, err := r.readResults(finished[0])
	if err != nil {
		return err
	}
	if len(finished) > 1 {
		r.warnf("a task has several annotations; of each task the one marked as ground truth is read, or else the first")
	}
	data, _ := task["data"].(object)
	var ok bool
	r.text, ok = taskText(data, target, r.spans)
	if !ok {
		return errors.New(`task has no "text" in its "data"; rename the field that holds it`)
	}
	if len(r.spans) > 0 && strings.HasPrefix(r.text, "/data/upload/") {
		return errors.New(`task holds the address of its text; put the text itself in "data"`)
	}
	return nil
}

// ownPredictions returns the predictions of a task that is still as [WriteLabelStudio]
// wrote it, or nil. A task that Label Studio has exported always lists annotations.
func ownPredictions(task object) []any {
	predictions, _ := task["predictions"].([]any)
	if _, exported := task["annotations"]; exported || len(predictions) != 1 {
		return nil
	}
	if fields, _ := predictions[0].(object); fields["model_version"] != taskAuthor {
		return nil
	}
	return predictions
}

// finishedAnnotations drops those that were skipped, and puts ground truth first.
func finishedAnnotations(annotations []any) []object {
	var truth, others []object
	for _, annotation := range annotations {
		switch fields, _ := annotation.(object); {
		case fields["was_cancelled"] == true || fields["skipped"] == true:
		case fields["ground_truth"] == true:
			truth = append(truth, fields)
		default:
			others = append(others, fields)
		}
	}
	return append(truth, others...)
}

// readResults reads the spans of an annotation, and returns the name of the
// text that they are in.
func (r *record) readResults(annotation object) (target string, err error) {
	results, ok := annotation["result"].([]any)
	if !ok {
		return "", errors.New(`annotation has no "result"; export the project as JSON`)
	}
	var values []any
	for _, result := range results {
		fields, _ := result.(object)
		value, _ := fields["value"].(object)
		kind, _ := fields["type"].(string)
		name, _ := fields["to_name"].(string)
		switch {
		case kind == "labels", kind == "" && value["labels"] != nil:
			if values != nil && name != target {
				return "", fmt.Errorf("task has spans in both %.40q and %.40q; give each text a task of its own", target, name)
			}
			values = append(values, value)
			target = name
		case strings.HasSuffix(kind, "labels"):
			return "", fmt.Errorf("task has %.40q, which are not spans of plain text; label it with the tags Text and Labels", kind)
		case kind == "taxonomy" && value["start"] != nil:
			r.warnf(`results of type "taxonomy" are not read; only those of type "labels" are`)
		}
	}
	r.spanLayers = []string{defaultSpanLayer}
	return target, r.addSpans("result", values, defaultSpanLayer)
}

// taskText finds the text among a task's data, whose fields the project names.
// It prefers a field that the spans match, then one with a likely name, and then
// the only string.
func taskText(data object, target string, spans []textSpan) (string, bool) {
	var texts []string
	for _, key := range slices.Sorted(maps.Keys(data)) {
		if text, ok := data[key].(string); ok && !slices.Contains([]string{"created_at", "updated_at", "annotator"}, key) {
			texts = append(texts, text)
		}
	}
	named, isNamed := field[string](data, slices.Concat([]string{target}, textKeys)...)
	if len(spans) > 0 && spans[0].text != "" {
		quotes := func(text string) bool {
			r := record{tokenizedText: tokenizedText{text: text}, spans: spans}
			_, err := r.spansIn(Runes)
			_, err16 := r.spansIn(UTF16)
			return err == nil || err16 == nil
		}
		if i := slices.IndexFunc(texts, quotes); i >= 0 && (!isNamed || !quotes(named)) {
			return texts[i], true
		}
	}
	if !isNamed && len(texts) == 1 {
		return texts[0], true
	}
	return named, isNamed
}
