package schema

import (
	"go/doc"
	"go/token"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/shardgen/shardgen/internal/gen/model"
)

func (c *checker) namePartition(pkg *scope, d *collectionDecl) *model.Partition {
	out := &model.Partition{
		Name:      pkg.claim(&d.decl, d.goName+"Partition"),
		Interface: pkg.claim(&d.decl, d.goName+"PartitionRepository"),
		KeyStruct: pkg.claim(&d.decl, d.goName+"Key"),
	}
	fields := newScope(&c.report, out.KeyStruct)
	taken := reservedParams(c.lock.Format())
	for _, p := range d.parts {
		if p.goName == "" {
			continue
		}
		param := paramName(p.goName, taken)
		taken = append(taken, param)
		out.Parts = append(out.Parts, model.Part{Param: param, Field: fields.claim(&p.decl, p.goName), Doc: p.doc, Type: p.typ, Key: p.key})
	}
	return out
}

// reservedParams lists the packages and the parameters that generated code may use where a part is in scope.
func reservedParams(format model.Format) []string {
	names := []string{
		"binary", "bytes", "context", "errors", "fmt", "gentest", "iter", "layout", "math", "redis", "shard",
		"shardtest", "slices", "strings", "testing", "time", "uuid", "ctx", "err", "opts", "rdb",
	}
	// The list for the original format must not grow, because that would change released output.
	if format >= model.FormatExtended {
		names = append(names, "shardimpl")
	}
	return names
}

// paramName turns URLPath into urlPath. Callers never write the name of a parameter, so a name that is
// in use gets an underscore and is not an error.
func paramName(field string, taken []string) string {
	first, _, _ := strings.Cut(snakeCase(field), "_")
	name := first + string([]rune(field)[utf8.RuneCountInString(first):])
	for token.IsKeyword(name) || doc.IsPredeclared(name) || slices.Contains(taken, name) || utf8.RuneCountInString(name) == 1 {
		name += "_"
	}
	// A few capitals have no lower case, and would shadow a type.
	if token.IsExported(name) {
		return "p_" + name
	}
	return name
}
