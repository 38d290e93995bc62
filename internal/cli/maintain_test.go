//go:build unix

package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"gopkg.in/yaml.v3"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

// A timerProcess is a running maintain --every.
type timerProcess struct {
	shell
	cmd *exec.Cmd
	log *bufio.Scanner
}

func (sh shell) startTimer(args ...string) timerProcess {
	sh.Helper()
	cmd := sh.command(args...)
	out, err := cmd.StdoutPipe()
	if err != nil {
		sh.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		sh.Fatal(err)
	}
	watchdog := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
	sh.Cleanup(func() { watchdog.Stop() })
	return timerProcess{sh, cmd, bufio.NewScanner(out)}
}

// await reads the log up to a line that matches a pattern, and returns that line.
func (p timerProcess) await(pattern string) string {
	p.Helper()
	wanted := regexp.MustCompile(pattern)
	for p.log.Scan() {
		line := p.log.Text()
		if strings.Contains(line, password) {
			p.Errorf("the log has the password: %s", line)
		}
		if wanted.MatchString(line) {
			return line
		}
	}
	p.Fatalf("the log ended without %q", pattern)
	return ""
}

func (p timerProcess) terminate() {
	p.Helper()
	if err := p.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		p.Fatal(err)
	}
	p.await("stopped")
	if err := p.cmd.Wait(); err != nil {
		p.Fatalf("got %v, want exit status 0", err)
	}
}

// fetch returns the body of a page that must exist.
func (sh shell) fetch(address, path string) string {
	sh.Helper()
	response, err := http.Get("http://" + address + path)
	if err != nil {
		sh.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		sh.Fatalf("%s: got %s and %v", path, response.Status, err)
	}
	return string(body)
}

func TestTheTimerWaitsForItsServerAndStopsDuringAMove(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	sh := newShell(t, server.Addr)
	sh.write("in.csv", scoreRows(1500))
	sh.expect(exitOK, "", "import", "scores", "in.csv", "--schema", "s.yaml")
	server.Restart() // It saves the data.
	server.Stop()

	url := "redis://default:" + password + "@" + server.Addr + "?max_retries=-1"
	p := sh.startTimer("maintain", "scores", "--every", "50ms", "--rate", "1", "--listen", "127.0.0.1:0", "--url", url)
	_, address, _ := strings.Cut(p.await("msg=listening"), "address=")
	p.await(`level=ERROR msg="pass failed" .*cannot use the Redis at`)
	sh.fetch(address, "/healthz")
	server.Restart()
	p.await(`msg="move under way" collection=scores`)
	if metrics := sh.fetch(address, "/metrics"); !strings.Contains(metrics, `shardgen_collection_moving{collection="scores"} 1`) {
		t.Errorf("no move is under way in:\n%s", metrics)
	}
	p.terminate()
	sh.expect(exitOK, "(moving)", "ls")
	sh.expect(exitOK, "value  231", "get", "scores", "999")
	sh.expect(exitOK, "1,500    3,000", "maintain", "--all")
}

func TestTheTimerStopsWhileAReplyIsOutstanding(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	sh := newShell(t, "redis://"+server.Addr+"?read_timeout=1h")
	sh.write("in.csv", scoreRows(1500))
	sh.expect(exitOK, "", "import", "scores", "in.csv", "--schema", "s.yaml")
	if err := server.Client().Do(t.Context(), "client", "pause", time.Hour.Milliseconds(), "write").Err(); err != nil {
		t.Fatal(err)
	}
	p := sh.startTimer("maintain", "--all", "--every", "1h")
	if first := p.await(""); !strings.Contains(first, "msg=started") {
		t.Errorf("without --listen, the log starts with %s", first)
	}
	for redistest.Info(t, server.Addr, "Clients", "blocked_clients") == "0" {
		time.Sleep(10 * time.Millisecond)
	}
	p.terminate()
}

func TestTheLogHidesPasswords(t *testing.T) {
	var out strings.Builder
	cmd := new(cobra.Command)
	cmd.SetOut(&out)
	report{cmd: cmd}.logger().Error("failed", slog.Any("error", errors.New("at redis://:"+password+"@host\nagain")))
	if strings.Contains(out.String(), password) || strings.Count(out.String(), "\n") != 1 {
		t.Errorf("got %s", &out)
	}
}

// A container is the part of the manual's Deployment that the command has to agree with.
type container struct {
	Args  []string
	Env   []struct{ Name string }
	Ports []struct {
		Number int `yaml:"containerPort"`
	}
	Liveness  probe `yaml:"livenessProbe"`
	Readiness probe `yaml:"readinessProbe"`
}

type probe struct {
	Get struct{ Path string } `yaml:"httpGet"`
}

func manualsContainer(t *testing.T) container {
	page, err := os.ReadFile("../../docs/operations.md")
	if err != nil {
		t.Fatal(err)
	}
	var deployment struct {
		Spec struct {
			Template struct {
				Spec struct{ Containers []container }
			}
		}
	}
	err = yaml.Unmarshal(regexp.MustCompile("apiVersion: apps/v1[^`]*").Find(page), &deployment)
	containers := deployment.Spec.Template.Spec.Containers
	if err != nil || len(containers) != 1 {
		t.Fatalf("got %+v and %v, want one container", containers, err)
	}
	return containers[0]
}

func TestTheManualsDeploymentRuns(t *testing.T) {
	t.Parallel()
	c := manualsContainer(t)
	port := slices.Index(c.Args, fmt.Sprint(":", c.Ports[0].Number))
	if port < 0 {
		t.Fatalf("%q does not listen on the container's port", c.Args)
	}
	c.Args[port] = "127.0.0.1:0"
	sh := newShell(t, "")
	sh.env = append(sh.env, c.Env[0].Name+"=redis://"+redistest.Start(t).Addr)

	p := sh.startTimer(c.Args...)
	var listening struct{ Address string }
	if err := json.Unmarshal([]byte(p.await("listening")), &listening); err != nil {
		t.Fatal(err)
	}
	p.await(`"msg":"pass finished"`)
	sh.fetch(listening.Address, c.Liveness.Get.Path)
	sh.fetch(listening.Address, c.Readiness.Get.Path)
	p.terminate()
}
