package compat

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

// A place is a collection of testdata/shop, or one of its partitions.
type place struct{ Prefix, Partition string }

// A request and a reply are those of testdata/program/serve.go.
type request struct {
	place
	Method string
	IDs    []int
	Seed   int
}

type reply struct {
	Seeds   map[int]int
	Len     int64
	Error   string
	Unknown bool
}

func (r reply) saysToUpgrade() bool { return strings.Contains(r.Error, "upgrade") && !r.Unknown }

// A process is a build that has opened the shop, and keeps running until the test ends.
type process struct {
	t    *testing.T
	name string
	in   *json.Decoder
	out  *json.Encoder
}

func (b build) start(t *testing.T, server *redistest.Server) *process {
	cmd := exec.CommandContext(t.Context(), b.binary, server.Addr, "serve")
	cmd.Stderr = os.Stderr
	p := &process{t: t, name: b.name, in: json.NewDecoder(got(cmd.StdoutPipe()).in(t)), out: json.NewEncoder(got(cmd.StdinPipe()).in(t))}
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	same(t, p.call(request{Method: "Open"}).Error, "")
	return p
}

func (p *process) call(req request) (r reply) {
	p.t.Helper()
	must(p.t, p.out.Encode(req))
	must(p.t, p.in.Decode(&r))
	return r
}
