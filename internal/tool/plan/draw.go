package plan

import (
	"fmt"
	"slices"
	"strings"
)

// rowBits at two columns each leave room for a row's offset within 80 columns.
const rowBits = 32

// Draw returns the lines of a picture of the fixed-width part, each under 80 columns. Spare bits are
// dots, and a run of rows that one field fills is drawn as one.
func (r Record) Draw() (lines []string) {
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
	lines = []string{strings.TrimRight(ruler, " "), border(min(end, rowBits))}
	for at := 0; at < end; {
		for fields[0].Offset+fields[0].Bits <= at {
			fields = fields[1:]
		}
		row, next := "|", min(end, at+rowBits)
		if rows := (fields[0].Offset + fields[0].Bits - at) / rowBits; rows > 1 {
			row, next = ":"+cell(english.Sprintf("%s (%d rows)", fields[0].Name, rows), rowBits)+":", at+rows*rowBits
		} else {
			for i := 0; i < len(fields) && fields[i].Offset < next; i++ {
				f := fields[i]
				row += cell(f.Name, min(next, f.Offset+f.Bits)-max(at, f.Offset)) + "|"
			}
		}
		lines = append(lines, fmt.Sprintf("%*d %s", gutter, at, row), border(min(next-at, rowBits)))
		at = next
	}
	return lines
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
