package layout

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/shardgen/shardgen/internal/fault"
)

// Dictionary is for generated code. It turns an enum's values into text and back, and is safe for
// concurrent use. A child enum's value is its parent's code followed by its own, and its text is
// both labels, as in "US/WA". The text of 0 is empty, and that of a code with no label is like "#17".
type Dictionary struct {
	name   string
	bits   int
	parent *Dictionary
	index  func() *labelIndex
}

type labelIndex struct {
	labels  map[uint64][]string // by parent code
	codes   map[scopedLabel]uint64
	retired map[uint64]bool // by value
}

type scopedLabel struct {
	parent uint64
	label  string
}

// NewDictionary is for generated code. The parent is nil for a plain enum. Labels are indexed at
// first use, and must not change.
func NewDictionary(labels *Labels, bits int, parent *Dictionary) *Dictionary {
	return &Dictionary{labels.Name, bits, parent, sync.OnceValue(func() *labelIndex { return indexLabels(labels, bits) })}
}

func indexLabels(labels *Labels, bits int) *labelIndex {
	x := &labelIndex{map[uint64][]string{}, map[scopedLabel]uint64{}, map[uint64]bool{}}
	for _, t := range labels.Tables {
		parent := uint64(t.Parent)
		x.labels[parent] = t.Labels
		for _, code := range t.Retired {
			x.retired[parent<<bits|uint64(code)] = true
		}
		for i, label := range t.Labels {
			key, code := scopedLabel{parent, label}, uint64(i+1)
			if x.codes[key] == 0 || !x.retired[parent<<bits|code] {
				x.codes[key] = code
			}
		}
	}
	return x
}

// Known reports whether v has a label that is not retired.
func (d *Dictionary) Known(v uint64) bool {
	x, code := d.index(), v&maxCode(d.bits)
	return code != 0 && code <= uint64(len(x.labels[v>>d.bits])) && !x.retired[v]
}

// Lookup returns the known value with that label. The parent is 0 for a plain enum.
func (d *Dictionary) Lookup(parent uint64, label string) (uint64, error) {
	if v := parent<<d.bits | d.index().codes[scopedLabel{parent, label}]; d.Known(v) && v>>d.bits == parent {
		return v, nil
	}
	return 0, d.noLabel(parent, label)
}

func (d *Dictionary) noLabel(parent uint64, label string) error {
	under := ""
	if d.parent != nil && parent != 0 {
		under = fmt.Sprintf(" under %s %s", d.parent.name, d.parent.Text(parent))
	}
	return fmt.Errorf("%q is %w: %s has no such label%s", label, fault.ErrOutOfRange, d.name, under)
}

// Text returns the text of v, which [Dictionary.Value] reads back if v fits the enum's bits.
func (d *Dictionary) Text(v uint64) string {
	if v == 0 {
		return ""
	}
	if d.parent == nil {
		return d.label(0, v)
	}
	parent := v >> d.bits
	head, tail := d.parent.label(0, parent), "/"+d.label(parent, v&maxCode(d.bits))
	if strings.Contains(head, "/") {
		if back, err := d.Value(head + tail); err != nil || back != v {
			head = d.parent.number(0, parent) // the slash in the label made the text ambiguous
		}
	}
	return head + tail
}

// Value reads what [Dictionary.Text] writes, retired labels and bare codes included.
func (d *Dictionary) Value(text string) (uint64, error) {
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
	x := d.index()
	if labels := x.labels[parent]; code-1 < uint64(len(labels)) && x.codes[scopedLabel{parent, labels[code-1]}] == code {
		return labels[code-1]
	}
	return d.number(parent, code)
}

// number spells a code, with as many leading zeros as it takes to differ from every label.
func (d *Dictionary) number(parent, code uint64) string {
	text := "#" + strconv.FormatUint(code, 10)
	for d.index().codes[scopedLabel{parent, text}] != 0 {
		text = "#0" + text[1:]
	}
	return text
}

func (d *Dictionary) code(parent uint64, text string) (uint64, bool) {
	if code := d.index().codes[scopedLabel{parent, text}]; code != 0 || text == "" {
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
	v, err := d.Value(string(text))
	if err == nil {
		*e = E(v)
	}
	return err
}
