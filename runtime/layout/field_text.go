package layout

import (
	"fmt"
	"strconv"
	"strings"
)

// TypeText says in words how a field is stored, as in "uint16" or "string (max 20, optional)".
func (f *Field) TypeText() string {
	var settings []string
	note := func(isSet bool, setting string) {
		if isSet {
			settings = append(settings, setting)
		}
	}
	text := string(f.Type)
	switch {
	case f.Item() != nil:
		text += " of " + f.Item().TypeText()
	case f.Inner != nil:
		text += " " + fieldsText(f.Inner)
	case f.Type == Hex:
		note(true, fmt.Sprint("size ", f.Bits/8))
	case f.Bits > 0:
		text += strconv.Itoa(f.Bits)
		note(f.Min != 0 || f.Max != 0, f.Range())
	}
	note(f.Bits == 0 && f.Max != 0, fmt.Sprint("max ", f.Max))
	note(f.Unit != "", "unit "+f.Unit)
	note(f.Count != 0, fmt.Sprint("count ", f.Count))
	note(f.Optional, "optional")
	note(f.Parent != 0, fmt.Sprint("by field ", f.Parent))
	if len(settings) > 0 {
		text += " (" + strings.Join(settings, ", ") + ")"
	}
	return text
}

func fieldsText(r *Record) string {
	texts := make([]string, len(r.Fields))
	for i := range r.Fields {
		texts[i] = r.Fields[i].Name + ": " + r.Fields[i].TypeText()
	}
	return "{" + strings.Join(texts, ", ") + "}"
}
