package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema"
)

// loadSchema prints the schema's warnings, and makes a finding of its problems.
func loadSchema(cmd *cobra.Command, path string, options ...schema.Option) (*model.Schema, error) {
	s, err := schema.Load(path, append(options, schema.DefaultPackage(packageBeside(path)))...)
	if _, bad := errors.AsType[schema.Problems](err); bad {
		return nil, finding{err}
	}
	if err != nil {
		return nil, err
	}
	for _, warning := range s.Warnings {
		cmd.PrintErrln(warning)
	}
	return s, nil
}

// packageBeside names the package that go generate is running in, if the schema is in its folder.
func packageBeside(path string) string {
	here, _ := os.Stat(".")
	there, _ := os.Stat(filepath.Dir(path))
	if !os.SameFile(here, there) {
		return ""
	}
	return os.Getenv("GOPACKAGE")
}

// collectionOf is findCollection for what the runtime takes.
func collectionOf(s *model.Schema, path, prefix string) (*layout.Collection, error) {
	c, err := findCollection(s, path, prefix)
	if err != nil {
		return nil, err
	}
	return specWithSteps(c), nil
}

// findCollection finds a schema's collection by its prefix or its name.
func findCollection(s *model.Schema, path, prefix string) (*model.Collection, error) {
	var prefixes []string
	for _, c := range s.Collections {
		if c.Spec.Prefix == prefix || c.Name == prefix {
			return c, nil
		}
		prefixes = append(prefixes, c.Spec.Prefix)
	}
	return nil, finding{fmt.Errorf("%s: no collection has the prefix %q; there are: %s", path, prefix, strings.Join(prefixes, ", "))}
}

// specWithSteps returns a collection with its earlier layouts, which lack the conversions that are written by hand.
func specWithSteps(c *model.Collection) *layout.Collection {
	spec := c.Spec
	for _, step := range c.Steps {
		spec.Earlier = append(spec.Earlier, layout.Earlier{Layout: step.From.Layout, Manual: step.Manual()})
	}
	return &spec
}

// lockedCollection is like collectionOf for a schema's file. It refuses a schema that is ahead of its
// lock, because a later generate might assign other codes.
func lockedCollection(cmd *cobra.Command, path, prefix string) (*layout.Collection, error) {
	s, err := loadSchema(cmd, path)
	if err != nil {
		return nil, err
	}
	lock, err := readLock(s, path)
	if err != nil {
		return nil, err
	}
	if !lock.current() {
		return nil, lockBehind(lock)
	}
	return collectionOf(s, path, prefix)
}

// readLock returns the lock that the schema at path needs, together with the lock that is there.
func readLock(s *model.Schema, path string) (file, error) {
	return readFile(filepath.Join(filepath.Dir(path), s.LockName), s.Lock)
}

func lockBehind(lock file) error {
	return finding{fmt.Errorf("%s: the lock is behind the schema: run shardgen generate, and commit it", lock.path)}
}
