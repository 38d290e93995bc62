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
func loadSchema(cmd *cobra.Command, path string) (*model.Schema, error) {
	s, err := schema.Load(path, schema.DefaultPackage(packageBeside(path)))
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

// collectionOf finds a schema's collection by its prefix or its name. Its earlier layouts lack the
// conversions that are written by hand.
func collectionOf(s *model.Schema, path, prefix string) (*layout.Collection, error) {
	var prefixes []string
	for _, c := range s.Collections {
		if c.Spec.Prefix == prefix || c.Name == prefix {
			spec := c.Spec
			for _, step := range c.Steps {
				spec.Earlier = append(spec.Earlier, layout.Earlier{Layout: step.From.Layout, Manual: step.Manual()})
			}
			return &spec, nil
		}
		prefixes = append(prefixes, c.Spec.Prefix)
	}
	return nil, finding{fmt.Errorf("%s: no collection has the prefix %q; there are: %s", path, prefix, strings.Join(prefixes, ", "))}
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
