package main

import (
	"strings"
	"sync"
)

// withFlags rewrites a library's advice for users of the command: where the
// message names an option, it names the flag that sets it.
func withFlags(message string) string { return optionFlags().Replace(message) }

var optionFlags = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		"Environment.Gazetteers", "--gazetteer",
		"Environment.Words", "--words",
		"EvalOptions.Label", "--label",
		"Corpus.Encoding", "--encoding",
		"ReadOptions.Header", "--header",
		"ReadOptions.SkipColumns", "--skip-columns",
		"Spec.Image", "--image",
		"Options.C1", "--c1",
		"Options.Encoding", "--encoding",
		"Options.Format", "--from",
		"Options.LabelNames", "--label-names",
		"Options.Offsets", "--offsets",
		"Options.SentenceColumn", "--sentence-column",
		"Options.WordColumn", "--word-column",
		"TrainOptions.Adapt", "--adapt",
		"TrainOptions.C1", "--c1",
		"Scheme.Convert", "convert --scheme",
		"records.Options.Field", "--field",
		"TrainOptions.Dense", "--dense",
		"TrainOptions.Dev or a number of folds", "--dev or --folds",
		"TrainOptions.Dev", "--dev",
		"TrainOptions.Labels", "--label",
		"TrainOptions.MemoryLimit", "--max-memory",
		"TrainOptions.MinCount", "--min-count",
		"TrainOptions.Name", "--name",
		"TrainOptions.Partial", "--partial",
		"TrainOptions.Pretrained", "--words",
	)
})
