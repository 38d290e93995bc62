package layout

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// Format returns the text of each field, from which [Codec.Parse] gets the same record back.
//
// Numbers are exact, in decimal. A time is in RFC 3339, bytes are in hex, and a string is itself.
// An enum is its own label, or like "#17" when it has none. The text is empty for an absent field,
// and otherwise for the zero time and enum code 0. The items of a field with a Count are joined as
// one line of CSV. A string among such items or in an optional field is quoted as in Go where it
// would otherwise be mistaken: when it is empty, starts with a quote or holds a line break. Any other
// optional field that is present and empty is "", with the quotes.
//
// A nested record, a list and a set are JSON text, as is a Count of records. JSON cannot hold a string that
// is not UTF-8, and its null stands for both an empty json field and the text null.
func (c *Codec) Format(values []Value) ([]string, error) {
	if err := c.checkCount(len(values)); err != nil {
		return nil, err
	}
	texts := make([]string, len(values))
	for i := range c.fields {
		text, err := c.fields[i].format(&values[i], c.parentCode(i, values))
		if err != nil {
			return nil, err
		}
		texts[i] = text
	}
	return texts, nil
}

// Parse reads one text for each field, as [Codec.Format] writes it. Empty text is the zero Value,
// a decimal is rounded to its places, and a child enum may also be written with its parent, as in
// "US/WA". Whether a value fits its field is for [Codec.Append] to say.
func (c *Codec) Parse(texts []string) ([]Value, error) {
	if err := c.checkCount(len(texts)); err != nil {
		return nil, err
	}
	return c.parseEach(func(i int, parent uint64) (Value, error) {
		if texts[i] == "" {
			return Value{}, nil
		}
		v, err := c.fields[i].parse(texts[i], parent)
		v.Present = c.fields[i].Optional
		return v, err
	})
}

// parseEach makes a record by calling parse with the index of each field, and the code of that field's parent.
func (c *Codec) parseEach(parse func(i int, parent uint64) (Value, error)) ([]Value, error) {
	values := make([]Value, len(c.fields))
	// Children come second, because a child's label is looked up under its parent's code.
	for _, children := range []bool{false, true} {
		for i := range c.fields {
			f := &c.fields[i]
			if (f.Parent != 0) != children {
				continue
			}
			v, err := parse(i, c.parentCode(i, values))
			if err != nil {
				return nil, fault.Within(f.path, err)
			}
			values[i] = v
		}
	}
	return values, nil
}

// parentCode returns the code of field i's parent, and 0 if there is none or it is absent.
func (c *Codec) parentCode(i int, values []Value) uint64 {
	f := &c.fields[i]
	if f.Parent == 0 || c.fields[f.parent].Optional && !values[f.parent].Present {
		return 0
	}
	return values[f.parent].Uint
}

// presentButEmpty is the text of an optional field whose value has no text.
const presentButEmpty = `""`

func (f *codecField) format(v *Value, parent uint64) (string, error) {
	if f.Optional && !v.Present {
		return "", nil
	}
	if f.Inner != nil {
		text, err := f.appendJSON(nil, v, parent)
		return string(text), err
	}
	switch f.shape {
	case Single, VariableLength:
		text := f.coder.format(f, v, parent)
		if f.Optional && text == "" {
			return presentButEmpty, nil
		}
		return text, nil
	case FixedArray:
		return f.formatItems(v.Items, parent)
	}
	panic(unknownShape(f.Field))
}

func (f *codecField) formatItems(items []Value, parent uint64) (string, error) {
	if err := f.checkItems(items); err != nil {
		return "", err
	}
	if items == nil {
		items = make([]Value, f.Count)
	}
	texts := make([]string, len(items))
	for i := range items {
		texts[i] = f.coder.format(f, &items[i], parent)
	}
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{texts}) // a Builder never fails to write
	return strings.TrimSuffix(line.String(), "\n"), nil
}

// parse reads text that is not empty.
func (f *codecField) parse(text string, parent uint64) (Value, error) {
	if f.Inner != nil {
		return f.parseJSON(json.RawMessage(text), parent)
	}
	switch f.shape {
	case Single, VariableLength:
		if f.Optional && text == presentButEmpty && f.coder.jsonForm() == asString {
			return Value{}, nil
		}
		return f.coder.parse(f, text, parent)
	case FixedArray:
		return f.parseItems(text, parent)
	}
	panic(unknownShape(f.Field))
}

func (f *codecField) parseItems(text string, parent uint64) (Value, error) {
	lines, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(lines) != 1 || len(lines[0]) != f.Count {
		return Value{}, fmt.Errorf("%.60q is not %d items with commas between them", text, f.Count)
	}
	items := make([]Value, f.Count)
	for i, item := range lines[0] {
		if item == "" {
			continue
		}
		items[i], err = f.coder.parse(f, item, parent)
		if err != nil {
			return Value{}, fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return Value{Items: items}, nil
}
