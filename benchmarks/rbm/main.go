// Rbm times package rbm beside scikit-learn's BernoulliRBM on binarised
// Fashion-MNIST, on one thread, and prints a Markdown table.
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
	"runtime"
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
	runtime.GOMAXPROCS(1)
	trainPath := filepath.Join(*fashion, "train-images-idx3-ubyte.gz")
	train, test := must(readImages(trainPath)), must(readImages(filepath.Join(*fashion, "t10k-images-idx3-ubyte.gz")))
	trainers := []func() (run, error){
		func() (run, error) { return scikitLearn(trainPath, train.Columns) },
		func() (run, error) { return ours("chaintag, uncentred as scikit-learn is", train, true) },
		func() (run, error) { return ours("chaintag, centred (the default)", train, false) },
	}
	best := make([]run, len(trainers))
	for repeat := range max(1, *repeats) {
		for i, trainer := range trainers {
			if r := must(trainer()); repeat == 0 || r.seconds < best[i].seconds {
				best[i] = r
			}
		}
	}
	fmt.Printf("| %d×%d, batch %d, one thread | Samples/s | Ratio | Test pseudo-likelihood |\n|---|--:|--:|--:|\n", train.Columns, hidden, batch)
	for _, r := range best {
		fit := must(r.model.PseudoLikelihood(context.Background(), test, rbm.ScoreOptions{}))
		fmt.Printf("| %s | %.0f | %.2f× | %.0f |\n", r.name, math.Round(float64(train.Len()**epochs)/r.seconds/100)*100, best[0].seconds/r.seconds, fit)
	}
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

func ours(name string, data rbm.Data, uncentred bool) (run, error) {
	start := time.Now()
	model, err := rbm.Train(context.Background(), rbm.Spec{Hidden: hidden}, data, rbm.Options{
		Method: rbm.Persistent, Optimiser: rbm.SGD, Epochs: *epochs, BatchSize: batch, LearningRate: rate, Uncentred: uncentred, Threads: 1,
	})
	return run{name, time.Since(start).Seconds(), model}, err
}

func scikitLearn(path string, visible int) (run, error) {
	cmd := exec.Command(*python, "-c", fitScript, path, fmt.Sprint(hidden), fmt.Sprint(batch), fmt.Sprint(*epochs), fmt.Sprint(rate))
	cmd.Env, cmd.Stderr = append(os.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1"), os.Stderr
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
