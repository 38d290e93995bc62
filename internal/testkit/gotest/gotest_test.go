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
	if out, err := m.Go("vet", "./..."); err == nil || !strings.Contains(out, "undefined: missing") {
		t.Errorf("a broken package gave %v and %q", err, out)
	}
}
