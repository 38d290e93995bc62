package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/gen/model"
)

// A checkCall is one call of check.
type checkCall struct {
	report
	oldLock, oldSchema string
}

type checkResult struct {
	OK       bool           `json:"ok"`
	Problems []string       `json:"problems"` // that keep the schema from being generated or compared
	Stale    []staleFile    `json:"stale"`
	Changes  []model.Change `json:"changes,omitzero"` // nil unless there was a comparison
}

type staleFile struct {
	Path    string `json:"path"`
	Missing bool   `json:"missing"`
	Line    int    `json:"line,omitempty"` // the first that differs
}

func checkCommand() *cobra.Command {
	c := &checkCall{}
	cmd := &cobra.Command{
		Use:   "check SCHEMA",
		Short: "Fail if a schema's output is stale, or a change breaks something",
		Long: `Check compares the code, the tests and the lock with what generate would
write, and names each file that differs. Line ends do not count. It writes
nothing, and prints nothing when all is current.

--against also lists what has changed since an older lock, and fails if that
breaks callers or stored data. A lock does not hold capacities, lifetimes or
the Go names of keys and constants: --against-schema compares those too.`,
		Example: `  shardgen check geo/geo.yaml

  # In a pull request
  git show main:geo/geo.lock.yaml | shardgen check geo/geo.yaml --against -

  git worktree add ../base main
  shardgen check geo/geo.yaml --against-schema ../base/geo/geo.yaml`,
		Args: takes("SCHEMA"),
		RunE: func(_ *cobra.Command, args []string) error { return c.run(args[0]) },
	}
	c.addTo(cmd)
	cmd.Flags().StringVar(&c.oldLock, "against", "", "compare with this older `LOCK`, or -")
	cmd.Flags().StringVar(&c.oldSchema, "against-schema", "", "compare with this older `SCHEMA` and its lock")
	return cmd
}

func (c *checkCall) run(path string) error {
	res := checkResult{Problems: []string{}, Stale: []staleFile{}}
	err := c.examine(path, &res)
	if found, ok := errors.AsType[finding](err); ok {
		res.Problems = strings.Split(found.Error(), "\n")
	} else if err != nil {
		return err
	}
	for _, f := range res.Stale {
		err = errors.Join(err, f.remedy(path))
	}
	if slices.ContainsFunc(res.Changes, model.Change.Breaks) {
		err = errors.Join(err, fmt.Errorf("%s: %s", path, breakage(res.Changes)))
	}
	res.OK = err == nil
	if err := show(c.report, res, func(w io.Writer) { printChanges(w, res.Changes) }); err != nil {
		return err
	}
	if res.OK {
		return nil
	}
	return finding{err}
}

func (c *checkCall) examine(path string, res *checkResult) error {
	old, err := c.base()
	if err != nil {
		return err
	}
	out, err := compile(c.cmd, path)
	if err != nil {
		return err
	}
	for _, f := range out.files() {
		if !f.exists() {
			res.Stale = append(res.Stale, staleFile{Path: f.path, Missing: true})
		} else if !f.current() {
			res.Stale = append(res.Stale, staleFile{Path: f.path, Line: firstDifference(withLF(f.have), f.want)})
		}
	}
	if old != nil {
		res.Changes, err = compareWith(old, out.schema)
	}
	return err
}

func (f staleFile) remedy(schemaPath string) error {
	if f.Missing {
		return fmt.Errorf("%s: missing: restore it, or run shardgen generate %s", f.Path, schemaPath)
	}
	return fmt.Errorf("%s:%d: stale or edited: run shardgen generate %s", f.Path, f.Line, schemaPath)
}

// firstDifference returns the number of the first line that differs.
func firstDifference(a, b []byte) int {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return 1 + bytes.Count(a[:same], []byte("\n"))
}
