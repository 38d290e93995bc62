package schema

import (
	"fmt"

	"github.com/shardgen/shardgen/runtime/layout"
)

type bytesCoder struct{}

func (bytesCoder) traits() typeTraits {
	return typeTraits{names: map[string]int{"bytes": 0}, settings: []string{"size", "max"}}
}

func (bytesCoder) read(f *fieldDecl, s *fieldSettings) { readLength(f, s) }

func (bytesCoder) describe(f *layout.Field, _ lockNames) string { return "bytes" + describeLength(f) }

func (bytesCoder) goType(f *layout.Field, _ goNames) string {
	if f.Shape() == layout.VariableLength {
		return "[]byte"
	}
	return fmt.Sprintf("[%d]byte", f.Bits/8)
}

// readLength reads the size or max of a string or bytes.
func readLength(f *fieldDecl, s *fieldSettings) {
	size := s.Get("size")
	maxSize := s.Get("max")
	switch {
	case size != nil && maxSize != nil:
		s.Key("max").Errorf("%s has both size (a fixed width) and max (a variable one); keep one", f)
	case size != nil:
		f.layout.Bits = 8 * int(readSize(size, "size"))
	case maxSize != nil:
		f.layout.Max = readSize(maxSize, "max")
	default:
		s.reportMissing("max (a variable width) or size (a fixed one), in bytes", "max: 100")
	}
}

// describeLength describes what [readLength] reads.
func describeLength(f *layout.Field) string {
	if f.Shape() == layout.VariableLength {
		return fmt.Sprintf(" of max %d", f.Max)
	}
	return fmt.Sprintf(" of size %d", f.Bits/8)
}
