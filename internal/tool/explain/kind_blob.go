package explain

import (
	"context"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/engine/blob"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// previewBytes is how much of a chunk is shown.
const previewBytes = 24

// currentField is the field of a head that describes the current value. Each other field is the id of a
// pending or replaced value.
const currentField = ""

// explainBlob explains a head, whose leaf is "key", or a chunk, whose leaf is "key,value id,index".
func explainBlob(ctx context.Context, x *subject) error {
	parts := strings.Split(x.leaf, ",")
	key, ok := x.parseKey(parts[0])
	if !ok || len(parts) != 1 && len(parts) != 3 {
		return x.unknownLeaf()
	}
	x.note("of key", "%s", x.collection.Key.Format(key))
	if len(parts) == 1 {
		return x.explainHead()
	}
	index, err := strconv.ParseInt(parts[2], 10, 64)
	if err != nil {
		return x.unknownLeaf()
	}
	headKey := strings.TrimSuffix(x.Key, x.leaf) + parts[0]
	return x.explainChunk(ctx, headKey, parts[1], index)
}

func (x *subject) explainHead() error {
	if err := x.setRole("head", store.RedisHash); err != nil {
		return err
	}
	for _, pair := range x.pairs() {
		field, text := pair[0], pair[1]
		if field != currentField {
			until, _ := strconv.ParseInt(text, 10, 64) // Text that is not a number counts as long past.
			x.note("held", "%s, pending or replaced, until %s", field, formatTime(until))
			continue
		}
		value, err := blob.Summarize(x.Key, text)
		if err != nil {
			return err
		}
		x.note("value", "%s: size %d, chunks %d", value.ID, value.Size, value.Chunks)
		if value.Deadline != 0 {
			x.note("deadline", "%s", formatTime(value.Deadline))
		}
	}
	return nil
}

func (x *subject) explainChunk(ctx context.Context, headKey, valueID string, index int64) error {
	if err := x.setRole("chunk", store.RedisString); err != nil {
		return err
	}
	head := wire.Plain("hmget", headKey, currentField, valueID)
	if err := x.client.Do(ctx, head); err != nil && !wire.WrongType(err) {
		return err
	}
	state := "which no head names"
	if current, err := blob.Summarize(headKey, head.At(0).Text()); err == nil && current.ID == valueID {
		state = "the current value"
	} else if !head.NilAt(1) {
		state = "a pending or replaced value"
	}
	x.note("chunk", "%d of %s, %s", index, valueID, state)
	payload, err := blob.Payload(x.Key, valueID, index, wire.Bytes(x.content[0]))
	if err != nil {
		return err
	}
	x.note("payload", "size %d, with a good checksum", len(payload))
	x.note("starts", "%x", payload[:min(len(payload), previewBytes)])
	return nil
}
