package redistest

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

const (
	defaultBinary = "redis-server"
	loopback      = "127.0.0.1"

	// waitLimit bounds every wait. It is long because tests share a busy machine.
	waitLimit = time.Minute
)

// requireRedis skips the test, or fails it, unless redis-server is installed.
func requireRedis(t testing.TB) {
	t.Helper()
	if _, err := exec.LookPath(defaultBinary); err == nil {
		return
	}
	if os.Getenv("SHARDGEN_REQUIRE_REDIS") == "1" {
		t.Fatal("redis-server is not on PATH, and SHARDGEN_REQUIRE_REDIS=1 forbids skipping")
	}
	t.Skip("redis-server is not on PATH: install it to run this test")
}

// A process is one run of a server.
type process struct {
	cmd    *exec.Cmd
	exited chan struct{}
}

var errPortTaken = errors.New("the port is taken")

// spawn returns once the server has logged that it accepts connections. Unlike
// a PING, that cannot come from another test's server which won the port.
func spawn(binary string, args []string) (*process, error) {
	p := &process{cmd: exec.Command(binary, args...), exited: make(chan struct{})}
	ready := make(chan error, 1)
	go p.run(ready)
	if err := <-ready; err != nil {
		return nil, fmt.Errorf("starting %s: %w", binary, err)
	}
	return p, nil
}

func (p *process) run(ready chan<- error) {
	defer close(p.exited)
	// The kernel ties the child's life to the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	dieWithParent(p.cmd)

	log, err := p.start()
	if err != nil {
		ready <- err
		return
	}
	timeout := time.AfterFunc(waitLimit, p.kill)
	err = awaitReady(log)
	timeout.Stop()
	ready <- err
	_, _ = io.Copy(io.Discard, log)
	_ = p.cmd.Wait() // reports only that it was killed
}

// start returns both of the server's streams as one.
func (p *process) start() (log io.Reader, err error) {
	log, err = p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.cmd.Stderr = p.cmd.Stdout
	return log, p.cmd.Start()
}

func awaitReady(log io.Reader) error {
	var seen strings.Builder
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if line := lines.Text(); strings.Contains(line, "Ready to accept connections") || strings.Contains(line, "Sentinel ID is") {
			return nil
		}
		seen.WriteString(lines.Text() + "\n")
	}
	if strings.Contains(seen.String(), "Address already in use") {
		return errPortTaken
	}
	return fmt.Errorf("it ended before it was ready:\n%s", seen.String())
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // fails only if it has ended
}

func (p *process) stop() {
	p.kill()
	<-p.exited
}

func listen() (net.Listener, error) {
	return net.Listen("tcp", net.JoinHostPort(loopback, "0"))
}

// freePorts returns two different ports that were free a moment ago.
func freePorts() (ports [2]string, err error) {
	for i := range ports {
		l, err := listen()
		if err != nil {
			return ports, err
		}
		defer l.Close()
		ports[i] = strconv.Itoa(l.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}
