package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A workshop is a temporary folder in which to run the shardgen command, each time in a process of its own.
type workshop struct{ binary, dir string }

// schemaFile is the name of a workshop's schema.
const schemaFile = "schema.yaml"

// inWorkshop calls use with a folder that has a schema, and then removes the folder.
func inWorkshop(ctx context.Context, schema string, use func(workshop) error) error {
	binary, err := exec.CommandContext(ctx, "go", "tool", "-n", "shardgen").Output()
	if err != nil {
		return fmt.Errorf("building shardgen: %w; run the benchmark in its own folder", err)
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, schemaFile), []byte(schema), 0o600); err != nil {
		return err
	}
	return use(workshop{strings.TrimSpace(string(binary)), dir})
}

// A report is what one run of the command printed and took.
type report struct {
	stdout  []byte
	peakKiB int // of resident memory; 0 on a system that does not tell
}

func (w workshop) run(ctx context.Context, args ...string) (r report, err error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, w.binary, args...)
	cmd.Dir = w.dir
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if err := cmd.Start(); err != nil {
		return r, err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	for tick := time.Tick(10 * time.Millisecond); ; {
		select {
		case <-tick:
			r.peakKiB = max(r.peakKiB, peakKiB(cmd.Process.Pid))
		case err := <-done:
			if err != nil {
				return r, fmt.Errorf("shardgen %s: %w: %s", args[0], err, &stderr)
			}
			r.stdout = stdout.Bytes()
			return r, nil
		}
	}
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peakKiB asks Linux about a running process. The figure that wait gives would start from this process's own peak.
func peakKiB(pid int) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // a process that has ended has no status
	match := highWaterMark.FindSubmatch(status)
	if match == nil {
		return 0
	}
	kib, _ := strconv.Atoi(string(match[1])) // digits that the kernel printed from a size
	return kib
}

// writeRows writes a file of JSON Lines in the workshop.
func writeRows[R any](w workshop, name string, rows iter.Seq[R]) error {
	f, err := os.Create(filepath.Join(w.dir, name))
	if err != nil {
		return err
	}
	defer f.Close()
	encoder := json.NewEncoder(f)
	encoder.SetEscapeHTML(false)
	for row := range rows {
		if err := encoder.Encode(row); err != nil {
			return err
		}
	}
	return f.Close()
}
