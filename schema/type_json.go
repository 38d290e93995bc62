package schema

import (
	"github.com/shardgen/shardgen/runtime/layout"
)

type jsonCoder struct{}

func (jsonCoder) traits() typeTraits {
	return typeTraits{names: map[string]int{"json": 0}, yields: true, variable: true, settings: []string{"max"}}
}

func (jsonCoder) read(f *fieldDecl, s *fieldSettings) {
	n := s.Get("max")
	if n == nil {
		s.reportMissing("max, in bytes", "max: 4KiB")
		return
	}
	f.layout.Max = readSize(n, "max")
}

func (jsonCoder) describe(f *layout.Field, _ lockNames) string { return "json" + describeLength(f) }

func (jsonCoder) goType(*layout.Field, goNames) string { return "json.RawMessage" }
