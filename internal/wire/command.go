package wire

import (
	"crypto/sha1"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// Command is one request and, once a [Client] has run it, its reply.
type Command struct {
	Err error // nil for a nil reply too

	args   []any
	script *Script
	once   bool
	reply  any
}

// Plain returns a command that is safe to send twice: a read, or a write whose repetition changes
// nothing. Its arguments are strings, byte slices and plain integers.
func Plain(args ...any) *Command { return &Command{args: args} }

// On is like [Plain] for a command on a key, with room for more arguments.
func On(verb any, key string, room int) *Command {
	return &Command{args: append(make([]any, 0, 2+room), verb, key)}
}

// Once marks c as a write that must not be sent again after it may have run.
func (c *Command) Once() *Command {
	c.once = true
	return c
}

// Add appends arguments.
func (c *Command) Add(args ...any) *Command {
	c.args = append(c.args, args...)
	return c
}

// AddTexts appends arguments, which must not change afterwards. It allocates nothing for each.
func (c *Command) AddTexts(args []string) *Command {
	c.Grow(len(args))
	for i := range args {
		c.args = append(c.args, &args[i])
	}
	return c
}

// Grow makes room for n more arguments.
func (c *Command) Grow(n int) *Command {
	c.args = slices.Grow(c.args, n)
	return c
}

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

// Script is Lua that a server is sent only when it does not know it.
type Script struct {
	source string
	digest any // boxed once, not for each call
	verb   any
}

// NewScript joins the parts of a script that writes.
func NewScript(parts ...string) *Script {
	source := strings.Join(parts, "\n")
	digest := sha1.Sum([]byte(source))
	return &Script{source: source, digest: hex.EncodeToString(digest[:]), verb: "evalsha"}
}

// NewReadScript joins the parts of a script that only reads.
func NewReadScript(parts ...string) *Script {
	s := NewScript(parts...)
	s.verb = "evalsha_ro"
	return s
}

// On returns a call of s on one key.
func (s *Script) On(key string, args ...any) *Command {
	all := append(make([]any, 0, 6+len(args)), s.verb, s.digest, 1, key)
	return &Command{args: append(all, args...), script: s}
}

// OnAll returns a call of s on keys that share a cluster slot.
func (s *Script) OnAll(keys []string, args ...any) *Command {
	command := &Command{args: []any{s.verb, s.digest, len(keys)}, script: s}
	for _, key := range keys {
		command.Add(key)
	}
	return command.Add(args...)
}

// spell turns a call by digest into one by source, which also teaches the server the script.
func (c *Command) spell() {
	c.args[0], c.args[1] = strings.Replace(text(c.script.verb), "sha", "", 1), c.script.source
}

// Bytes views a reply's text as bytes without a copy. They must not be changed.
func Bytes(text string) []byte {
	if text == "" {
		return []byte{}
	}
	return unsafe.Slice(unsafe.StringData(text), len(text))
}
