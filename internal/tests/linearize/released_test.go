package linearize

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
	"github.com/shardgen/shardgen/internal/testkit/released"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/shard"
)

// sharedFiles are compiled into the released program too. They may use only each other, and the release's API.
var sharedFiles = []string{"effects_test.go", "hook_test.go", "kinds_test.go", "layouts_test.go", "released_serve_test.go", "verbs_test.go"}

// built is the released program, which the first test that needs it builds for all.
var built struct {
	sync.Mutex
	folder string // which TestMain removes
	binary string
}

// releasedProgram returns the path of [Serve], built on the release's runtime. It skips the test in a quick run.
func releasedProgram(t *testing.T) string {
	if !thorough() {
		slow.Test(t)
	}
	built.Lock()
	defer built.Unlock()
	if built.binary == "" {
		built.binary = buildRelease(t)
	}
	return built.binary
}

func buildRelease(t *testing.T) string {
	const pkg = "internal/tests/linearize"
	source := released.Source(t, released.First)
	files := map[string]string{filepath.Join(source, pkg, "main", "main.go"): "testdata/released/main.go"}
	for _, name := range sharedFiles {
		files[filepath.Join(source, pkg, strings.Replace(name, "_test", "", 1))] = name
	}
	w := gotest.Workspace{Dir: source, Flags: []string{gotest.WithoutInlining(released.Packages), gotest.OverlayFlag(t, files)}}
	binary := filepath.Join(built.folder, "released.exe")
	if err := w.Build(t.Context(), binary, "./"+pkg+"/main"); err != nil {
		t.Fatal(err)
	}
	return binary
}

// process is the test's end of a released process. One goroutine uses it at a time.
type process struct {
	in   *gob.Decoder
	out  *gob.Encoder
	hook hook
}

// startProcess starts a released process, which is killed when the test ends.
func (r *rig) startProcess(h hook) *process {
	cmd := exec.CommandContext(r.t.Context(), r.release)
	cmd.Stderr = os.Stderr
	stdin, err := cmd.StdinPipe()
	r.must(err)
	stdout, err := cmd.StdoutPipe()
	r.must(err)
	r.must(cmd.Start())
	r.t.Cleanup(func() { _ = cmd.Wait() })
	p := &process{in: gob.NewDecoder(stdout), out: gob.NewEncoder(stdin), hook: h}
	r.must(p.out.Encode(r.servers()))
	return p
}

func (r *rig) servers() (at servers) {
	switch rdb := r.admin.(type) {
	case *redis.Client:
		at.Addrs = []string{rdb.Options().Addr}
	case *redis.ClusterClient:
		at.Addrs = rdb.Options().Addrs
	}
	if r.proxy == nil {
		return at
	}
	at.Proxies = map[string]string{}
	for _, addr := range at.Addrs {
		conn, err := r.proxy.Dial(r.t.Context(), "tcp", addr)
		r.must(err)
		at.Proxies[addr] = conn.RemoteAddr().String()
		r.must(conn.Close())
	}
	return at
}

// open returns a handle whose verbs, moves and Len run in the process. Today's code describes the verbs.
func (p *process) open(ctx context.Context, admin redis.UniversalClient, program program) (*handle, error) {
	if _, err := p.do(request{Open: &program}); err != nil {
		return nil, err
	}
	h, err := open(ctx, admin, program)
	if err != nil {
		return nil, err
	}
	for _, v := range []*verb{&h.get, &h.fill, &h.drain, &h.all} {
		v.call = p.caller(v.id())
	}
	for i, v := range h.verbs {
		h.verbs[i].call = p.caller(v.id())
	}
	h.move = func(_ context.Context, o order) error {
		_, err := p.do(request{Move: &o, Keys: keys})
		return err
	}
	h.len = func(context.Context) (int64, error) {
		answers, err := p.do(request{Len: true})
		if err != nil {
			return 0, err
		}
		return answers[0], nil
	}
	return h, nil
}

func (p *process) caller(verb string) call {
	return func(_ context.Context, keys []uint64, arg int64) ([]int64, error) {
		return p.do(request{Verb: verb, Keys: keys, Arg: arg})
	}
}

// do sends a request, and puts each of its round trips through the hook.
func (p *process) do(req request) ([]int64, error) {
	replied := map[int]func(){}
	err := p.out.Encode(req)
	for err == nil {
		var r report
		if err = p.in.Decode(&r); err != nil {
			break
		}
		alive := 0
		switch {
		case r.Trip == 0:
			return r.Result.Answers, r.Result.err()
		case r.Sending != nil:
			alive, replied[r.Trip] = p.hook(r.Sending)
		default:
			replied[r.Trip]()
		}
		err = p.out.Encode(alive)
	}
	return nil, fmt.Errorf("the released process has stopped: %w", err)
}

func (r result) err() error {
	switch {
	case r.Failure != "":
		return errors.New("in the release: " + r.Failure)
	case len(r.Unknown) > 0:
		return errors.Join(shard.ErrOutcomeUnknown, &shard.BatchError[uint64]{Unknown: r.Unknown})
	}
	return nil
}
