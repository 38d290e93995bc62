package layout

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// A jsonForm is how an element is written inside the JSON text of a record, a list or a set.
type jsonForm int

const (
	asLiteral      jsonForm = iota + 1 // its text, or a string if JSON has no such number
	asString                           // its text as a string
	asStringOrNull                     // likewise, but null for no text
	asBytes                            // Value.Bytes as a string
	asItself                           // Value.Bytes, which is JSON, or null for no text
	asInner                            // an object or an array
)

const null = "null"

// composite is the textCoder of a type that has an inner record. The text of such a field is JSON, whatever its
// shape, so no single element is ever formatted or parsed.
type composite struct{}

func (composite) jsonForm() jsonForm { return asInner }

func (composite) format(f *codecField, _ *Value, _ uint64) string { panic(hasOnlyJSON(f)) }

func (composite) parse(f *codecField, _ string, _ uint64) (Value, error) { panic(hasOnlyJSON(f)) }

func hasOnlyJSON(f *codecField) string {
	return fmt.Sprintf("the %s %s has only JSON text", f.Type, f.path)
}

// appendJSON appends a whole field.
func (f *codecField) appendJSON(dst []byte, v *Value, parent uint64) ([]byte, error) {
	if f.Optional && !v.Present {
		return append(dst, null...), nil
	}
	switch f.shape {
	case Single, VariableLength:
		return f.appendJSONElement(dst, v, parent)
	case FixedArray:
		if err := f.checkItems(v.Items); err != nil {
			return nil, err
		}
		items := make([]Value, f.Count)
		copy(items, v.Items)
		return appendArray(dst, items, func(dst []byte, item *Value) ([]byte, error) { return f.appendJSONElement(dst, item, parent) })
	}
	panic(unknownShape(f.Field))
}

func (f *codecField) appendJSONElement(dst []byte, v *Value, parent uint64) ([]byte, error) {
	switch f.coder.jsonForm() {
	case asLiteral:
		if text := f.coder.format(f, v, parent); json.Valid([]byte(text)) {
			return append(dst, text...), nil
		}
	case asString:
	case asStringOrNull:
		if f.coder.format(f, v, parent) == "" {
			return append(dst, null...), nil
		}
	case asBytes:
		return appendString(dst, v.Bytes), nil
	case asItself:
		out := bytes.NewBuffer(dst)
		err := json.Compact(out, []byte(cmp.Or(v.Bytes, null)))
		return out.Bytes(), fault.Within(f.path, err)
	case asInner:
		if f.Item() == nil {
			return f.appendObject(dst, v)
		}
		return appendArray(dst, v.Items, func(dst []byte, item *Value) ([]byte, error) { return f.inner.fields[0].appendJSON(dst, item, 0) })
	}
	return appendString(dst, f.coder.format(f, v, parent)), nil
}

func appendArray(dst []byte, items []Value, appendItem func([]byte, *Value) ([]byte, error)) (_ []byte, err error) {
	dst = append(dst, '[')
	for i := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst, err = appendItem(dst, &items[i])
		if err != nil {
			return nil, err
		}
	}
	return append(dst, ']'), nil
}

// appendString leaves <, > and & as they are, for people to read.
func appendString(dst []byte, text string) []byte {
	out := bytes.NewBuffer(dst)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// parseJSON undoes appendJSON.
func (f *codecField) parseJSON(text json.RawMessage, parent uint64) (v Value, err error) {
	if string(text) == null {
		return Value{}, nil
	}
	switch f.shape {
	case Single, VariableLength:
		v, err = f.parseJSONElement(text, parent)
	case FixedArray:
		v, err = parseArray(text, func(item json.RawMessage) (Value, error) { return f.parseJSONElement(item, parent) })
	}
	v.Present = f.Optional
	return v, err
}

func (f *codecField) parseJSONElement(raw json.RawMessage, parent uint64) (Value, error) {
	var text string
	isString := json.Unmarshal(raw, &text) == nil // or null
	switch f.coder.jsonForm() {
	case asLiteral, asString, asStringOrNull:
	case asBytes:
		if !isString {
			return Value{}, fmt.Errorf("%.60s is not a JSON string", raw)
		}
		return Value{Bytes: text}, nil
	case asItself:
		return Value{Bytes: string(raw)}, nil
	case asInner:
		if f.Item() == nil {
			return f.parseObject(raw)
		}
		return parseArray(raw, func(item json.RawMessage) (Value, error) { return f.inner.fields[0].parseJSON(item, 0) })
	}
	if !isString {
		text = string(raw)
	}
	if text == "" {
		return Value{}, nil
	}
	return f.coder.parse(f, text, parent)
}

func parseArray(text json.RawMessage, parseItem func(json.RawMessage) (Value, error)) (v Value, err error) {
	var items []json.RawMessage
	if json.Unmarshal(text, &items) != nil {
		return Value{}, fmt.Errorf("%.60q is not a JSON array", text)
	}
	for i, item := range items {
		value, err := parseItem(item)
		if err != nil {
			return Value{}, fault.InItem("value", i, err)
		}
		v.Items = append(v.Items, value)
	}
	return v, nil
}
