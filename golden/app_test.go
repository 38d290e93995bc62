package golden

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
)

const peopleSchema = `package: people
enums:
  Country:
    bits: 8
    values: [DE, NO, US]
records:
  Person:
    fields:
      country: Country
      logins: uint12
collections:
  People:
    kind: map
    version: 1
    key: uint32
    value: Person
    capacity: 1000
`

// peopleProgram takes a server's address and then: "set KEY COUNTRY", "get KEY" or "login KEY".
const peopleProgram = `package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/redis/go-redis/v9"
	"github.com/shardgen/shardgen/runtime/shard"

	"example.com/app/people"
)

func main() {
	p, err := run(context.Background(), os.Args[1], os.Args[2], os.Args[3:])
	if err != nil {
		fmt.Printf("mismatch=%t: %v", errors.Is(err, shard.ErrLayoutMismatch), err)
	} else if p.Country.Known() {
		fmt.Printf("%s logins=%d", p.Country, p.Logins)
	} else {
		fmt.Printf("code %d logins=%d", uint8(p.Country), p.Logins)
	}
}

func run(ctx context.Context, addr, verb string, args []string) (p people.Person, err error) {
	r, err := people.OpenPeople(ctx, redis.NewClient(&redis.Options{Addr: addr}), people.PeopleV1)
	if err != nil {
		return p, err
	}
	key, _ := strconv.Atoi(args[0])
	switch verb {
	case "get":
		return r.Get(ctx, uint32(key))
	case "login":
		return r.Update(ctx, uint32(key), func(p *people.Person) error { p.Logins++; return nil })
	}
	if p.Country, err = people.ParseCountry(args[1]); err != nil {
		return p, err
	}
	return p, r.Set(ctx, uint32(key), p)
}
`

// An app is an application's module, with a schema that has been generated once and a program.
type app struct {
	*gotest.Module
	t *testing.T
}

const schemaFile, lockFile = "people/people.yaml", "people/people.lock.yaml"

func newApp(t *testing.T) app {
	t.Helper()
	a := app{gotest.New(t), t}
	a.Write(schemaFile, peopleSchema)
	a.Write("main.go", peopleProgram)
	a.generate()
	return a
}

// edit replaces text that must be in the file.
func (a app) edit(name, from, to string) {
	a.t.Helper()
	text := a.Read(name)
	if !strings.Contains(text, from) {
		a.t.Fatalf("%s does not hold %q:\n%s", name, from, text)
	}
	a.Write(name, strings.ReplaceAll(text, from, to))
}

func (a app) generate() {
	a.t.Helper()
	if status, out := shardgen("generate", a.File(schemaFile)); status != 0 {
		a.t.Fatalf("generate: exit status %d:\n%s", status, out)
	}
}

func (a app) loseLock() {
	a.t.Helper()
	must(a.t, os.Remove(a.File(lockFile)))
}

// compiles stops short of linking, which is most of a build's time.
func (a app) compiles() {
	a.t.Helper()
	a.MustGo("list", "-export", ".")
}

// refuses runs a go command that must fail, and returns what it printed.
func (a app) refuses(args ...string) string {
	a.t.Helper()
	out, err := a.Go(args...)
	if err == nil {
		a.t.Fatalf("go %s succeeded:\n%s", args, out)
	}
	return out
}

// build returns the path of the program as it is now.
func (a app) build() string {
	a.t.Helper()
	binary := filepath.Join(a.t.TempDir(), "app.exe")
	a.MustGo("build", "-ldflags=-s -w", "-o", binary, ".")
	return binary
}

// deploy builds the program as it is now. The result runs it against a server, and returns its output.
func (a app) deploy(addr string) func(args string) string {
	a.t.Helper()
	binary := a.build()
	return func(args string) string {
		a.t.Helper()
		out, err := exec.CommandContext(a.t.Context(), binary, append([]string{addr}, strings.Fields(args)...)...).Output()
		if err != nil {
			a.t.Fatalf("app %s: %v\n%s", args, err, out)
		}
		return string(out)
	}
}

// fingerprint is that of the layout last generated.
func (a app) fingerprint() string {
	return regexp.MustCompile(`PeopleLayoutFingerprint += "(\w+)"`).FindStringSubmatch(a.Read("people/people_gen.go"))[1]
}

func wantMatch(t *testing.T, got, pattern string, args ...any) {
	t.Helper()
	pattern = fmt.Sprintf(pattern, args...)
	if !regexp.MustCompile(pattern).MatchString(got) {
		t.Errorf("want a match for %s in:\n%s", pattern, got)
	}
}
