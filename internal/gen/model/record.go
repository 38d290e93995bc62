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

	// AnyMax is set for an extensible record, and for the bare values of its fields: its added fields and the items
	// of its lists. These are encoded and decoded past their max, which CheckFunc checks.
	AnyMax bool

	SizeConst string // LocationSize, the bytes of the fixed-width part; empty for a bare value or an earlier layout's

	// These functions are unexported. One that the record does not need has no name.
	AppendFunc      string // func(v V, dst []byte) ([]byte, error)
	DecodeFunc      string // func(src []byte) (V, error)
	AppendInnerFunc string // like AppendFunc, for a record of variable width that other bytes may follow
	CutFunc         string // func(src []byte) (V, rest []byte, error), which undoes that
	CheckFunc       string // func(v V) error
	PastMaxFunc     string // like AppendFunc without CheckFunc, for an extensible record

	// HasJSON is set for a record that marshals under the schema's names. JSONType is set for it and for every record
	// within it, and is the unexported struct that has those names as tags.
	HasJSON  bool
	JSONType string
}

// Bare reports whether the value is a field type with no struct around it.
func (r *Record) Bare() bool { return r.Name == "" }

// PlainRecord returns the record that a bare value is, unless it has a count or is optional. Otherwise it returns nil.
func (r *Record) PlainRecord() *Record {
	if l := r.Fields[0].Layout; r.Bare() && l.Type == layout.Nested && l.Count == 0 && !l.Optional {
		return r.Fields[0].Inner
	}
	return nil
}

// Field is one field of a record.
type Field struct {
	Name   string // of the struct field; Layout.Name is the name as typed
	Doc    []string
	Layout *layout.Field // points into the record's Layout.Fields

	Enum     *Enum    // nil unless it is an enum
	Parent   *Field   // the field of Enum.Parent in the same record, which has no count and is not optional
	Children []*Field // the fields whose Parent this is; they have no count and are not optional either

	Key   *Key    // the named key that is the field's type, or nil
	Inner *Record // a nested record, or the bare value that each item of a list or a set is
	Alone *Record // an added field as a bare value

	OffsetConst string // LocationCountryOffset; empty for a variable or added field, or a bare value
	WidthConst  string // LocationCountryWidth; likewise
}

// Sample is a stored value, recorded when its layout version was first locked. An object's is a whole
// record of the layout's present properties, and is made anew when they change.
type Sample struct{ Bytes []byte }
