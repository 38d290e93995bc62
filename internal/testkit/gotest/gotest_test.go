package gotest_test

import (
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
)

func TestModuleBuildsAgainstTheCheckoutOffline(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	m := gotest.New(t)
	m.Write("hello/main.go", `package main

import "github.com/shardgen/shardgen/runtime/layout"

func main() { println(layout.Array) }
`)
	if got := m.MustGo("run", "./hello"); got != "array\n" {
		t.Errorf("the program printed %q", got)
	}

	m.Write("hello/broken.go", "package main\n\nvar _ = missing\n")
	if out, err := m.Go("run", "./hello"); err == nil || !strings.Contains(out, "undefined: missing") {
		t.Errorf("a broken package gave %v and %q", err, out)
	}
}

func TestVetChecksTypesAcrossPackages(t *testing.T) {
	m := gotest.New(t)
	m.Write("a/a.go", `package a; import "time"; func Wait() time.Duration { return time.Second }`)
	m.Write("b/b.go", `package b; import ("time"; "example.com/app/a"); var _ time.Duration = a.Wait()`)
	if err := m.Vet(); err != nil {
		t.Errorf("sound packages gave %v", err)
	}
	m.Write("b/wrong.go", `package b; import "example.com/app/a"; var _ string = a.Wait()`)
	if err := m.Vet(); err == nil || !strings.Contains(err.Error(), "wrong.go:1:") {
		t.Errorf("a wrong type gave %v", err)
	}
}
