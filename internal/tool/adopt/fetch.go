package adopt

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A pattern may match a key of any size, so nothing is read whole before its size is known.
const (
	headBytes   = 2 << 10  // of a string, read at once
	recordBytes = 16 << 20 // of a string that is to become a record
	hashFields  = 4096     // of a HASH that is to become a record
	largeKeys   = 32       // HASHes and longer strings read at a time
)

// missing is the reply of PEXPIRETIME for a key that does not exist.
const missing = -2

// A value is what one key holds: a string's text, a HASH's names and texts in turn, or only the length
// of a blob.
type value struct {
	text     string
	fields   []string
	streamed int64
	deadline int64
	err      error
}

// fetch calls found for each of the keys that exists, in no promised order.
func (j *Job) fetch(ctx context.Context, names []string, found func(i int, v value)) error {
	heads, deadlines := make([]*wire.Command, len(names)), make([]*wire.Command, len(names))
	for i, name := range names {
		heads[i], deadlines[i] = wire.Plain("getrange", name, 0, headBytes-1), wire.Plain("pexpiretime", name)
	}
	commands := deadlines
	if !j.keysOnly() {
		commands = slices.Concat(heads, deadlines)
	}
	if err := j.do(ctx, commands); err != nil {
		return err
	}
	var large []int
	for i, head := range heads {
		switch deadline := deadlines[i].Int(); {
		case deadline == missing:
		case head.Err != nil || len(head.Text()) == headBytes:
			large = append(large, i)
		default:
			found(i, value{text: head.Text(), deadline: max(0, deadline)})
		}
	}
	for chunk := range slices.Chunk(large, largeKeys) {
		err := j.fetchLarge(ctx, names, chunk, func(i int, v value) {
			v.deadline = max(0, deadlines[i].Int())
			found(i, v)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *Job) fetchLarge(ctx context.Context, names []string, chosen []int, found func(i int, v value)) error {
	var sizes, reads []*wire.Command
	for _, i := range chosen {
		sizes = append(sizes, wire.Plain("type", names[i]), wire.Plain("strlen", names[i]), wire.Plain("hlen", names[i]))
	}
	if err := j.do(ctx, sizes); err != nil {
		return err
	}
	var asked []int
	for n, i := range chosen {
		blob := j.form.Kind == layout.Blob
		switch kind, length, fields := sizes[3*n].Text(), sizes[3*n+1].Int(), sizes[3*n+2].Int(); {
		case kind == "none":
		case kind == "string" && blob:
			found(i, value{streamed: length})
		case kind == "string" && length > recordBytes:
			found(i, value{err: fmt.Errorf("a value of %d bytes is too long for a record; use a blob", length)})
		case kind == "string":
			asked, reads = append(asked, i), append(reads, wire.Plain("get", names[i]))
		case kind != "hash" || blob:
			found(i, value{err: fmt.Errorf("its type is %s, which is no entry of this %s; narrow the pattern", kind, j.form.Kind)})
		case fields > hashFields:
			found(i, value{err: fmt.Errorf("a hash of %d fields is no record; adopt it by its own name", fields)})
		default:
			asked, reads = append(asked, i), append(reads, wire.Plain("hgetall", names[i]))
		}
	}
	if err := j.do(ctx, reads); err != nil {
		return err
	}
	for n, read := range reads {
		switch texts := read.Texts(); {
		case read.Err != nil:
			found(asked[n], value{err: errChanged})
		case len(texts) == 1: // A HASH gives pairs.
			found(asked[n], value{text: texts[0]})
		case len(texts) > 1:
			found(asked[n], value{fields: texts})
		}
	}
	return nil
}

var errChanged = errors.New("it changed while it was being read; run the command again")

// do runs commands, and leaves it to the caller where a key has another type.
func (j *Job) do(ctx context.Context, commands []*wire.Command) error {
	if j.client.Do(ctx, commands...) == nil {
		return nil
	}
	for _, command := range commands {
		if command.Err != nil && !wire.WrongType(command.Err) {
			return command.Err
		}
	}
	return nil
}

// weigh adds the memory of keys to bytes, unless that is nil or the server will not tell.
func (j *Job) weigh(ctx context.Context, bytes *int64, names ...string) error {
	if bytes == nil {
		return nil
	}
	usages := make([]*wire.Command, len(names))
	for i, name := range names {
		usages[i] = wire.Plain("memory", "usage", name, "samples", pageItems)
	}
	err := j.client.Do(ctx, usages...)
	for _, usage := range usages {
		*bytes += usage.Int()
	}
	return unlessDenied(err)
}

// unlessDenied drops the error of a server that lacks or forbids a command.
func unlessDenied(err error) error {
	if redis.HasErrorPrefix(err, "NOPERM") || redis.HasErrorPrefix(err, "unknown") {
		return nil
	}
	return err
}
