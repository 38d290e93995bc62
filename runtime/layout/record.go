package layout

// Record describes how a value is stored. Its fixed-width fields come first, packed most significant bit
// first and padded with zero bits to a whole byte. The variable fields follow in the order of Fields,
// each after its length as a uvarint, except the last, which runs to the end.
//
// All-zero bits decode to the Go zero value, and the zero value fits every field.
type Record struct {
	// Name is empty when the value is a bare field type; it is then one field, "value", with ID 1.
	Name   string  `json:"name,omitempty"`
	Fields []Field `json:"fields,omitempty"` // in stored order
}

// Field is one field of a record. An Optional field starts with a bit that is 1 when it is present,
// and is all zeros when it is not. A field with a Count repeats its element that many times.
type Field struct {
	ID   int      `json:"id"` // from the lock: it outlives renames and versions, and is never reused
	Name string   `json:"name"`
	Was  []string `json:"was,omitempty"` // former names, oldest first
	Type Type     `json:"type"`

	Offset   int  `json:"offset,omitempty"` // of the first bit; 0 for a variable field
	Bits     int  `json:"bits,omitempty"`   // of one element, without the presence bit; 0 for a variable field
	Count    int  `json:"count,omitempty"`
	Optional bool `json:"optional,omitempty"`

	// Min and Max are inclusive. A decimal counts in 10^-Places and a time in Units since 1970.
	// For a variable field, Max is the greatest length in bytes.
	Min    int64  `json:"min,omitempty"`
	Max    int64  `json:"max,omitempty"`
	Places int    `json:"places,omitempty"`
	Unit   string `json:"unit,omitempty"` // "ns", "us", "ms", "s", "m", "h" or "d"

	Enum   *Labels `json:"enum,omitempty"`
	Parent int     `json:"parent,omitempty"` // ID of the enum field whose code picks this one's table
}

// Width is the number of bits that the field takes from Offset on, and 0 for a variable field.
func (f *Field) Width() int {
	width := f.Bits * max(f.Count, 1)
	if f.Optional {
		width++
	}
	return width
}

// Size is the length in bytes of the fixed-width part.
func (r *Record) Size() int {
	end := 0
	for i := range r.Fields {
		end = max(end, r.Fields[i].Offset+r.Fields[i].Width())
	}
	return (end + 7) / 8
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
