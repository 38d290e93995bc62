package keytype

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// A composite key's text is its parts' texts as one row of CSV. It is part of the stored format, since it
// names Redis keys and is what a HyperLogLog counts. Package csv would not do: it reads CR LF as LF.

// formatComposite writes damaged bytes in hex. That text has no comma, so it is no key's text.
func (t Type) formatComposite(key Key) string {
	values, err := t.Split(make([]Key, 0, MaxParts), key)
	if err != nil {
		return "0x" + hex.EncodeToString([]byte(key.Text))
	}
	cells := make([]string, len(values))
	for i, part := range t.Parts() {
		cells[i] = part.Type.Format(values[i])
	}
	return JoinRow(cells)
}

// JoinRow writes texts as one row of CSV.
func JoinRow(texts []string) string {
	var row strings.Builder
	for i, text := range texts {
		if i > 0 {
			row.WriteByte(',')
		}
		if strings.ContainsAny(text, ",\"\r\n") {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		row.WriteString(text)
	}
	return row.String()
}

// quoteComposite leaves the text as the command line takes it, unless it is long or cannot be printed.
func (t Type) quoteComposite(key Key) string {
	text := t.formatComposite(key)
	plain := strings.NewReplacer(`"`, "", `\`, "").Replace(text)
	if len(text) <= quotedBytes && strconv.Quote(plain) == `"`+plain+`"` {
		return text
	}
	return quoteText(text)
}

func (t Type) parseComposite(text string) (Key, error) {
	texts, ok := splitRow(text)
	switch {
	case !ok:
		return Key{}, fmt.Errorf("%w: %s has a stray quote; put the whole part in double quotes, and double each quote inside it",
			fault.ErrOutOfRange, quoteText(text))
	case len(texts) != len(t.Parts()):
		return Key{}, fmt.Errorf("%w: %s does not have %d parts; write %s, with double quotes around a part that holds a comma",
			fault.ErrOutOfRange, quoteText(text), len(t.Parts()), strings.Join(t.PartNames(), ","))
	}
	values := make([]Key, len(texts))
	for i, part := range t.Parts() {
		value, err := part.Type.Parse(texts[i])
		if err != nil {
			return Key{}, fmt.Errorf("%w (the part %s)", err, part.Name)
		}
		values[i] = value
	}
	key := t.Join(values)
	return key, key.Check()
}

// PartNames lists the names of a composite type's parts.
func (t Type) PartNames() (names []string) {
	for _, part := range t.Parts() {
		names = append(names, part.Name)
	}
	return names
}

// splitRow returns the cells of one row of CSV, byte for byte. It reports false for a misplaced quote.
func splitRow(row string) (cells []string, ok bool) {
	for {
		cell, rest, ok := cutCell(row)
		if !ok {
			return nil, false
		}
		cells = append(cells, cell)
		if rest == "" {
			return cells, true
		}
		row, ok = strings.CutPrefix(rest, ",")
		if !ok {
			return nil, false
		}
	}
}

// cutCell returns a row's first cell, and the row from the end of that cell on.
func cutCell(row string) (cell, rest string, ok bool) {
	if !strings.HasPrefix(row, `"`) {
		cell, _, _ = strings.Cut(row, ",")
		return cell, row[len(cell):], !strings.Contains(cell, `"`)
	}
	var runs []string // of text between doubled quotes
	for rest = row; strings.HasPrefix(rest, `"`); {
		var run string
		run, rest, ok = strings.Cut(rest[1:], `"`)
		runs = append(runs, run)
	}
	return strings.Join(runs, `"`), rest, ok
}
