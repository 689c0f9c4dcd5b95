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

type pgmpyRequest struct {
	Path   string  `json:"path"`
	Method string  `json:"method"`
	Limit  float64 `json:"limit"`
	Sample float64 `json:"sample"`
}

type pgmpyAnswer struct {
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
	return errors.Join(in.Close(), cmd.Wait())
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
	theirs, err := peer.best(x)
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
	about := ""
	if theirs.Projected {
		about = "≈ "
	}
	row(x.name, seconds(took), about+seconds(theirs.Seconds),
		fmt.Sprintf("%s%.0f×", about, theirs.Seconds/took), fmt.Sprintf("%.0e", difference))
	if difference > 1e-6 {
		return fmt.Errorf("pgmpy's marginals differ by %g", difference)
	}
	return nil
}

// best returns pgmpy's answer by elimination, projected from a sample of the
// variables. Under -full it is the whole answer of the faster of two methods.
func (p pgmpy) best(x instance) (pgmpyAnswer, error) {
	if !*full {
		return p.ask(pgmpyRequest{Path: x.path, Method: "elimination", Limit: 6, Sample: 4})
	}
	const minute = 60
	first, err := p.ask(pgmpyRequest{Path: x.path, Method: "elimination", Limit: minute, Sample: minute})
	if err != nil {
		return first, err
	}
	second, err := p.ask(pgmpyRequest{Path: x.path, Method: "junction tree", Limit: cmp.Or(first.Seconds, minute), Sample: minute})
	if second.Error != "" {
		return first, err
	}
	return second, err
}

func (p pgmpy) ask(request pgmpyRequest) (answer pgmpyAnswer, err error) {
	if err := p.requests.Encode(request); err != nil {
		return answer, err
	}
	if err := p.replies.Decode(&answer); err != nil {
		return answer, fmt.Errorf("no reply from pgmpy: %w", err)
	}
	return answer, nil
}
