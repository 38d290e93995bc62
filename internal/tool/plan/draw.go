package plan

import (
	"fmt"
	"slices"
	"strings"
)

// rowBits at two columns each leave room for a row's offset within 80 columns.
const rowBits = 32

// Draw returns the lines of a picture of the fixed-width part, each under 80 columns. Spare bits are
// dots, and a run of rows that one field fills is drawn as one row.
func (r Record) Draw() []string {
	fields := slices.DeleteFunc(slices.Clone(r.Fields), func(f Field) bool { return f.Bits == 0 })
	if len(fields) == 0 {
		return nil
	}
	end := 8 * r.Bytes
	if r.Spare > 0 {
		fields = append(fields, Field{Offset: end - r.Spare, Bits: r.Spare})
	}
	gutter := len(fmt.Sprint(end))
	margin := strings.Repeat(" ", gutter+1)
	ruler := margin + " "
	for bit := 0; bit < min(end, rowBits); bit += 8 {
		ruler += fmt.Sprintf("%-16d", bit)
	}
	border := func(bits int) string { return margin + "+" + strings.Repeat("-+", bits) }
	lines := []string{strings.TrimRight(ruler, " "), border(min(end, rowBits))}
	for at := 0; at < end; {
		for fields[0].end() <= at {
			fields = fields[1:]
		}
		row, next := drawRow(fields, at, end)
		lines = append(lines, fmt.Sprintf("%*d %s", gutter, at, row), border(min(next-at, rowBits)))
		at = next
	}
	return lines
}

// end is the offset of the first bit after the field.
func (f Field) end() int { return f.Offset + f.Bits }

// drawRow draws the row that starts at a bit of fields[0], and returns the bit at which the next row
// starts. End is the number of bits in the picture.
func drawRow(fields []Field, start, end int) (row string, next int) {
	if rows := (fields[0].end() - start) / rowBits; rows > 1 {
		name := english.Sprintf("%s (%d rows)", fields[0].Name, rows)
		return ":" + cell(name, rowBits) + ":", start + rows*rowBits
	}
	next = min(end, start+rowBits)
	row = "|"
	for _, f := range fields {
		if f.Offset >= next {
			break
		}
		row += cell(f.Name, min(next, f.end())-max(start, f.Offset)) + "|"
	}
	return row, next
}

// cell centres as much of a name as fits. Without a name the bits are spare.
func cell(name string, bits int) string {
	width := 2*bits - 1
	if name == "" {
		return strings.Repeat(". ", bits)[:width]
	}
	letters := []rune(name)
	letters = letters[:min(len(letters), width)]
	room := width - len(letters)
	return strings.Repeat(" ", room/2) + string(letters) + strings.Repeat(" ", room-room/2)
}
