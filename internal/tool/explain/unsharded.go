package explain

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/engine/blob"
	"github.com/shardgen/shardgen/internal/engine/object"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
)

// glimpse is how many bytes of a chunk are shown.
const glimpse = 24

func (x *subject) keyNamed(escaped string) (keytype.Key, bool) {
	text, err := keyspace.Unescape(escaped)
	key, keyErr := x.c.Key.Parse(text)
	return key, err == nil && keyErr == nil && keyspace.Escape(x.c.Key.Format(key)) == escaped
}

func (x *subject) object(form dynamic.EntryType) error {
	key, ok := x.keyNamed(x.leaf)
	if !ok {
		return x.stray()
	}
	if err := x.is("object", "hash"); err != nil {
		return err
	}
	record, unknown, err := object.New(x.c.Store).Decode(x.Key, x.content)
	if err != nil {
		return err
	}
	if unknown != nil {
		x.note("unknown ids", "%s", strings.Join(unknown, " "))
	}
	return x.add(form, store.Entry{Key: key, Value: record}, nil)
}

func (x *subject) blob(ctx context.Context) error {
	parts := strings.Split(x.leaf, ",")
	key, ok := x.keyNamed(parts[0])
	if !ok || len(parts) != 1 && len(parts) != 3 {
		return x.stray()
	}
	x.note("of key", "%s", x.c.Key.Format(key))
	if len(parts) == 1 {
		return x.head()
	}
	i, err := strconv.ParseInt(parts[2], 10, 64)
	if err != nil {
		return x.stray()
	}
	return x.chunk(ctx, strings.TrimSuffix(x.Key, x.leaf)+parts[0], parts[1], i)
}

func (x *subject) head() error {
	if err := x.is("head", "hash"); err != nil {
		return err
	}
	for _, pair := range slices.SortedFunc(slices.Chunk(x.content, 2), slices.Compare) {
		if pair[0] != "" {
			until, _ := strconv.ParseInt(pair[1], 10, 64) // What is no number counts as long past.
			x.note("held", "%s, pending or replaced, until %s", pair[0], moment(until))
			continue
		}
		v, err := blob.Summarize(x.Key, pair[1])
		if err != nil {
			return err
		}
		x.note("value", "%s: size %d, chunks %d", v.ID, v.Size, v.Chunks)
		if v.Deadline != 0 {
			x.note("deadline", "%s", moment(v.Deadline))
		}
	}
	return nil
}

func (x *subject) chunk(ctx context.Context, headKey, id string, i int64) error {
	if err := x.is("chunk", "string"); err != nil {
		return err
	}
	head := wire.Plain("hmget", headKey, "", id)
	if err := x.client.Do(ctx, head); err != nil && !wire.WrongType(err) {
		return err
	}
	state := "which no head names"
	if v, err := blob.Summarize(headKey, head.At(0).Text()); err == nil && v.ID == id {
		state = "the current value"
	} else if !head.NilAt(1) {
		state = "a pending or replaced value"
	}
	x.note("chunk", "%d of %s, %s", i, id, state)
	payload, err := blob.Payload(x.Key, id, i, wire.Bytes(x.content[0]))
	if err == nil {
		x.note("payload", "size %d, with a good checksum", len(payload))
		x.note("starts", "%x", payload[:min(len(payload), glimpse)])
	}
	return err
}

// list explains a list's ends, or a segment, whose entries' keys are their positions.
func (x *subject) list(ctx context.Context, form dynamic.EntryType) error {
	name := x.c.Name.In(x.Partition)
	leaf, ours := strings.CutPrefix(x.Key, name.Together(x.gen.Tag, ""))
	segment, err := strconv.ParseInt(leaf, 10, 64)
	switch {
	case ours && leaf == "ends":
		err = x.is("ends", "hash")
	case ours && err == nil:
		err = x.is("segment", "list")
	default:
		return x.stray()
	}
	if err != nil {
		return err
	}
	endsKey := name.Together(x.gen.Tag, "ends")
	ends := wire.Plain("hmget", endsKey, "first", "end")
	if err := x.client.Do(ctx, ends); err != nil && !wire.WrongType(err) {
		return err
	}
	// An end that has never moved is not stored.
	first, firstErr := strconv.ParseInt(cmp.Or(ends.At(0).Text(), "0"), 10, 64)
	end, endErr := strconv.ParseInt(cmp.Or(ends.At(1).Text(), "0"), 10, 64)
	if firstErr != nil || endErr != nil || ends.NilAt(0) && ends.NilAt(1) {
		return store.Damaged(endsKey, "does not hold the ends of its list")
	}
	if leaf == "ends" {
		x.note("items", "%d, from position %d", end-first, first)
		return nil
	}
	position := max(first, segment*x.gen.Segment)
	x.note("segment", "%d, from position %d", segment, position)
	form.Key = keytype.Int(64)
	for i, item := range x.content {
		record := wire.Bytes(item)
		err = cmp.Or(err, x.add(form, store.Entry{Key: keytype.Key{Int: uint64(position + int64(i))}, Value: record}, record))
	}
	if len(x.Columns) > 0 {
		x.Columns[0] = "position"
	}
	return err
}
