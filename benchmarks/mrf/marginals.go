package main

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"

	"gonum.org/v1/gonum/floats"

	"github.com/chaintag/chaintag/undirected"
)

//go:embed pgmpy_marginals.py
var pgmpyScript string

// The CPU seconds that pgmpy gets for an instance.
const (
	sampleSeconds = 4  // by default, to answer a sample of the variables
	limitSeconds  = 6  // by default, to finish the variable that it has begun
	fullSeconds   = 60 // under -full, for each method to answer all of them
)

type pgmpyRequest struct {
	Path   string  `json:"path"`
	Method string  `json:"method"`
	Limit  float64 `json:"limit"`  // CPU seconds after which pgmpy is stopped
	Sample float64 `json:"sample"` // CPU seconds after which the remaining time is projected
}

type pgmpyReply struct {
	Seconds   float64
	Projected bool
	Marginals map[int][]float64
	Error     string
}

// A pgmpy is a running copy of the script.
type pgmpy struct {
	requests *json.Encoder
	replies  *json.Decoder
}

func marginalsTable(instances []instance) error {
	cmd := exec.Command(*python, "-c", pgmpyScript)
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	defer in.Close() // which ends the script
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	peer := pgmpy{json.NewEncoder(in), json.NewDecoder(out)}
	header("All marginals", "Instance", "chaintag", "pgmpy", "Ratio", "Largest difference")
	for _, x := range instances {
		if err := compareMarginals(x, peer); err != nil {
			return fmt.Errorf("%s: %w", x.name, err)
		}
	}
	fmt.Println("\n" + marginalsLegend())
	return errors.Join(in.Close(), cmd.Wait())
}

// marginalsLegend says which of pgmpy's times are measured.
func marginalsLegend() string {
	if *full {
		return fmt.Sprintf("pgmpy's time is measured, and is that of the faster of its two methods. "+
			"No answer: both failed or took over %d s.", fullSeconds)
	}
	return fmt.Sprintf("Projected: pgmpy was stopped after %d s, and its time was scaled up to all the variables; "+
		"-full measures it. No answer: it failed or was still on a variable at %d s.", sampleSeconds, limitSeconds)
}

func compareMarginals(x instance, peer pgmpy) error {
	var ours undirected.Marginals
	took, err := median(func() (err error) {
		ours, err = x.model.Marginals(context.Background(), x.evidence, undirected.Options{})
		return err
	})
	if err != nil {
		return err
	}
	theirs, err := peer.marginals(x)
	if err != nil {
		return err
	}
	if theirs.Error != "" {
		fmt.Fprintf(os.Stderr, "%s: pgmpy: %s\n", x.name, theirs.Error)
		row(x.name, seconds(took), "no answer", "", "")
		return nil
	}
	difference := 0.0
	for v, p := range theirs.Marginals {
		difference = max(difference, floats.Distance(p, ours.P[v], math.Inf(1)))
	}
	note := ""
	if theirs.Projected {
		note = " (projected)"
	}
	row(x.name, seconds(took), seconds(theirs.Seconds)+note,
		fmt.Sprintf("%.0f×%s", theirs.Seconds/took, note), fmt.Sprintf("%.0e", difference))
	if difference > 1e-6 {
		return fmt.Errorf("pgmpy's marginals differ by %g", difference)
	}
	return nil
}

// marginals runs variable elimination on a sample of the variables. Under -full
// it runs that and the junction tree on all of them, and returns the faster.
func (p pgmpy) marginals(x instance) (pgmpyReply, error) {
	if !*full {
		return p.send(pgmpyRequest{Path: x.path, Method: "elimination", Limit: limitSeconds, Sample: sampleSeconds})
	}
	elimination, err := p.send(pgmpyRequest{Path: x.path, Method: "elimination", Limit: fullSeconds, Sample: fullSeconds})
	if err != nil {
		return elimination, err
	}
	// The junction tree is stopped once it has taken as long as elimination.
	junctionTree, err := p.send(pgmpyRequest{Path: x.path, Method: "junction tree", Limit: cmp.Or(elimination.Seconds, fullSeconds), Sample: fullSeconds})
	if junctionTree.Error != "" {
		return elimination, err
	}
	return junctionTree, err
}

func (p pgmpy) send(request pgmpyRequest) (reply pgmpyReply, err error) {
	if err := p.requests.Encode(request); err != nil {
		return reply, err
	}
	if err := p.replies.Decode(&reply); err != nil {
		return reply, fmt.Errorf("no reply from pgmpy: %w", err)
	}
	return reply, nil
}
