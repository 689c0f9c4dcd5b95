package main

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"

	"github.com/chaintag/chaintag/internal/vec"
)

//go:embed peers.py
var peersScript string

// spaCy imports click, though its package does not ask for it.
var condaPackages = []string{"python-crfsuite>=0.9.11", "seqeval", "conllu>=6", "spacy=3.8", "spacy-model-en_core_web_sm=3.8", "click"}

// A suite holds the programs, the scratch files and the results so far.
type suite struct {
	*report
	folder                  string
	python, chaintag, prose string
	memory                  map[string]any
}

// once does work that several benchmarks need only for the first of them.
func once[T any](s *suite, key string, work func() T) T {
	if _, done := s.memory[key]; !done {
		s.memory[key] = work()
	}
	return s.memory[key].(T)
}

func (s *suite) path(name string) string { return filepath.Join(s.folder, name) }

func (s *suite) file(name string, data []byte) string {
	check(os.WriteFile(s.path(name), data, 0o600))
	return s.path(name)
}

func (s *suite) prepare() {
	s.python = *python
	if s.python == "" {
		s.python = installPeers()
	}
	s.chaintag = *chaintag
	if s.chaintag == "" {
		s.chaintag = s.build("..", "./cmd/chaintag")
	}
	s.prose = s.build(".", "./prose")
	s.setting = fmt.Sprintf("Measured on %s with %d cores (%s/%s, %s kernels), with %s, %s and prose 2.0.0.",
		processor(), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, vec.Level(), runtime.Version(), s.peer("versions").Versions)
	if *slice < 1 {
		s.setting += fmt.Sprintf(" **This is a trial on %g%% of the data.**", 100**slice)
	}
	log.Print(s.setting)
}

func installPeers() string {
	folder := must(filepath.Abs(".peers"))
	python, receipt, wanted := filepath.Join(folder, "bin", "python"), filepath.Join(folder, "installed"), fmt.Sprintln(condaPackages)
	if installed, _ := os.ReadFile(receipt); string(installed) == wanted {
		return python
	}
	if _, err := exec.LookPath("micromamba"); err != nil {
		fail("micromamba is needed to install the peers; or name with -python an interpreter that has %s", condaPackages)
	}
	log.Print("installing the peers in ", folder)
	command{args: append([]string{"micromamba", "create", "-q", "-y", "-p", folder, "--override-channels", "-c", "conda-forge"}, condaPackages...)}.run()
	check(os.WriteFile(receipt, []byte(wanted), 0o600))
	return python
}

func (s *suite) build(module, pkg string) string {
	program := s.path(filepath.Base(pkg))
	command{args: []string{"go", "build", "-C", module, "-o", program, pkg}, env: []string{"CGO_ENABLED=0"}}.run()
	return program
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	if name := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); name != nil {
		return string(name[1])
	}
	return "an unnamed processor"
}

// ours returns a call of chaintag. The empty level means the best kernels.
func (s *suite) ours(threads int, level string, args ...string) command {
	return command{
		args: append([]string{s.chaintag, "--threads", fmt.Sprint(threads)}, args...),
		env:  []string{"CHAINTAG_KERNELS=" + cmp.Or(level, vec.Level())},
	}
}

func (s *suite) pythonCommand(task string, args ...string) command {
	return command{
		args: append([]string{s.python, "-c", peersScript, task}, args...),
		env:  []string{"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1", "PYTHONUTF8=1"},
	}
}

// peer runs a task of peers.py, which times the peer's own call.
func (s *suite) peer(task string, args ...string) result {
	return s.pythonCommand(task, args...).run().asReported()
}

// decode reads the JSON that a run printed.
func decode[T any](r result) (value T) {
	check(json.Unmarshal(r.output, &value))
	return value
}
