package main

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/chaintag/chaintag/undirected"
)

// approximateTable compares each approximate method, at its defaults, with the
// exact answer.
func approximateTable(instances []instance) error {
	header("Error of the approximate methods", "Instance",
		"PR bp", "PR mean-field", "MAR bp", "MAR mean-field", "MAR gibbs", "MAP bp", "MAP gibbs", "MAP icm")
	for _, x := range instances {
		pr, mar, err := marginalErrors(x)
		if err != nil {
			return fmt.Errorf("%s: %w", x.name, err)
		}
		gaps, err := mapErrors(x)
		if err != nil {
			return fmt.Errorf("%s: %w", x.name, err)
		}
		row(x.name, pr[0], pr[1], mar[0], mar[1], mar[2], gaps[0], gaps[1], gaps[2])
	}
	return nil
}

// marginalErrors returns the errors in log₁₀ Z, and the mean total variation
// distances from the marginals of the unobserved variables.
func marginalErrors(x instance) (pr, mar []string, err error) {
	exact, err := x.model.Marginals(context.Background(), x.evidence, undirected.Options{})
	if err != nil {
		return nil, nil, err
	}
	for _, method := range []undirected.Method{undirected.BeliefPropagation, undirected.MeanField, undirected.Gibbs} {
		got, err := x.model.Marginals(context.Background(), x.evidence, undirected.Options{Method: method})
		if err != nil {
			return nil, nil, err
		}
		distance := 0.0
		for v, p := range got.P {
			distance += floats.Distance(p, exact.P[v], 1) / 2
		}
		pr = append(pr, fmt.Sprintf("%+.2f", (got.LogZ-exact.LogZ)/math.Ln10)+convergenceMark(got.Status))
		mar = append(mar, fmt.Sprintf("%.3f", distance/float64(x.model.Len()-len(x.evidence)))+convergenceMark(got.Status))
	}
	return pr, mar, nil
}

// mapErrors returns how far each method's log₁₀ score falls short.
func mapErrors(x instance) ([]string, error) {
	exact, err := x.model.MostProbable(context.Background(), x.evidence, undirected.Options{})
	if err != nil {
		return nil, err
	}
	var gaps []string
	for _, method := range []undirected.Method{undirected.BeliefPropagation, undirected.Gibbs, undirected.ICM} {
		got, err := x.model.MostProbable(context.Background(), x.evidence, undirected.Options{Method: method})
		if err != nil {
			return nil, err
		}
		gap := fmt.Sprintf("%.2f", math.Abs(exact.LogScore-got.LogScore)/math.Ln10)
		if method != undirected.Gibbs { // annealing has no test of convergence
			gap += convergenceMark(got.Status)
		}
		gaps = append(gaps, gap)
	}
	return gaps, nil
}

func convergenceMark(s undirected.Status) string {
	if s.Converged {
		return ""
	}
	return "†"
}
