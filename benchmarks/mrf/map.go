package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// toulbar2Limit keeps a default run short.
const toulbar2Limit = 4 * time.Second

// mapTable times both commands whole, and scores both states by LogScore.
func mapTable(instances []instance) error {
	dir, err := os.MkdirTemp("", "mrf")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	header("Most probable state", "Instance", "log₁₀ score", "chaintag", "Peak memory", "toulbar2", "Its score, less ours")
	for _, x := range instances {
		if err := compareMAP(x, dir); err != nil {
			return fmt.Errorf("%s: %w", x.name, err)
		}
	}
	return nil
}

func compareMAP(x instance, dir string) error {
	ours, err := measure(exec.Command(*chaintag, "mrf", "map", "--method", "exact", x.path, "--evidence", x.path+".evid"))
	if err != nil {
		return err
	}
	ourScore, err := score(x, ours.output)
	if err != nil {
		return err
	}
	limit := toulbar2Limit
	if *full {
		limit = time.Minute
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	solution := filepath.Join(dir, x.name+".sol")
	cmd := exec.CommandContext(ctx, *toulbar2, x.path, x.path+".evid", "-w="+solution)
	cmd.Dir = dir
	theirs, err := measure(cmd)
	cells := []string{x.name, fmt.Sprintf("%.6f", ourScore), seconds(ours.seconds), ours.memory}
	if ctx.Err() != nil {
		row(append(cells, "over "+seconds(limit.Seconds()), "")...)
		return nil
	}
	if err != nil {
		return err
	}
	text, err := os.ReadFile(solution)
	if err != nil {
		return err
	}
	theirScore, err := score(x, string(text))
	if err != nil {
		return err
	}
	difference := math.Round((theirScore-ourScore)*1e6)/1e6 + 0 // +0 drops the sign of a zero
	row(append(cells, seconds(theirs.seconds), fmt.Sprintf("%.6f", difference))...)
	if theirScore > ourScore+1e-6 {
		return errors.New("toulbar2 found a better state")
	}
	return nil
}

// score returns the log₁₀ score of the joint state with which a text ends.
func score(x instance, text string) (float64, error) {
	words := strings.Fields(text)
	var states []int
	for _, word := range words[max(len(words)-x.model.Len(), 0):] {
		state, err := strconv.Atoi(word)
		if err != nil {
			return 0, err
		}
		states = append(states, state)
	}
	s, err := x.model.LogScore(states)
	return s / math.Ln10, err
}
