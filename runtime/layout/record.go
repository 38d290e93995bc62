package layout

import "iter"

// Record describes how a value is stored. Its fixed-width fields come first, packed most significant bit
// first and padded with zero bits to a whole byte. The variable fields follow in the order of Fields.
// A string, bytes, JSON text or an IP address comes after its length as a uvarint, unless it is the last
// variable field of a record that is inside no other. It then runs to the end.
//
// All-zero bits decode to the Go zero value, and the zero value fits every field.
type Record struct {
	// Name is empty when the value is a bare field type; it is then one field, "value", with ID 1.
	Name   string  `json:"name,omitempty"`
	Fields []Field `json:"fields,omitempty"` // in stored order, with those that are Added last

	// Extensible lets the record gain fields, and its variable fields a higher Max, under one fingerprint.
	Extensible bool `json:"extensible,omitempty"`
}

// Field is one field of a record. An Optional field starts with a bit that is 1 when it is present,
// and is all zeros when it is not. A variable field has only that bit in the fixed-width part. A field
// with a Count repeats its element that many times.
type Field struct {
	ID   int      `json:"id"` // from the lock: it outlives renames and versions, and is never reused
	Name string   `json:"name"`
	Was  []string `json:"was,omitempty"` // former names, oldest first
	Type Type     `json:"type"`

	Offset   int  `json:"offset,omitempty"` // of the first bit; 0 for a field of no [Field.Width]
	Bits     int  `json:"bits,omitempty"`   // of one element, without the presence bit; 0 for a variable field
	Count    int  `json:"count,omitempty"`
	Optional bool `json:"optional,omitempty"`

	// Min and Max are inclusive. A decimal counts in 10^-Places and a time in Units since 1970.
	// For a variable field, Max is the greatest length in bytes, or the most items of a list or a set.
	Min    int64  `json:"min,omitempty"`
	Max    int64  `json:"max,omitempty"`
	Places int    `json:"places,omitempty"`
	Unit   string `json:"unit,omitempty"` // "ns", "us", "ms", "s", "m", "h" or "d"

	Enum   *Labels `json:"enum,omitempty"`
	Parent int     `json:"parent,omitempty"` // ID of the enum field whose code picks this one's table

	// Inner is the record of a [Nested] field. For a list or a set, it is the bare value that each item is.
	Inner *Record `json:"inner,omitempty"`

	// Added is set for a field that an Extensible record gained after its version was locked. Such a field is
	// stored as [Field.Alone] describes, under its ID, and only if it is not zero.
	Added bool `json:"added,omitempty"`
}

// Item describes each item of a list or a set. It is nil for any other field.
func (f *Field) Item() *Field {
	if f.Inner == nil || f.Type == Nested || len(f.Inner.Fields) == 0 {
		return nil
	}
	return &f.Inner.Fields[0]
}

// Alone returns the record that has nothing but this field.
func (f *Field) Alone() *Record {
	alone := *f
	alone.Offset = 0
	alone.Added = false
	return &Record{Fields: []Field{alone}}
}

// All yields each field of the record, and after each the fields within it, at any depth.
func (r *Record) All() iter.Seq[*Field] {
	return func(yield func(*Field) bool) { r.each(yield) }
}

func (r *Record) each(yield func(*Field) bool) bool {
	for i := range r.Fields {
		f := &r.Fields[i]
		if !yield(f) || f.Inner != nil && !f.Inner.each(yield) {
			return false
		}
	}
	return true
}

// Field returns the field with that ID, or nil.
func (r *Record) Field(id int) *Field {
	for i := range r.Fields {
		if r.Fields[i].ID == id {
			return &r.Fields[i]
		}
	}
	return nil
}

// Labels gives an enum's codes their text.
type Labels struct {
	Name string `json:"name"`
	// Tables holds one table for each code of the parent enum that has any, or, for a plain enum,
	// one table with Parent 0.
	Tables []Table `json:"tables"`
}

// Table lists labels by code. A code is permanent.
type Table struct {
	Parent  uint32              `json:"parent,omitempty"`
	Labels  []string            `json:"labels"`            // Labels[i] has code i+1
	Retired []uint32            `json:"retired,omitempty"` // codes whose label has left the schema
	Was     map[uint32][]string `json:"was,omitempty"`     // former labels by code, oldest first
}
