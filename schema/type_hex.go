package schema

import (
	"fmt"

	"github.com/shardgen/shardgen/runtime/layout"
)

type hexCoder struct{}

func (hexCoder) traits() typeTraits {
	return typeTraits{names: map[string]int{"hex": 0}, yields: true, settings: []string{"size"}}
}

func (hexCoder) read(f *fieldDecl, s *fieldSettings) {
	n := s.Get("size")
	if n == nil {
		s.reportMissing("size, which is half the number of its digits", "size: 16")
		return
	}
	if size := readSize(n, "size"); size > 0 {
		f.layout.Bits = 8*int(size) + 1
	}
}

func (hexCoder) describe(f *layout.Field, _ lockNames) string {
	return fmt.Sprint("hex of size ", f.Bits/8)
}

func (hexCoder) goType(*layout.Field, goNames) string { return "string" }
