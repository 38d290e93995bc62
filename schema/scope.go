package schema

import (
	"fmt"
	"path/filepath"

	"github.com/shardgen/shardgen/schema/internal/source"
)

// scope is a set of Go names: those of the package, or the members of one type.
type scope struct {
	report   *source.Report
	owners   map[string]*decl // nil for a name that generated code always has
	of       string           // the type, when it is not the package
	reported map[[2]*decl]bool
}

func newScope(report *source.Report, of string, methods ...string) *scope {
	s := &scope{report: report, owners: map[string]*decl{}, of: of, reported: map[[2]*decl]bool{}}
	for _, name := range methods {
		s.owners[name] = nil
	}
	return s
}

// claim gives a name to d and returns it. It returns "" after a clash, which it reports at both
// positions, once for each pair of declarations.
func (s *scope) claim(d *decl, name string) string {
	first, taken := s.owners[name]
	if !taken {
		s.owners[name] = d
		return name
	}
	pair := [2]*decl{first, d}
	if s.reported[pair] {
		return ""
	}
	s.reported[pair] = true
	if first == nil {
		s.report.Addf(d.pos, "%s needs the Go name %s, which is already a method of %s; rename it", d, name, s.of)
		return ""
	}
	s.clash(first, d, name)
	s.clash(d, first, name)
	return ""
}

func (s *scope) clash(d, other *decl, name string) {
	advice := "rename one"
	if d.noun == "label" {
		advice = fmt.Sprintf("write {label: %s, name: Other} under values, or set `constants: false`", source.Quote(d.text))
	}
	place := other.pos
	place.File = filepath.Base(place.File)
	s.report.Addf(d.pos, "%s needs the Go name %s, and so does %s at %s; %s", d, name, other, place, advice)
}
