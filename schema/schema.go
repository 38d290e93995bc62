// Package schema turns a YAML schema and its lock into a checked model, from which code can be
// printed with no further checks.
//
// Loading has four steps. It reads each declaration; matches the declarations with the lock, which
// gives them their codes and ids and may refuse an edit; chooses the declarations' Go names; and,
// if nothing was wrong, builds the model. A declaration with a problem is marked bad, as is whatever
// depends on it, and the match with the lock skips it. So one run reports the causes and not their effects.
//
// Two tables hold what differs between kinds and between field types. The table in kinds.go has a row
// for each kind, in a kind_*.go file. The table in coders.go has a coder for each field type, in a
// type_*.go file. The other files ask a kind's traits, and switch on a field's shape or a key's class.
//
// The language is described in docs/schema.md, and the lock in docs/evolution.md.
package schema

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/schema/internal/lock"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// Problems is the error for a schema that was read and has mistakes. Each item reads
// "file:line:col: message", and they are sorted by position.
type Problems []string

// Error returns one problem a line.
func (p Problems) Error() string { return strings.Join(p, "\n") }

// Option changes how a schema is loaded.
type Option func(*checker)

// DefaultPackage gives the Go package of a schema that names none; under go generate, pass
// $GOPACKAGE. Without it, or when name is empty, such a schema keeps the package in its lock,
// or else takes that of the Go files in its folder.
func DefaultPackage(name string) Option {
	return func(c *checker) { c.defaultPackage = name }
}

// Load reads the schema at path, the files of labels and the codebooks that it names, and the lock in its folder. It writes
// nothing. The error is [Problems] when the content is at fault, and otherwise a failure to read.
func Load(path string, options ...Option) (*model.Schema, error) {
	c := newChecker(path)
	for _, option := range options {
		option(c)
	}
	file, err := c.report.ReadFile(path, maxSchemaSize)
	if err != nil {
		return nil, err
	}
	lockFile, err := c.report.ReadFile(c.lockPath(), lock.MaxSize)
	c.out.LockIsNew = errors.Is(err, fs.ErrNotExist)
	if err != nil && !c.out.LockIsNew {
		return nil, err
	}
	return c.check(file, lockFile)
}

// checker holds the state of one load.
type checker struct {
	path           string
	defaultPackage string
	training       bool
	readFile       func(r *source.Report, path string, limit int) (*source.File, error) // of labels or a codebook

	report, warnings source.Report
	declarations
	lock *lock.Lock
	out  *model.Schema
}

func newChecker(path string) *checker {
	name := filepath.Base(path)
	base := strings.TrimSuffix(name, filepath.Ext(name))
	return &checker{
		path:     path,
		readFile: (*source.Report).ReadFile,
		lock:     &lock.Lock{},
		out:      &model.Schema{Source: name, Base: base, LockName: base + ".lock.yaml"},
	}
}

func (c *checker) warnf(pos source.Pos, format string, args ...any) {
	c.warnings.Addf(pos, "warning: "+format, args...)
}

func (c *checker) lockPath() string { return filepath.Join(filepath.Dir(c.path), c.out.LockName) }

// pathOf finds a file that the schema names.
func (c *checker) pathOf(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(filepath.Dir(c.path), name)
}

// check takes nil for a file that is absent or already reported.
func (c *checker) check(file, lockFile *source.File) (*model.Schema, error) {
	if lockFile != nil {
		if l := lock.Parse(&c.report, lockFile); l != nil {
			c.lock = l
		}
	}
	if file != nil && c.checkFileName() {
		c.read(c.report.Parse(file))
		pkg := c.nameTypes()
		c.evolve()
		c.nameMembers(pkg)
		if c.report.Len() == 0 {
			c.build(pkg)
		}
	}
	if c.report.Len() > 0 {
		return nil, Problems(lines(&c.report))
	}
	c.out.Warnings = lines(&c.warnings)
	return c.out, nil
}

func lines(r *source.Report) []string {
	var all []string
	for _, problem := range r.Sorted() {
		all = append(all, problem.String())
	}
	return all
}
