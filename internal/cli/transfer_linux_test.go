package cli

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

var transferRows = flag.Int("rows", 10_000_000, "the rows of BenchmarkTransfer's large file; its small one has a tenth")

const transferSchema = `package: p
enums:
  Country: {bits: 8, values: [DE, NO, US]}
records:
  Place:
    fields:
      country: Country
      population: uint25
      lat: {type: decimal, min: -90, max: 90, places: 5}
      name: {type: string, max: 40}
collections:
  Places: {kind: map, version: 1, key: uint32, value: Place, capacity: %d}
`

// A cost is what one run of the command took.
type cost struct {
	wall, cpu time.Duration
	peakKiB   int64
}

// BenchmarkTransfer imports and exports two files, each into a map of its size, in processes of their own.
func BenchmarkTransfer(b *testing.B) {
	for b.Loop() {
		small, large := transferCosts(b, *transferRows/10), transferCosts(b, *transferRows)
		for name, c := range large {
			b.ReportMetric(c.wall.Seconds(), name+"-s")
			b.ReportMetric(c.wall.Seconds()/small[name].wall.Seconds(), name+"-ratio")
			b.ReportMetric(c.cpu.Seconds()/small[name].cpu.Seconds(), name+"-cpu-ratio")
			b.ReportMetric(float64(max(c.peakKiB, small[name].peakKiB))/1024, name+"-peak-MiB")
		}
	}
}

func transferCosts(b *testing.B, rows int) map[string]cost {
	dir, server := b.TempDir(), redistest.Start(b)
	defer server.Stop()
	if err := writePlaces(dir, rows); err != nil {
		b.Fatal(err)
	}
	run := func(args ...string) cost {
		cmd := exec.CommandContext(b.Context(), "shardgen", append(args, "--url", "redis://"+server.Addr)...)
		cmd.Dir = dir
		start := time.Now()
		if out, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(out, []byte("Wrote "+rowCount(int64(rows)))) {
			b.Fatalf("%v: %s", err, out)
		}
		state := cmd.ProcessState
		return cost{time.Since(start), state.UserTime() + state.SystemTime(), state.SysUsage().(*syscall.Rusage).Maxrss}
	}
	imported := run("import", "places", "in.csv", "--schema", "p.yaml")
	return map[string]cost{"import": imported, "export": run("export", "places", "out.csv")}
}

func writePlaces(dir string, rows int) error {
	if err := os.WriteFile(filepath.Join(dir, "p.yaml"), fmt.Appendf(nil, transferSchema, rows), 0o600); err != nil {
		return err
	}
	f, err := os.Create(filepath.Join(dir, "in.csv"))
	if err != nil {
		return err
	}
	defer f.Close()
	w := bufio.NewWriter(f)
	fmt.Fprintln(w, "id,name,country,population,lat")
	for i := range rows {
		fmt.Fprintf(w, "%d,Place %08d,%s,%d,%.5f\n", uint32(i)*2654435761, i, []string{"DE", "NO", "US"}[i%3], i%99991, float64(i%179999)/1000-90)
	}
	return w.Flush()
}
