package fieldtext

import (
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/shardgen/shardgen/runtime/layout"
)

// english groups the digits of long numbers.
var english = message.NewPrinter(language.English)

// Describe says in words which values a field of a validated record holds.
func Describe(f *layout.Field) string {
	var words string
	switch f.Shape() {
	case layout.Single:
		words = coderOf(f.Type).describe(f)
	case layout.FixedArray:
		words = english.Sprintf("%d × %s", f.Count, coderOf(f.Type).describe(f))
	case layout.VariableLength:
		words = english.Sprintf("%s of up to %d bytes", f.Type, f.Max)
	}
	if f.Optional {
		return "optional " + words
	}
	return words
}

// FullestTable returns the table of an enum that has given out the most codes, retired ones included.
func FullestTable(labels *layout.Labels) (fullest layout.Table) {
	for _, table := range labels.Tables {
		if len(table.Labels) > len(fullest.Labels) {
			fullest = table
		}
	}
	return fullest
}
