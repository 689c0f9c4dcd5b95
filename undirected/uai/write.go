package uai

import (
	"bufio"
	"fmt"
	"io"
	"math"

	"github.com/chaintag/chaintag/undirected"
)

// WritePR writes the word PR and then log Z, to base 10.
func WritePR(w io.Writer, answers ...undirected.Partition) error {
	return write(w, "PR", answers, func(w io.Writer, a undirected.Partition) {
		fmt.Fprintf(w, "%.6f", math.Round(a.LogZ/math.Ln10*1e6)/1e6+0) // +0 drops the sign of a zero
	})
}

// WriteMAR writes the word MAR, the number of variables and, for each, its
// number of states and their probabilities.
func WriteMAR(w io.Writer, answers ...undirected.Marginals) error {
	return write(w, "MAR", answers, func(w io.Writer, a undirected.Marginals) {
		fmt.Fprint(w, len(a.P))
		for _, marginal := range a.P {
			fmt.Fprint(w, " ", len(marginal))
			for _, p := range marginal {
				fmt.Fprintf(w, " %.8g", p)
			}
		}
	})
}

// WriteMAP writes the word MAP, the number of variables and the state of each.
func WriteMAP(w io.Writer, answers ...undirected.Assignment) error {
	return write(w, "MAP", answers, func(w io.Writer, a undirected.Assignment) {
		fmt.Fprint(w, len(a.States))
		for _, state := range a.States {
			fmt.Fprint(w, " ", state)
		}
	})
}

// write puts each answer on a line. Unless there is just one, their number
// comes first.
func write[A any](w io.Writer, task string, answers []A, line func(io.Writer, A)) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, task)
	if len(answers) != 1 {
		fmt.Fprintln(out, len(answers))
	}
	for _, a := range answers {
		line(out, a)
		fmt.Fprintln(out)
	}
	return out.Flush()
}
