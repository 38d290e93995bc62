//go:build unix

package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

func TestCtrlCEndsFollowingWithTheLastChanges(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	sh, rdb, ctx := newShell(t, server.Addr), server.Client(), t.Context()
	rdb.MSet(ctx, "score:1", 1, "score:2", 2, "score:3", 3)
	cmd := sh.command("adopt", "scores", "--from", "score:*", "--schema", "s.yaml", "--follow")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stdout := bufio.NewReader(pipe)
	if line, _ := stdout.ReadString('\n'); !strings.Contains(line, " caught up: lag ") || !strings.Contains(line, "written 3,") {
		t.Fatalf("the first line is %q", line)
	}

	rdb.MSet(ctx, "score:3", 999, "score:4", 4)
	rdb.Del(ctx, "score:2")
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	report, _ := io.ReadAll(stdout)
	if err := cmd.Wait(); err != nil || !strings.Contains(string(report), "left out  1,") || !strings.HasPrefix(stderr.String(), "score:3: ") {
		t.Fatalf("%v\n%s%s", err, report, &stderr)
	}
	if rows := sh.expect(exitOK, "1,1\n", "export", "scores"); !strings.Contains(rows, "4,4\n") || strings.Count(rows, "\n") != 3 {
		t.Errorf("got the rows\n%s", rows)
	}
}

func TestACauseIsPrintedOnlyAFewTimes(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	sh, pairs := newShell(t, server.Addr), []string{"score:1", "x"}
	for i := range 1000 {
		pairs = append(pairs, fmt.Sprint("score:", i+2), fmt.Sprint(256+i), fmt.Sprintf("score:%d:phantom", i), "1")
	}
	server.Client().MSet(t.Context(), pairs)
	out := sh.expect(exitFinding, `"x" is not a number`, "adopt", "scores", "--from", "score:*", "--schema", "s.yaml")
	if strings.Count(out, "\n995 more like score:") != 2 || strings.Count(out, "\n") > 25 || !strings.Contains(out, "left out       2,001,") {
		t.Errorf("got\n%.3000s", out)
	}
}
