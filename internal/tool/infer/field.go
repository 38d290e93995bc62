package infer

import (
	"fmt"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// key returns what the column becomes as the collection's key, or as a part of it.
func (c *column) key() Field {
	f := Field{Type: "string", Seen: "text of up to " + count(c.longest, "byte")}
	integer, isInteger := c.number.key()
	switch {
	case c.blanks > 0:
	case c.kinds&setOf(tabular.Object) != 0:
		f.Seen = "the text within an object"
	case isInteger && !c.spelled.mayMerge() && (!c.live || !c.spelled.respelled):
		f = integer
	case !c.notUUIDs:
		f = Field{Type: "uuid", Seen: "UUIDs"}
	}
	f.from = c
	return f
}

// field returns what the column becomes in a record. In JSON, a column may have fewer cells than there are rows.
func (c *column) field(rows int64) Field {
	f, isTyped := c.typedField()
	absent := rows - c.cells + c.blanks
	if !isTyped {
		f = c.untypedField()
		absent = rows - c.cells + c.nulls
	}
	f.from = c
	if absent > 0 && f.Item == nil && f.Type != "json" { // Those two have an empty value for it.
		f.optional = true
		f.Seen += fmt.Sprintf(", %d absent", absent)
	}
	return f
}

// typedField returns a field whose cells are not kept as text, or false if no such field holds every cell.
func (c *column) typedField() (Field, bool) {
	switch {
	case c.blanks == c.cells:
		return Field{}, false
	case !c.notIPs:
		return Field{Type: "ip", Seen: "IP addresses", bytes: 17}, true
	case c.number.certain() && !c.looksLikeVersions():
		return c.number.field(c)
	case c.time.certain():
		return c.time.field()
	case !c.notUUIDs:
		return Field{Type: "uuid", Seen: "UUIDs", bytes: 16}, true
	case !c.notHex && c.hasLetter:
		size := c.hexDigits / 2
		return Field{Type: "hex", Settings: []string{fmt.Sprint("size: ", size)}, Seen: count(c.hexDigits, "hex digit"), bytes: size + 1}, true
	}
	// One short word is not enough evidence: a column that is all NO may be a country.
	isBool := c.bools != nil && (c.boolsInFull || len(c.bools) == 2)
	return Field{Type: "bool", Seen: "true or false", bytes: 1}, isBool
}

// looksLikeVersions reports whether the column tells 1.1 from 1.10, and no one has said that it holds numbers.
func (c *column) looksLikeVersions() bool {
	return c.spelled.fractions != nil && c.kinds&setOf(tabular.Cell) != 0 && (c.live || c.spelling.DecimalMark == 0)
}

func (c *column) untypedField() Field {
	const notText = 1<<tabular.Number | 1<<tabular.Boolean | 1<<tabular.Object | 1<<tabular.Array
	switch {
	case c.hasOnly(tabular.Object):
		return c.recordField()
	case c.hasOnly(tabular.Array):
		return c.listField()
	case c.hasOnly(tabular.Number):
		return c.jsonField("no type of number keeps every digit")
	case c.kinds&notText != 0 && c.kinds&setOf(tabular.Cell) == 0:
		return c.jsonField("the values are of different types, or very deep")
	}
	return c.textField()
}

func (c *column) recordField() Field {
	if reason := c.object.objection(); reason != "" {
		return c.jsonField(reason)
	}
	return Field{Fields: c.object.fields(), Seen: "an object"}
}

func (c *column) listField() Field {
	switch {
	case c.array.irregular != "":
		return c.jsonField(c.array.irregular)
	case c.array.longest == 0:
		return c.jsonField("the arrays are empty")
	}
	return c.array.field("list")
}

func (c *column) jsonField(reason string) Field {
	f := Field{Type: "json", Seen: "JSON of up to " + count(c.longestJSON, "byte") + ", since " + reason, longest: c.longestJSON, from: c}
	f.leaveRoom(usualRoom)
	return f
}

// textField returns an enum, a string, or bytes if some text is not UTF-8.
func (c *column) textField() Field {
	labels := c.labels.closed()
	size := len(strings.Join(labels, `", "`))
	if labels != nil && c.labelBytes+size <= maxLabelBytes {
		c.labelBytes += size
		return Field{Labels: labels, Seen: "an enum of " + count(len(labels), "label"), bytes: 1}
	}
	f := Field{Type: "string", Seen: "text of up to " + count(c.longest, "byte"), longest: c.longest}
	switch {
	case c.longest == 0:
		f.Seen = "always empty"
	case c.notUTF8 && c.live:
		f.Type = "bytes"
		f.Seen = "binary data of up to " + count(c.longest, "byte")
	}
	f.leaveRoom(usualRoom)
	return f
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
