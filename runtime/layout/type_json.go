package layout

import (
	"encoding/json"
	"fmt"
	"unicode/utf8"
)

// jsonCoder stores JSON text as variable bytes.
type jsonCoder struct{ bytesCoder }

func (jsonCoder) validate(f *Field) error {
	if err := validateWidth(f, 0, 0); err != nil {
		return err
	}
	return validateMax(f)
}

func isJSONOrEmpty(text string) bool {
	return text == "" || utf8.ValidString(text) && json.Valid([]byte(text))
}

func (c jsonCoder) appendVariable(f *codecField, dst []byte, v *Value) ([]byte, error) {
	dst, err := c.bytesCoder.appendVariable(f, dst, v)
	if err == nil && !isJSONOrEmpty(v.Bytes) {
		return nil, OutOfRange(f.path, fmt.Sprintf("%.60q", v.Bytes), "valid JSON in UTF-8, or no text")
	}
	return dst, err
}

func (c jsonCoder) cutVariable(f *codecField, src []byte, v *Value) ([]byte, error) {
	rest, err := c.bytesCoder.cutVariable(f, src, v)
	return rest, f.validIf(err == nil && isJSONOrEmpty(v.Bytes))
}

func (jsonCoder) jsonForm() jsonForm { return asItself }

func (jsonCoder) format(f *codecField, v *Value, _ uint64) string {
	if f.Optional && v.Bytes == "" {
		return null
	}
	return v.Bytes
}

func (jsonCoder) parse(_ *codecField, text string, _ uint64) (Value, error) {
	return Value{Bytes: text}, nil
}
