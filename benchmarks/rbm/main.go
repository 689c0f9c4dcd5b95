// Rbm times package rbm beside scikit-learn's BernoulliRBM on binarised
// Fashion-MNIST, on one thread and on two, and prints a Markdown table.
//
// Both train by persistent CD-1 in float32, from data already in memory. The
// pseudo-likelihood of each model on the test images shows that both learnt.
package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/chaintag/chaintag/rbm"
)

const hidden, batch, rate = 256, 64, 0.05

var (
	python  = flag.String("python", "python3", "a Python that has scikit-learn")
	fashion = flag.String("fashion", "/usr/share/datasets/fashion-mnist", "the folder that holds Fashion-MNIST")
	epochs  = flag.Int("epochs", 2, "passes over the data")
	repeats = flag.Int("repeats", 3, "runs of each trainer, of which the fastest counts")

	//go:embed fit.py
	fitScript string
)

// A run is a trained model and the time that it took.
type run struct {
	name    string
	seconds float64
	model   *rbm.Model
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	trainPath := filepath.Join(*fashion, "train-images-idx3-ubyte.gz")
	train, test := must(readImages(trainPath)), must(readImages(filepath.Join(*fashion, "t10k-images-idx3-ubyte.gz")))
	fmt.Printf("| %d×%d, batch %d | Threads | Samples/s | Ratio | Test pseudo-likelihood |\n|---|--:|--:|--:|--:|\n", train.Columns, hidden, batch)
	peer := math.Inf(1) // its best time so far, as a second thread may slow it
	for _, threads := range []int{1, 2} {
		best := fastest(
			func() (run, error) { return scikitLearn(trainPath, train.Columns, threads) },
			func() (run, error) { return ours("chaintag, uncentred as scikit-learn is", train, true, threads) },
			func() (run, error) { return ours("chaintag, centred (the default)", train, false, threads) },
		)
		peer = min(peer, best[0].seconds)
		for _, r := range best {
			fit := must(r.model.PseudoLikelihood(context.Background(), test, rbm.ScoreOptions{}))
			fmt.Printf("| %s | %d | %.0f | %.2f× | %.0f |\n", r.name, threads, math.Round(float64(train.Len()**epochs)/r.seconds/100)*100, peer/r.seconds, fit)
		}
	}
}

// fastest runs the trainers in turn, and returns the best run of each.
func fastest(trainers ...func() (run, error)) []run {
	best := make([]run, len(trainers))
	for repeat := range max(1, *repeats) {
		for i, trainer := range trainers {
			r := must(trainer())
			if repeat == 0 || r.seconds < best[i].seconds {
				best[i] = r
			}
		}
	}
	return best
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func readImages(path string) (*rbm.Matrix, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	images, err := rbm.ReadMatrix(f, path, rbm.ReadOptions{})
	if err != nil {
		return nil, err
	}
	images.Quantise(rbm.Spec{Image: images.Image})
	return images, nil
}

func ours(name string, data rbm.Data, uncentred bool, threads int) (run, error) {
	start := time.Now()
	model, err := rbm.Train(context.Background(), rbm.Spec{Hidden: hidden}, data, rbm.Options{
		Method: rbm.Persistent, Optimiser: rbm.SGD, Epochs: *epochs, BatchSize: batch, LearningRate: rate, Uncentred: uncentred, Threads: threads,
	})
	return run{name, time.Since(start).Seconds(), model}, err
}

func scikitLearn(path string, visible, threads int) (run, error) {
	cmd := exec.Command(*python, "-c", fitScript, path, fmt.Sprint(hidden), fmt.Sprint(batch), fmt.Sprint(*epochs), fmt.Sprint(rate))
	cmd.Env, cmd.Stderr = os.Environ(), os.Stderr
	for _, library := range []string{"OMP", "OPENBLAS", "MKL"} {
		cmd.Env = append(cmd.Env, fmt.Sprint(library, "_NUM_THREADS=", threads))
	}
	out, err := cmd.Output()
	if err != nil {
		return run{}, fmt.Errorf("%s: %w", *python, err)
	}
	var fitted struct {
		Version string
		Seconds float64
		rbm.Parameters
	}
	if err := json.Unmarshal(out, &fitted); err != nil {
		return run{}, err
	}
	model, err := rbm.New(rbm.Spec{Visible: visible, Hidden: hidden}, fitted.Parameters)
	return run{"scikit-learn " + fitted.Version, fitted.Seconds, model}, err
}
