package schema

import (
	"cmp"
	"go/build"
	"go/token"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/shardgen/shardgen/schema/internal/source"
)

func (c *checker) readPackage(o *source.Object) {
	name := cmp.Or(c.defaultPackage, c.lock.Package)
	pos := source.Start(c.path)
	if n := o.Get("package"); n != nil {
		given, ok := n.Word("package")
		if !ok {
			return
		}
		name = given
		pos = n.Pos
		c.out.Doc = docOf(o.Key("package"))
	}
	if name == "" {
		if inFolder, err := build.ImportDir(filepath.Dir(c.path), 0); err == nil {
			name = inFolder.Name
		}
	}
	switch {
	case name == "":
		// A lock that exists and gave no package is damaged, and has been reported.
		if o.Complete && c.out.LockIsNew {
			c.report.Addf(pos, "the schema needs a package, such as `package: store`, unless it is run by go generate or lies among the Go files of one package")
		}
	case token.IsKeyword(name):
		c.report.Addf(pos, "package %q is a Go keyword; choose another name", name)
	case !token.IsIdentifier(name):
		c.report.Addf(pos, "package %s is not a Go identifier; use letters, digits and _", source.Quote(name))
	case name == "_" || name == "init" || name == "documentation" || strings.HasSuffix(name, "_test"):
		c.report.Addf(pos, "package %q has a special meaning to Go; choose another name", name)
	}
	c.out.Package = name
	c.lock.Package = name
}

var portableName = regexp.MustCompile(`^[\pL\pN][\pL\pN\pM ._+-]*$`)

// checkFileName makes sure that the go command will compile the files named after the schema.
func (c *checker) checkFileName() bool {
	// With no system set, a name that only one system builds does not match.
	anywhere := build.Context{OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	output := c.out.Base + "_gen.go"
	built, _ := anywhere.MatchFile("", output) // the content above cannot fail to parse
	switch {
	case strings.HasSuffix(c.out.Source, ".lock.yaml"):
		c.report.Addf(source.Start(c.path), "this is a lock; give its schema, %s", strings.Replace(c.out.Source, ".lock.yaml", ".yaml", 1))
	case !built || !portableName.MatchString(c.out.Base):
		c.report.Addf(source.Start(c.path), "Go would not always compile a file named %q; name the schema with letters, digits and _, starting with a letter", output)
	default:
		return true
	}
	return false
}
