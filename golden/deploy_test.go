package golden

import (
	"bufio"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
)

// serviceProgram opens the store once, and answers each line of its input with one line. It speaks
// JSON, so that one source serves every version of the record.
const serviceProgram = `package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/redis/go-redis/v9"
	"github.com/shardgen/shardgen/runtime/shard"

	"example.com/app/people"
)

func main() {
	ctx := context.Background()
	r, openErr := people.OpenPeople(ctx, redis.NewClient(&redis.Options{Addr: os.Args[1]}), people.PeopleV1)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var p people.Person
		err := openErr
		if err == nil {
			p, err = serve(ctx, r, lines.Text())
		}
		switch {
		case errors.Is(err, shard.ErrLayoutMismatch):
			fmt.Println("ErrLayoutMismatch")
		case errors.Is(err, shard.ErrMigrationPending):
			fmt.Println("ErrMigrationPending")
		case err != nil:
			fmt.Printf("error %q\n", err)
		default:
			fmt.Printf("%+v\n", p)
		}
	}
}

func serve(ctx context.Context, r *people.People, line string) (p people.Person, err error) {
	var verb, value string
	var key uint32
	fmt.Sscan(line, &verb, &key, &value)
	change := func(p *people.Person) error { return json.Unmarshal([]byte(value), p) }
	switch verb {
	case "get":
		return r.Get(ctx, key)
	case "update":
		return r.Update(ctx, key, change)
	case "set":
		if err = change(&p); err == nil {
			err = r.Set(ctx, key, p)
		}
		return p, err
	case "all":
		for entry, err := range r.All(ctx) {
			return entry.Value, err
		}
	case "migrate":
		return p, r.Migrate(ctx)
	}
	return p, errors.New("no answer to " + line)
}
`

// loginsInTens is a conversion, with no reverse, to a narrower field.
const loginsInTens = `package people

import "fmt"

func (PeopleConverter) V1ToV2(old PeopleV1Value) (Person, error) {
	if old.Logins > 2550 {
		return Person{}, fmt.Errorf("%d logins are too many", old.Logins)
	}
	return Person{Country: old.Country, Logins: uint8(old.Logins / 10)}, nil
}
`

const headcount = 200

// A service is a running program that answers each line with one line.
type service struct {
	t   *testing.T
	ask func(line string) string
}

// newService returns an app at v1, and its running program, which has stored people under the keys
// below headcount.
func newService(t *testing.T, addr string) (app, service) {
	t.Helper()
	a := newApp(t)
	a.Write("main.go", serviceProgram)
	older := a.start(addr)
	for key := range headcount {
		older.want(fmt.Sprintf(`set %d {"Country":"NO","Logins":%d}`, key, key), fmt.Sprintf("{Country:NO Logins:%d}", key))
	}
	a.edit(schemaFile, "version: 1", "version: 2")
	a.edit("main.go", "PeopleV1", "PeopleV2")
	return a, older
}

// start builds the program as it is now, and keeps it running until the test ends.
func (a app) start(addr string) service {
	a.t.Helper()
	return startService(a.t, a.build(), addr)
}

func startService(t *testing.T, binary, addr string) service {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), binary, addr)
	cmd.Stderr = t.Output()
	in, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // The end of the test's context has killed it.
	replies := bufio.NewReader(out)
	return service{t, func(line string) string {
		t.Helper()
		_, err := fmt.Fprintln(in, line)
		must(t, err)
		reply, err := replies.ReadString('\n')
		must(t, err)
		return strings.TrimSpace(reply)
	}}
}

func (s service) want(line, reply string) {
	s.t.Helper()
	wantSame(s.t, line, reply, s.ask(line))
}

func (s service) wantShutOut() {
	s.t.Helper()
	for key := range headcount + 1 {
		s.want(fmt.Sprint("get ", key), "ErrLayoutMismatch")
	}
	for _, line := range []string{`set 1 {"Logins":1}`, `update 1 {"Logins":1}`, "all", "migrate"} {
		s.want(line, "ErrLayoutMismatch")
	}
}

func TestTwoVersionsRunTogetherUntilMigrate(t *testing.T) {
	t.Parallel()
	slow.Test(t)
	addr := redistest.StartAddr(t)
	a, older := newService(t, addr)
	a.edit(schemaFile, "      country: Country\n", "")
	a.edit(schemaFile, "logins: uint12", "logins: uint16\n      stars: uint3")
	a.generate()
	newer := a.start(addr)

	newer.want("get 7", "{Logins:7 Stars:0}")
	older.want(`update 7 {"Logins":8}`, "{Country:NO Logins:8}")
	newer.want("get 7", "{Logins:8 Stars:0}")

	for i, verb := range []string{"set", "update"} {
		newer.want(fmt.Sprintf(`%s 7 {"Logins":%d}`, verb, i), fmt.Sprintf("{Logins:%d Stars:0}", i))
		newer.want(verb+` 7 {"Logins":4096}`, "ErrMigrationPending")
		newer.want(verb+` 7 {"Stars":1}`, "ErrMigrationPending")
		older.want("get 7", fmt.Sprintf("{Country:NO Logins:%d}", i))
	}

	newer.want("migrate", "{Logins:0 Stars:0}")
	older.wantShutOut()
	newer.want("get 7", "{Logins:1 Stars:0}")
	for key := range headcount {
		if key != 7 {
			newer.want(fmt.Sprint("get ", key), fmt.Sprintf("{Logins:%d Stars:0}", key))
		}
	}
	newer.want(`set 7 {"Logins":4096,"Stars":1}`, "{Logins:4096 Stars:1}")
	newer.want("get 7", "{Logins:4096 Stars:1}")
}

func TestConversionByHandIsDemandedAndTriedFirst(t *testing.T) {
	t.Parallel()
	slow.Test(t)
	addr := redistest.StartAddr(t)
	a, older := newService(t, addr)
	a.edit(schemaFile, "uint12", "uint8")
	a.generate()
	wantMatch(t, a.refuses("build", "."), `people_gen.go:\d+:\d+: .*PeopleConverter.*V1ToV2\(PeopleV1Value\) \(Person, error\).*missing method V1ToV2`)

	a.Write("people/convert.go", loginsInTens)
	newer := a.start(addr)
	newer.want("get 120", "{Country:NO Logins:12}")
	newer.want(`set 120 {"Logins":1}`, "ErrMigrationPending")

	older.want(`update 77 {"Logins":4000}`, "{Country:NO Logins:4000}")
	before := changes(t, addr)
	wantMatch(t, newer.ask("migrate"), `^error .*key 77: .*4000 logins are too many`)
	wantSame(t, "the server's count of writes", before, changes(t, addr))

	older.want(`update 77 {"Logins":2000}`, "{Country:NO Logins:2000}")
	wantMatch(t, newer.ask("migrate"), `^{`)
	older.wantShutOut()
	newer.want("get 77", "{Country:NO Logins:200}")
	newer.want("get 120", "{Country:NO Logins:12}")
}

// changes counts every write that a server has applied.
func changes(t *testing.T, addr string) string {
	t.Helper()
	count := redistest.Info(t, addr, "Persistence", "rdb_changes_since_last_save")
	wantMatch(t, count, `^[1-9]`)
	return count
}
