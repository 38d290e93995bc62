package compat

import (
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/released"
	"github.com/shardgen/shardgen/internal/testkit/slow"
)

// A release is a commit that users depend on.
type release struct {
	commit  string
	cli     string // the folder of its package that has rootCommand
	schema  string // a folder with app.yaml, its lock as released, and converter.go
	program string // a folder with an application of that schema
}

// releases gains a row with each release, and loses none.
var releases = []release{
	{commit: released.First, cli: "internal/cli", schema: "testdata/v1/app", program: "testdata/program"},
}

// todaysCLI is the folder of this checkout's package that has rootCommand.
const todaysCLI = "internal/cli"

func TestReleasesStayCompatible(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	slow.Test(t)
	t.Parallel()
	today := checkoutTree(t)
	for _, r := range releases {
		t.Run(r.commit[:7], func(t *testing.T) {
			t.Parallel()
			old := releasedTree(t, r)
			t.Run("application", func(t *testing.T) {
				t.Parallel()
				checkApplication(t, r, old, today)
			})
			t.Run("packages", func(t *testing.T) {
				t.Parallel()
				checkPackages(t, old, today)
			})
			t.Run("commands", func(t *testing.T) {
				t.Parallel()
				checkCommands(t, old, today)
			})
		})
	}
}

func wantNone(t *testing.T, what string, problems []string) {
	t.Helper()
	for _, problem := range problems {
		t.Errorf("%s: %s", what, problem)
	}
}
