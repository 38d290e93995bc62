package schema

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/codebook"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// ForTraining loads a schema without reading the files of its codebooks, which need not exist. Each collection
// that names one keeps the codebook that it last had in the lock, if any. Do not generate code from the result.
func ForTraining() Option {
	return func(c *checker) { c.training = true }
}

// readCodebook reads the file that a collection's setting names.
func (c *checker) readCodebook(d *collectionDecl, n *source.Node) {
	name, ok := n.Word("codebook")
	if !ok || d.value.bad {
		return
	}
	if !slices.ContainsFunc(d.value.fields, func(f *fieldDecl) bool { return f.layout.Variable() }) {
		n.Errorf("a codebook shortens fields that have a max, and this value has none; leave out codebook")
		return
	}
	d.codebookPath = c.pathOf(name)
	if c.training {
		return
	}
	file, err := c.readFile(&c.report, d.codebookPath, codebook.MaxFile)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		n.Errorf("the codebook %s does not exist; restore it from version control, or write a new one with `shardgen train %s %s --from FILE`",
			source.Quote(name), c.path, d.text)
	case err != nil:
		n.Errorf("cannot read the codebook %s: %v; the path starts from the schema's folder", source.Quote(name), err)
	case file != nil:
		d.layout.Codebook = c.parseCodebook(file)
	}
}

// parseCodebook returns nil after it has reported a problem.
func (c *checker) parseCodebook(file *source.File) *layout.Codebook {
	parsed, err := codebook.Parse(strings.Join(file.Lines, "\n"))
	if bad, ok := errors.AsType[*codebook.LineError](err); ok {
		c.report.Addf(source.Pos{File: file.Name, Line: bad.Line, Col: 1},
			"%s; restore the file from version control, or write it again with `shardgen train`", bad.Reason)
		return nil
	}
	return parsed.Codebook()
}

// codebookChange says in words how a codebook has changed, and is empty if it has not.
func codebookChange(was, is *layout.Layout) string {
	switch {
	case was.CodebookHash() == is.CodebookHash():
		return ""
	case was.Codebook == nil:
		return "a codebook was added"
	case is.Codebook == nil:
		return "the codebook was removed"
	}
	return "the codebook was edited or trained again (the lock has its former text)"
}
