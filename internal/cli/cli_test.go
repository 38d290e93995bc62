package cli

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata",
		Setup: keepTest,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "remember": remember, "untouched": untouched, "samerows": sameRows,
			"redis": startRedis, "rediscli": redisCLI, "rediskey": redisKey,
		},
	})
}

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"shardgen": func() { os.Exit(Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) },
	})
}

// status N COMMAND... runs a command that must exit with N, which is not 0.
func status(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := err.(interface{ ExitCode() int }); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// samerows FILE FILE is like cmp, except for the order of the lines.
func sameRows(ts *testscript.TestScript, _ bool, args []string) {
	got, want := slices.Sorted(strings.Lines(ts.ReadFile(args[0]))), slices.Sorted(strings.Lines(ts.ReadFile(args[1])))
	if !slices.Equal(got, want) {
		ts.Fatalf("got %q, want %q", got, want)
	}
}

// remember FILE... links each file to a second name, for untouched.
func remember(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		ts.Check(os.Link(ts.MkAbs(name), ts.MkAbs(name+".remembered")))
	}
}

// untouched FILE... checks that no file was replaced since remember.
func untouched(ts *testscript.TestScript, negated bool, args []string) {
	for _, name := range args {
		before, err := os.Stat(ts.MkAbs(name + ".remembered"))
		ts.Check(err)
		now, err := os.Stat(ts.MkAbs(name))
		ts.Check(err)
		if os.SameFile(before, now) == negated {
			ts.Fatalf("%s replaced: %t", name, !negated)
		}
	}
}

func TestHelpHasExamplesAndFits80Columns(t *testing.T) {
	help := func(args ...string) string {
		var out strings.Builder
		if code := Run(append([]string{"help"}, args...), nil, &out, &out); code != exitOK {
			t.Fatalf("help %s: exit status %d\n%s", args, code, &out)
		}
		return out.String()
	}
	pages := []string{help()}
	for _, cmd := range rootCommand().Commands() {
		pages = append(pages, help(cmd.Name()))
	}
	for _, page := range pages {
		if !strings.Contains(page, "\nExamples:\n") {
			t.Errorf("no examples in:\n%s", page)
		}
		for line := range strings.SplitSeq(page, "\n") {
			if len(line) > 80 {
				t.Errorf("%d columns: %s", len(line), line)
			}
		}
	}
}
