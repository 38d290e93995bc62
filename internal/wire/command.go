package wire

import (
	"embed"
	"fmt"
	"slices"
	"strings"
)

//go:embed lua
var lua embed.FS

var callScript = Library{lua}.Script("call")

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
func Plain(args ...any) *Command { return withRoom(len(args)).Add(args...) }

// On is like [Plain] for a command on a key, with room for more arguments.
func On(verb any, key string, room int) *Command {
	return withRoom(2+room).Add(verb, key)
}

// shortCommand is a command and its arguments in one allocation.
type shortCommand struct {
	Command
	room [4]any
}

// withRoom returns a command that has no arguments yet, and room for n.
func withRoom(n int) *Command {
	if n > len(shortCommand{}.room) {
		return &Command{args: make([]any, 0, n)}
	}
	short := new(shortCommand)
	short.args = short.room[:0]
	return &short.Command
}

// Once marks c as a write that must not be sent again after it may have run. A command that is no
// script must have one key, right after its name. It is run by a script, since only a script's call has an
// argument that a [delivery] can replace: go-redis must be able to read a command's name and keys.
func (c *Command) Once() *Command {
	if c.script == nil {
		key, _ := c.args[1].(string)
		*c = *callScript.On(key, c.args[0]).Add(c.args[2:]...)
	}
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

// causedMarshalError reports whether err is go-redis's refusal of the type of one of c's arguments.
func (c *Command) causedMarshalError(err error) bool {
	_, refusedType, found := strings.Cut(err.Error(), "redis: can't marshal ")
	return found && slices.ContainsFunc(c.args, func(arg any) bool {
		return strings.HasPrefix(refusedType, fmt.Sprintf("%T ", arg))
	})
}
