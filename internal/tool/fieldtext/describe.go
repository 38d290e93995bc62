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
	case layout.Single, layout.VariableLength:
		words = coderOf(f.Type).describe(f)
	case layout.FixedArray:
		words = english.Sprintf("%d × %s", f.Count, coderOf(f.Type).describe(f))
	}
	if f.Optional {
		words = "optional " + words
	}
	if f.Added {
		words = "added: " + words
	}
	return words
}

// describeLength describes a field that is a number of bytes.
func describeLength(f *layout.Field) string {
	if f.Variable() {
		return english.Sprintf("%s of up to %d bytes", f.Type, f.Max)
	}
	return english.Sprintf("%s of %d bytes", f.Type, f.Bits/8)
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
