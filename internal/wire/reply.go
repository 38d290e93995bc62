package wire

import (
	"strconv"
	"unsafe"
)

// Nil reports whether the reply was nil.
func (c *Command) Nil() bool { return c.reply == nil }

// Int is an integer reply, and 0 for any other.
func (c *Command) Int() int64 {
	n, _ := c.reply.(int64)
	return n
}

// Text is a string or integer reply.
func (c *Command) Text() string { return text(c.reply) }

// Len is the length of an array reply.
func (c *Command) Len() int {
	array, _ := c.reply.([]any)
	return len(array)
}

// IntAt is an integer element of an array reply.
func (c *Command) IntAt(i int) int64 {
	n, _ := c.at(i).(int64)
	return n
}

// TextAt is a string element of an array reply, and false for a nil one.
func (c *Command) TextAt(i int) (string, bool) {
	s, ok := c.at(i).(string)
	return s, ok
}

// At is an element of an array reply, as a reply of its own.
func (c *Command) At(i int) *Command { return &Command{reply: c.at(i)} }

// NilAt reports whether an element of an array reply is nil or missing.
func (c *Command) NilAt(i int) bool { return c.at(i) == nil }

func (c *Command) at(i int) any {
	if array, _ := c.reply.([]any); i < len(array) {
		return array[i]
	}
	return nil
}

// Texts flattens a reply: an array to its elements, a map to its keys and values in turn, nil to
// nothing, and anything else to itself.
func (c *Command) Texts() []string {
	var texts []string
	switch reply := c.reply.(type) {
	case nil:
	case []any:
		texts = make([]string, 0, len(reply))
		for _, element := range reply {
			texts = append(texts, text(element))
		}
	case map[any]any:
		texts = make([]string, 0, 2*len(reply))
		for key, value := range reply {
			texts = append(texts, text(key), text(value))
		}
	default:
		texts = []string{text(reply)}
	}
	return texts
}

func text(reply any) string {
	if n, ok := reply.(int64); ok {
		return strconv.FormatInt(n, 10)
	}
	s, _ := reply.(string)
	return s
}

// Bytes views a reply's text as bytes without a copy. They must not be changed.
func Bytes(text string) []byte {
	if text == "" {
		return []byte{}
	}
	return unsafe.Slice(unsafe.StringData(text), len(text))
}

// ParseInteger reads a member or a field that is an integer. It accepts only the spelling that Redis
// itself takes for one, since "007" would otherwise repeat "7".
func ParseInteger(text string) (int64, bool) {
	n, err := strconv.ParseInt(text, 10, 64)
	var digits [20]byte
	return n, err == nil && string(strconv.AppendInt(digits[:0], n, 10)) == text
}
