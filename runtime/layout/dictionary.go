package layout

import (
	"cmp"
	"strconv"
	"strings"
)

// Dictionary is for generated code. It turns an enum's values into text and back, and is safe for
// concurrent use. A child enum's value is its parent's code followed by its own, and its text is
// both labels, as in "US/WA". The text of 0 is empty, and that of a code with no label is like "#17".
type Dictionary struct {
	name   string
	bits   int
	parent *Dictionary
	tables map[uint64]*tableIndex // by parent code
}

// NewDictionary is for generated code. The parent is nil for a plain enum. The labels must not
// change afterwards.
func NewDictionary(labels *Labels, bits int, parent *Dictionary) *Dictionary {
	d := &Dictionary{name: labels.Name, bits: bits, parent: parent, tables: make(map[uint64]*tableIndex, len(labels.Tables))}
	for i := range labels.Tables {
		d.tables[uint64(labels.Tables[i].Parent)] = newTableIndex(&labels.Tables[i])
	}
	return d
}

func (d *Dictionary) table(parent uint64) *tableIndex { return cmp.Or(d.tables[parent], noLabels) }

// Known reports whether v has a label that is not retired.
func (d *Dictionary) Known(v uint64) bool { return d.table(v >> d.bits).live(v & maxCode(d.bits)) }

// Lookup returns the known value with that label. The parent is 0 for a plain enum.
func (d *Dictionary) Lookup(parent uint64, label string) (uint64, error) {
	t := d.table(parent)
	if code := t.find(label); t.live(code) {
		return parent<<d.bits | code, nil
	}
	return 0, d.noLabel(parent, label)
}

// Text returns the text of v, which [UnmarshalEnum] reads back if v fits the enum's bits.
func (d *Dictionary) Text(v uint64) string {
	if v == 0 {
		return ""
	}
	if d.parent == nil {
		return d.label(0, v)
	}
	parent := v >> d.bits
	head := d.parent.label(0, parent)
	tail := "/" + d.label(parent, v&maxCode(d.bits))
	if strings.Contains(head, "/") {
		if back, err := d.value(head + tail); err != nil || back != v {
			head = d.parent.number(0, parent) // the slash in the label made the text ambiguous
		}
	}
	return head + tail
}

// value reads what [Dictionary.Text] writes, retired labels and bare codes included.
func (d *Dictionary) value(text string) (uint64, error) {
	if d.parent == nil || text == "" {
		if code, ok := d.code(0, text); ok {
			return code, nil
		}
		return 0, d.noLabel(0, text)
	}
	for i := range len(text) {
		if text[i] != '/' {
			continue
		}
		if parent, ok := d.parent.code(0, text[:i]); ok {
			if code, ok := d.code(parent, text[i+1:]); ok && code != 0 {
				return parent<<d.bits | code, nil
			}
		}
	}
	return 0, d.noLabel(0, text)
}

// label returns the code's own label if that leads back to it, and otherwise its number.
func (d *Dictionary) label(parent, code uint64) string {
	if t := d.table(parent); t.has(code) && t.find(t.labels[code-1]) == code {
		return t.labels[code-1]
	}
	return d.number(parent, code)
}

// number writes a code as "#17", with as many leading zeros as it takes to differ from every label.
func (d *Dictionary) number(parent, code uint64) string {
	text := "#" + strconv.FormatUint(code, 10)
	for d.table(parent).find(text) != 0 {
		text = "#0" + text[1:]
	}
	return text
}

// code undoes [Dictionary.label]. Empty text is code 0.
func (d *Dictionary) code(parent uint64, text string) (uint64, bool) {
	if code := d.table(parent).find(text); code != 0 || text == "" {
		return code, true
	}
	if text[0] != '#' {
		return 0, false
	}
	code, err := strconv.ParseUint(text[1:], 10, d.bits)
	return code, err == nil
}

// UnmarshalEnum is for generated code. It sets e to the value of the text, or leaves it alone.
func UnmarshalEnum[E ~uint8 | ~uint16 | ~uint32 | ~uint64](e *E, d *Dictionary, text []byte) error {
	v, err := d.value(string(text))
	if err == nil {
		*e = E(v)
	}
	return err
}
