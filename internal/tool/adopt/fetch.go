package adopt

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/wire"
)

// A pattern may match a key of any size, so nothing is read whole before its size is known.
const (
	headBytes   = 2 << 10  // of a string, read before its length is known
	recordBytes = 16 << 20 // of a string that is to become a record
	hashFields  = 4096     // of a HASH that is to become a record
	largeKeys   = 32       // HASHes and longer strings read at a time
)

// missing is the reply of PEXPIRETIME for a key that does not exist.
const missing = -2

// A value is what one key holds.
type value struct {
	text     string   // of a string
	fields   []string // of a HASH: alternating names and texts
	items    []string // of a LIST or a SET
	streamed int64    // the length of a blob that is left to be read
	deadline int64
	err      error // why the key does not fit
}

// fetch calls found for each of the keys that exists, in no particular order.
func (j *Job) fetch(ctx context.Context, names []string, found func(i int, v value)) error {
	heads := make([]*wire.Command, len(names))
	deadlines := make([]*wire.Command, len(names))
	for i, name := range names {
		heads[i] = wire.Plain("getrange", name, 0, headBytes-1)
		deadlines[i] = wire.Plain("pexpiretime", name)
	}
	commands := deadlines
	if !j.keysOnly() {
		commands = slices.Concat(heads, deadlines)
	}
	if err := j.doAnyType(ctx, commands...); err != nil {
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
	foundLarge := func(i int, v value) {
		v.deadline = max(0, deadlines[i].Int())
		found(i, v)
	}
	for chunk := range slices.Chunk(large, largeKeys) {
		others, err := j.fetchItems(ctx, names, chunk, foundLarge)
		if err != nil {
			return err
		}
		if err := j.fetchLarge(ctx, names, others, foundLarge); err != nil {
			return err
		}
	}
	return nil
}

// fetchLarge is fetch for the chosen keys, which are long strings or not strings. It asks for their
// sizes before it reads them.
func (j *Job) fetchLarge(ctx context.Context, names []string, chosen []int, found func(i int, v value)) error {
	var sizes []*wire.Command // three for each key
	for _, i := range chosen {
		sizes = append(sizes, wire.Plain("type", names[i]), wire.Plain("strlen", names[i]), wire.Plain("hlen", names[i]))
	}
	if err := j.doAnyType(ctx, sizes...); err != nil {
		return err
	}
	var reads []*wire.Command
	var asked []int // the key of each read
	for n, i := range chosen {
		redisType := sizes[3*n].Text()
		length := sizes[3*n+1].Int()
		fields := sizes[3*n+2].Int()
		switch {
		case redisType == "none":
		case redisType == "string" && j.holdsBytes():
			found(i, value{streamed: length})
		case redisType == "string" && length > recordBytes:
			found(i, value{err: fmt.Errorf("a value of %d bytes is too long for a record; use a blob", length)})
		case redisType == "string":
			reads = append(reads, wire.Plain("get", names[i]))
			asked = append(asked, i)
		case redisType != "hash" || j.holdsBytes():
			found(i, value{err: j.wrongType(redisType)})
		case fields > hashFields:
			found(i, value{err: fmt.Errorf("a hash of %d fields is no record; adopt it by its own name", fields)})
		default:
			reads = append(reads, wire.Plain("hgetall", names[i]))
			asked = append(asked, i)
		}
	}
	if err := j.doAnyType(ctx, reads...); err != nil {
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

func (j *Job) wrongType(redisType string) error {
	advice := "narrow the pattern"
	if (redisType == "list" || redisType == "set") && kind.Of(j.entryType.Kind).Extends() {
		advice = fmt.Sprintf("give the map a value like {%s: uint64, max: 100}, or narrow the pattern", redisType)
	}
	return fmt.Errorf("its type is %s, which is no entry of this %s; %s", redisType, j.entryType.Kind, advice)
}

var errChanged = errors.New("it changed while it was being read; run the command again")
