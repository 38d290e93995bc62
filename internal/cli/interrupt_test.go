//go:build unix

package cli

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

func scoreRows(n int) string {
	var rows strings.Builder
	rows.WriteString("id,value\n")
	for i := range n {
		fmt.Fprintf(&rows, "%d,%d\n", i, i%256)
	}
	return rows.String()
}

// interrupt starts cmd, presses Ctrl-C once ls shows some text, and returns what cmd printed.
func (sh shell) interrupt(cmd *exec.Cmd, listed string) string {
	sh.Helper()
	var out strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &out
	if err := cmd.Start(); err != nil {
		sh.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); !strings.Contains(sh.expect(exitOK, "", "ls"), listed); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			sh.Fatalf("ls never showed %q", listed)
		}
	}
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		sh.Fatal(err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitFailure {
		sh.Fatalf("got %v, want exit status 2:\n%s", err, &out)
	}
	return out.String()
}

func TestCtrlCStopsAMoveThatThenResumes(t *testing.T) {
	t.Parallel()
	sh := newShell(t, redistest.Start(t).Addr)
	sh.write("in.csv", scoreRows(1000))
	sh.expect(exitOK, "", "import", "scores", "in.csv", "--schema", "s.yaml")

	out := sh.interrupt(sh.command("reshard", "scores", "--capacity", "9000", "--rate", "10"), "(moving)")
	if want := "shardgen: interrupted; the data is usable; run the same command again to resume\n"; out != want {
		t.Errorf("got %q, want %q", out, want)
	}
	sh.expect(exitOK, "value  231", "get", "scores", "999")
	sh.expect(exitFinding, "unfinished-move", "doctor")
	if out := sh.expect(exitOK, "1,000    9,000", "reshard", "scores", "--capacity", "9000"); strings.Contains(out, "moving") {
		t.Errorf("the move is not finished:\n%s", out)
	}
}

func TestCtrlCStopsAnImportThatWaitsForItsPipe(t *testing.T) {
	t.Parallel()
	sh, rows := newShell(t, redistest.Start(t).Addr), scoreRows(100_500) // a batch, and part of the next
	sh.write("s.yaml", strings.Replace(scoresSchema, "1000", "200_000", 1))
	cmd := sh.command("import", "scores", "-", "--schema", "s.yaml")
	pipe, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	go func() { _, _ = io.WriteString(pipe, rows) }() // The count below shows what arrived.

	out := sh.interrupt(cmd, "100,000")
	resume := regexp.MustCompile(`interrupted\nWrote 100,000 rows .*\nTo go on, run it again with (--from-line) (\d+)`).FindStringSubmatch(out)
	if resume == nil {
		t.Fatalf("it does not say how to resume:\n%s", out)
	}
	sh.write("in.csv", rows)
	sh.expect(exitOK, "Wrote 500 rows", "import", "scores", "in.csv", resume[1], resume[2])
	sh.expect(exitOK, "100,500", "ls")
}
