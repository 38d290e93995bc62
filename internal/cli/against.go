package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/schema"
)

// base returns what to compare with, which is nil for a plain check.
func (c *checkCall) base() (*model.Schema, error) {
	switch given := c.cmd.Flags().Changed; {
	case given("against") && given("against-schema"):
		return nil, wrongCall(c.cmd, errors.New("give --against or --against-schema, not both"))
	case !given("against") && !given("against-schema"):
		return nil, nil
	case c.oldLock != "":
		return c.baseLock()
	case c.oldSchema != "":
		return c.baseSchema()
	}
	return nil, wrongCall(c.cmd, errors.New("the name of the file to compare with is empty"))
}

func (c *checkCall) baseLock() (*model.Schema, error) {
	const enough = 32 << 20 // more than any lock
	in, err := openInput(c.cmd, c.oldLock)
	if err != nil {
		return nil, err
	}
	defer in.close()
	lock, err := io.ReadAll(io.LimitReader(in.reader, enough))
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(lock)) == 0 {
		return nil, finding{fmt.Errorf("%s: the old lock is empty: check the command that gave it, or leave out --against for a new schema", in.name)}
	}
	return &model.Schema{LockName: in.name, Lock: lock}, nil
}

// baseSchema does not print the old schema's warnings, which this change did not cause.
func (c *checkCall) baseSchema() (*model.Schema, error) {
	old, err := schema.Load(c.oldSchema)
	if _, bad := errors.AsType[schema.Problems](err); bad {
		return nil, finding{err}
	}
	if err == nil && old.LockIsNew {
		return nil, finding{fmt.Errorf("%s: there is no %s beside it: check out the whole folder, as git worktree does", c.oldSchema, old.LockName)}
	}
	return old, err
}

func compareWith(old, next *model.Schema) ([]model.Change, error) {
	changes, err := schema.Compare(old, next)
	if err != nil {
		return nil, finding{fmt.Errorf("%w\n%s: --against takes a lock, such as %s; for a schema, use --against-schema", err, old.LockName, next.LockName)}
	}
	return changes, nil
}

// printChanges gives each change one line, so that it can be searched for. It prints nothing for nil.
func printChanges(w io.Writer, changes []model.Change) {
	var sections []string
	for _, section := range []struct {
		effect model.Effect
		title  string
	}{
		{model.BreaksData, "Breaks stored data:"},
		{model.BreaksCallers, "Breaks callers:"},
		{model.NeedsMove, "Needs Migrate or Reshard, and works until then:"},
		{model.Safe, "Safe:"},
	} {
		lines := []string{section.title}
		for _, change := range changes {
			if change.Effect == section.effect {
				lines = append(lines, "  - "+printable(change.String()))
			}
		}
		if len(lines) > 1 {
			sections = append(sections, strings.Join(lines, "\n")+"\n")
		}
	}
	if changes != nil && !slices.ContainsFunc(changes, model.Change.Breaks) {
		sections = append(sections, "No breaking change was found.\n")
	}
	fmt.Fprint(w, strings.Join(sections, "\n"))
}

func breakage(changes []model.Change) string {
	count := map[model.Effect]int{}
	for _, change := range changes {
		count[change.Effect]++
	}
	return fmt.Sprintf("breaking changes: %d for stored data, %d for callers", count[model.BreaksData], count[model.BreaksCallers])
}
