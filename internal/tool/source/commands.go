package source

import (
	"context"

	"github.com/shardgen/shardgen/internal/wire"
)

// doAnyType runs commands on keys whose types are not known. It leaves each WRONGTYPE error in its
// command, and returns any other error.
func (r *Reader) doAnyType(ctx context.Context, commands ...*wire.Command) error {
	if r.client.Do(ctx, commands...) == nil {
		return nil
	}
	for _, command := range commands {
		if command.Err != nil && !wire.WrongType(command.Err) {
			return command.Err
		}
	}
	return nil
}

// MemoryUsage returns the command that measures a key.
func MemoryUsage(name string) *wire.Command {
	return wire.Plain("memory", "usage", name, "samples", PageItems)
}

// addMemory adds the memory of keys to total. It does nothing if total is nil, or if the server does
// not report memory.
func (r *Reader) addMemory(ctx context.Context, total *int64, names ...string) error {
	if total == nil {
		return nil
	}
	usages := make([]*wire.Command, len(names))
	for i, name := range names {
		usages[i] = MemoryUsage(name)
	}
	err := r.client.DoOptional(ctx, usages...)
	for _, usage := range usages {
		*total += usage.Int()
	}
	return err
}

// sizeCommands has the command that gives the length of each type.
var sizeCommands = map[Type]string{None: "exists", String: "strlen", Hash: "hlen", List: "llen", Set: "scard", ZSet: "zcard"}

// SizeOf returns the command that counts a key's bytes or elements. For a type that cannot be read, its reply is 1.
func SizeOf(name string, t Type) *wire.Command {
	if verb, known := sizeCommands[t]; known {
		return wire.Plain(verb, name)
	}
	return wire.Plain("exists", name)
}

// Range returns the bytes of a string from first to last, or fewer if it ends before that.
func (r *Reader) Range(ctx context.Context, name string, first, last int64) (string, error) {
	read := wire.Plain("getrange", name, first, last)
	err := r.doAnyType(ctx, read)
	return read.Text(), err
}
