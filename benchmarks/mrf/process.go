package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"time"
)

// A run is a finished command.
type run struct {
	output  string
	seconds float64
	memory  string
}

// measure runs cmd. Its peak memory is read from /proc while it runs, because
// the figure that Linux gives at exit starts at the size of this process.
func measure(cmd *exec.Cmd) (run, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return run{}, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	memory := ""
	for {
		select {
		case err := <-done:
			if err != nil {
				err = fmt.Errorf("%s: %w: %s", cmd, err, stderr.Bytes())
			}
			return run{stdout.String(), time.Since(start).Seconds(), memory}, err
		case <-time.After(2 * time.Millisecond):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			if peak := peakLine.FindSubmatch(status); peak != nil {
				kib, _ := strconv.Atoi(string(peak[1]))
				memory = fmt.Sprintf("%d MB", kib*1024/1e6)
			}
		}
	}
}

var peakLine = regexp.MustCompile(`VmHWM:\s*(\d+)`)
