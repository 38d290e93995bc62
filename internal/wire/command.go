package wire

import (
	"slices"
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
