package install

import (
	"io"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

// followTutorial goes on from the tutorial's first step, in a module that has the tool.
func followTutorial(app shell) {
	t := app.t
	page := readme(read(t, gotest.Root(t), "docs", "tutorial.md"))
	schema := page.block(t, "collections:")
	app.write("users/users.yaml", schema)
	const generate = "go tool shardgen generate users/users.yaml"
	libraries := compiledLibraries(t)
	page.follow(app.compiling(libraries), generate)
	page.follow(app, "go mod tidy")
	app.write("main.go", page.block(t, "package main"))

	app = app.compiling(libraries)
	app.run("go", "build", "-o", "service")
	binary := filepath.Join(app.dir, "service")
	checkLinked(t, binary)
	server := redistest.StartAddr(t)
	checkTranscript(t, startService(t, binary, server), page.block(t, "$ curl"))

	app.env = append(app.env, "REDIS_URL=redis://"+server)
	for _, line := range []string{"get profiles 7", "ls", "dump profiles profiles.dump"} {
		page.follow(app, "go tool shardgen "+line)
	}
	app.write("users/users.yaml", strings.Replace(schema, "      plan: Plan\n", "      plan: Plan\n      city: {type: string, max: 100}\n", 1))
	page.follow(app, generate)
	app.run("go", "build", "-o", "service") // The pin is the same.
}

// startService returns the address of the tutorial's program, once that listens.
func startService(t *testing.T, binary, server string) string {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	address := free.Addr().String()
	must(t, free.Close())
	service := exec.CommandContext(t.Context(), binary, "-redis", server, "-listen", address)
	must(t, service.Start())
	t.Cleanup(func() { _ = service.Wait() }) // The context has killed it.
	for range 500 {
		if conn, err := net.Dial("tcp", address); err == nil {
			must(t, conn.Close())
			return address
		}
		time.Sleep(20 * time.Millisecond)
	}
	t.Fatal("the service does not listen")
	return ""
}

var curlCall = regexp.MustCompile(`(?m)^\$ curl (?:-X (\w+) )?localhost:8080(\S+)(?: -d '(.*)')?\n(.*\n)`)

// checkTranscript makes each request that curl makes in a transcript, and compares the answer.
func checkTranscript(t *testing.T, address, transcript string) {
	calls := curlCall.FindAllStringSubmatch(transcript, -1)
	if len(calls) != strings.Count(transcript, "$ ") {
		t.Fatalf("only %d calls of the transcript are understood", len(calls))
	}
	for _, call := range calls {
		method, path, body, want := call[1], call[2], call[3], call[4]
		request, err := http.NewRequestWithContext(t.Context(), method, "http://"+address+path, strings.NewReader(body))
		must(t, err)
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		got, err := io.ReadAll(response.Body)
		must(t, err)
		must(t, response.Body.Close())
		if string(got) != want {
			t.Errorf("%s %s gave %q, and the tutorial shows %q", method, path, got, want)
		}
	}
}
