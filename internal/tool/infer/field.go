package infer

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// key returns what the column becomes as the collection's key.
func (c *column) key() Field {
	f := c.keyType()
	f.Column = c.name
	f.Name = "key"
	return f
}

func (c *column) keyType() Field {
	text := Field{Type: "string", Seen: "text of up to " + count(c.longest, "byte")}
	if c.blanks > 0 {
		return text
	}
	if integer, ok := c.number.key(); ok {
		return integer
	}
	if !c.notUUIDs {
		return Field{Type: "uuid", Seen: "UUIDs"}
	}
	return text
}

// field returns what the column becomes in the record. It subtracts the bytes of an enum's labels from
// labelRoom. In JSON, a column may have fewer cells than the table has rows.
func (c *column) field(rows int64, labelRoom *int) Field {
	absent := rows - c.cells
	f, ok := c.typedField()
	if ok {
		absent += c.blanks
	} else {
		f = c.textField(labelRoom)
	}
	if absent > 0 && f.Type != "string" {
		f.Settings = append(f.Settings, "optional: true")
		f.bytes++
		f.Seen += fmt.Sprintf(", %d absent", absent)
	}
	f.Column = c.name
	return f
}

// typedField returns a number, a time, a UUID or a bool, or false if none of them holds every cell.
func (c *column) typedField() (Field, bool) {
	switch {
	case c.blanks == c.cells:
		return Field{}, false
	case c.number.certain():
		return c.number.field(c.name)
	case c.time.certain():
		return c.time.field()
	case !c.notUUIDs:
		return Field{Type: "uuid", Seen: "UUIDs", bytes: 16}, true
	}
	// One short word is not enough evidence: a column that is all NO may be a country.
	isBool := c.bools != nil && (c.boolsInFull || len(c.bools) == 2)
	return Field{Type: "bool", Seen: "true or false", bytes: 1}, isBool
}

// textField returns an enum or a string.
func (c *column) textField(labelRoom *int) Field {
	labels := slices.Sorted(maps.Keys(c.labels))
	size := len(strings.Join(labels, `", "`))
	repeatsEnough := len(labels) > 0 && int64(len(labels)*rowsPerLabel) <= c.cells-c.empty
	if repeatsEnough && size <= *labelRoom && c.ambiguity() == nil {
		*labelRoom -= size
		return Field{Labels: labels, Seen: "an enum of " + count(len(labels), "label"), bytes: 2}
	}
	f := Field{Type: "string", Seen: "text of up to " + count(c.longest, "byte"), longest: c.longest}
	if c.empty == c.cells {
		f.Seen = "always empty"
	}
	f.setMax(int(roundUp(max(2*float64(c.longest), 20))))
	return f
}

// setMax sets the greatest length of a string.
func (f *Field) setMax(length int) {
	lengthPrefix := len(binary.AppendUvarint(nil, uint64(length)))
	f.Settings = []string{fmt.Sprint("max: ", length)}
	f.bytes = length + lengthPrefix
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
