package compat

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
)

// A commandLine has the flags of each command, such as "shardgen import". It is what testdata/describe prints.
type commandLine map[string]flagSet

// A flagSet has flags by name, hidden and inherited ones included.
type flagSet map[string]flagSpec

type flagSpec struct {
	Shorthand    string
	Type         string
	Default      string
	WithoutValue string // what the flag means when it is given no value, if that is allowed
}

func checkCommands(t *testing.T, released, today tree) {
	// Today's comes first, so that it builds while the application's test waits for the released one.
	next := describeCommands(t, today)
	old := describeCommands(t, released)
	// A description with nothing in it would pass any comparison.
	same(t, old["shardgen drop"]["yes"], flagSpec{Shorthand: "y", Type: "bool", Default: "false", WithoutValue: "true"})
	wantNone(t, "the command line breaks scripts", commandChanges(old, next))
}

func describeCommands(t *testing.T, source tree) commandLine {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), got(source.shardgen()).in(t))
	cmd.Env = append(cmd.Environ(), "SHARDGEN_DESCRIBE=1")
	var commands commandLine
	must(t, json.Unmarshal(got(gotest.Output(cmd)).in(t), &commands))
	return commands
}

// commandChanges lists what old has and next has lost or changed. A flag may gain a shorthand.
func commandChanges(old, next commandLine) []string {
	var changes []string
	for command, flags := range old {
		if _, kept := next[command]; !kept {
			changes = append(changes, command+": removed")
			continue
		}
		for name, was := range flags {
			now, kept := next[command][name]
			if was.Shorthand == "" {
				now.Shorthand = ""
			}
			switch {
			case !kept:
				changes = append(changes, fmt.Sprintf("%s --%s: removed", command, name))
			case now != was:
				changes = append(changes, fmt.Sprintf("%s --%s: changed from %+v to %+v", command, name, was, now))
			}
		}
	}
	slices.Sort(changes)
	return changes
}

func TestCommandChangesAreFound(t *testing.T) {
	rate := flagSpec{Shorthand: "r", Type: "int", Default: "0"}
	withRate := func(spec flagSpec) commandLine { return commandLine{"move": {"rate": spec}} }
	for name, c := range map[string]struct {
		next commandLine
		want int
	}{
		"nothing changed":    {withRate(rate), 0},
		"additions":          {commandLine{"move": {"rate": rate, "json": {}}, "list": {}}, 0},
		"command renamed":    {commandLine{"mv": {"rate": rate}}, 1},
		"flag renamed":       {commandLine{"move": {"speed": rate}}, 1},
		"shorthand removed":  {withRate(flagSpec{Type: "int", Default: "0"}), 1},
		"type changed":       {withRate(flagSpec{Shorthand: "r", Type: "uint", Default: "0"}), 1},
		"default changed":    {withRate(flagSpec{Shorthand: "r", Type: "int", Default: "9"}), 1},
		"value not required": {withRate(flagSpec{Shorthand: "r", Type: "int", Default: "0", WithoutValue: "1"}), 1},
	} {
		t.Run(name, func(t *testing.T) {
			if changes := commandChanges(withRate(rate), c.next); len(changes) != c.want {
				t.Errorf("got the changes %q, want %d", changes, c.want)
			}
		})
	}
}
