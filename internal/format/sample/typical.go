package sample

import "github.com/shardgen/shardgen/runtime/layout"

// typicalNumber is the value of an integer field that is wide enough for it.
const typicalNumber = 999_999

// Typical makes a record that stands in for real data in an estimate of memory. Its optional fields are
// present, its integers have up to six digits, and its variable fields are a quarter full.
func Typical(r *layout.Record) []layout.Value {
	return eachField(r, func(f *layout.Field, c coder) layout.Value { return fillWith(f, c.typical(f)) })
}
