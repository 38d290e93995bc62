package model

import "github.com/shardgen/shardgen/runtime/layout"

// Enum is a named set of labels.
type Enum struct {
	Name   string
	Doc    []string
	Bits   int     // of its own code, 1 to 32
	Parent *Enum   // nil for a plain enum; a parent has no parent
	GoType string  // "uint8" to "uint64": the smallest that holds Bits, plus the parent's
	Labels []Label // those in the schema now, by parent's code and then by code

	// Layout also holds retired and former labels. Every field of this enum points to it.
	Layout *layout.Labels

	ParseFunc string // ParseCountry
	LabelsVar string // unexported, for Layout
	CodesVar  string // unexported, for a table from label to value
}

// Label is one value of an enum.
type Label struct {
	Text       string // as typed, without the parent's: "WA"
	Doc        []string
	Code       uint32 // its own code, from 1
	ParentText string // "US"; empty in a plain enum
	ParentCode uint32
	Value      uint64 // the Go value: ParentCode<<Bits | Code
	Const      string // StateUSWA; empty under `constants: false`
}

// Record is the type of a value: a struct, or a bare field type.
type Record struct {
	Name   string // of the struct type; empty for a bare value, which has one field
	Doc    []string
	Fields []*Field      // in the schema's order, which is the struct's; never empty
	Layout layout.Record // in stored order

	// IsCounter is set for a bare value that is one integer and is never absent, so that Incr applies to it.
	IsCounter bool

	SizeConst  string // LocationSize, the bytes of the fixed-width part; empty for a bare value or an earlier layout's
	AppendFunc string // unexported, for func(v V, dst []byte) ([]byte, error)
	DecodeFunc string // unexported, for func(src []byte) (V, error)
}

// Bare reports whether the value is a field type with no struct around it.
func (r *Record) Bare() bool { return r.Name == "" }

// Field is one field of a record.
type Field struct {
	Name   string // of the struct field; Layout.Name is the name as typed
	Doc    []string
	Layout *layout.Field // points into the record's Layout.Fields

	Enum     *Enum    // nil unless it is an enum
	Parent   *Field   // the field of Enum.Parent in the same record, which has no count and is not optional
	Children []*Field // the fields whose Parent this is; they have no count and are not optional either

	OffsetConst string // LocationCountryOffset; empty for a variable field or a bare value
	WidthConst  string // LocationCountryWidth; likewise
}

// Sample is a stored value, recorded when its layout version was first locked. An object's is a whole
// record of the layout's present properties, and is made anew when they change.
type Sample struct{ Bytes []byte }
