package dynamic

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/engine/blob"
	"github.com/shardgen/shardgen/internal/engine/hashes"
	"github.com/shardgen/shardgen/internal/engine/intsets"
	"github.com/shardgen/shardgen/internal/engine/list"
	"github.com/shardgen/shardgen/internal/engine/ranges"
	"github.com/shardgen/shardgen/internal/engine/ranking"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// flags are a bitmap's values: false and true.
var flags = map[bool][]byte{false: {0}, true: {0x80}}

// Get returns each key's value in the collection's [EntryType], or nil where there is none. A member of a
// set, a unique or a bloom has an empty value. An hll and a list give [errors.ErrUnsupported].
func (c *Collection) Get(ctx context.Context, keys []keytype.Key) (values [][]byte, failures store.Failures) {
	values = make([][]byte, len(keys))
	switch c.Kind {
	case layout.Map, layout.Array:
		if c.Kind == layout.Array {
			values = slices.Repeat([][]byte{make([]byte, c.Record.Size())}, len(keys))
		}
		return values, c.table().Load(ctx, keys, func(item int, record []byte) error { values[item] = record; return nil })
	case layout.Ranking:
		return values, c.table().Load(ctx, keys, func(item int, record []byte) (err error) {
			values[item], err = ScoreValue(record)
			return err
		})
	case layout.Set, layout.Unique, layout.Bloom:
		has, failures := c.members().Has(ctx, keys)
		for i := range values {
			if has[i] {
				values[i] = []byte{}
			}
		}
		return values, failures
	case layout.Bitmap:
		set, failures := ranges.Bits{Store: c.Store}.Get(ctx, keys)
		for i := range values {
			values[i] = flags[set[i]]
		}
		return values, failures
	case layout.Object, layout.Blob:
		items := make([]int, len(keys))
		for i := range items {
			items[i] = i
		}
		return values, each(items, func(item int) (err error) {
			values[item], err = c.getOwnKey(ctx, keys[item])
			return err
		})
	default:
		return values, store.FailAll(len(keys), fmt.Errorf("%w: the kind %s cannot look up a key", errors.ErrUnsupported, c.Kind))
	}
}

// ScoreValue turns a score, as a shard stores it, into a value of the [EntryType] of a ranking.
func ScoreValue(record []byte) ([]byte, error) {
	score, err := ranking.ParseScore(record)
	return binary.BigEndian.AppendUint64(nil, uint64(score)), err
}

// getOwnKey reads an object or a blob, or returns nil.
func (c *Collection) getOwnKey(ctx context.Context, key keytype.Key) (value []byte, err error) {
	if c.Kind == layout.Blob {
		value, err = blob.Blobs{Store: c.Store}.Get(ctx, key)
	} else {
		value, err = hashes.Objects{Store: c.Store}.Get(ctx, key, nil)
	}
	if errors.Is(err, fault.ErrNotFound) {
		return nil, nil
	}
	return value, err
}

// All yields every entry in the collection's [EntryType], and an error last. A unique, an hll and a bloom
// keep no keys, and give [errors.ErrUnsupported].
func (c *Collection) All(ctx context.Context) iter.Seq2[store.Entry, error] {
	switch c.Kind {
	case layout.Map, layout.Array:
		return c.table().Backend.All(ctx)
	case layout.Ranking:
		return entries(c.table().Backend.All(ctx), func(e store.Entry) (_ store.Entry, err error) {
			e.Value, err = ScoreValue(e.Value)
			return e, err
		})
	case layout.Set:
		return entries(intsets.SetOn(c.Store).Keys(ctx), func(key keytype.Key) (store.Entry, error) {
			return store.Entry{Key: key, Value: []byte{}}, nil
		})
	case layout.Bitmap:
		ids := ranges.Combination{Operands: []*store.Store{c.Store}}.All(ctx)
		return entries(ids, func(key keytype.Key) (store.Entry, error) { return store.Entry{Key: key, Value: flags[true]}, nil })
	case layout.List:
		return entries(list.On(c.Store).All(ctx), func(item string) (store.Entry, error) { return store.Entry{Value: wire.Bytes(item)}, nil })
	case layout.Object, layout.Blob:
		return func(yield func(store.Entry, error) bool) {
			if err := c.scanOwnKeys(ctx, func(e store.Entry) bool { return yield(e, nil) }); err != nil {
				yield(store.Entry{}, err)
			}
		}
	default:
		return func(yield func(store.Entry, error) bool) {
			yield(store.Entry{}, fmt.Errorf("%w: the kind %s keeps only hashes of its keys", errors.ErrUnsupported, c.Kind))
		}
	}
}

func entries[T any](all iter.Seq2[T, error], entry func(T) (store.Entry, error)) iter.Seq2[store.Entry, error] {
	return func(yield func(store.Entry, error) bool) {
		for item, err := range all {
			var e store.Entry
			if err == nil {
				e, err = entry(item)
			}
			if !yield(e, err) || err != nil {
				return
			}
		}
	}
}

var errStopped = errors.New("stopped")

// scanOwnKeys finds objects or blobs by SCAN. Blobs are read one at a time.
func (c *Collection) scanOwnKeys(ctx context.Context, visit func(store.Entry) bool) error {
	g, err := c.Locate(ctx, store.Reading)
	if g == nil {
		return err
	}
	err = c.ScanKeys(ctx, g, func(names []string) error {
		keys, err := c.keysOf(names)
		together := len(keys) + 1
		if c.Kind == layout.Blob {
			together = 1
		}
		for chunk := range slices.Chunk(keys, together) {
			values, failures := c.Get(ctx, chunk)
			for i, key := range chunk {
				if failures[i] != nil {
					return fmt.Errorf("key %s: %w", c.Key.Quote(key), failures[i])
				}
				if values[i] != nil && !visit(store.Entry{Key: key, Value: values[i]}) {
					return errStopped
				}
			}
		}
		return err
	})
	if errors.Is(err, errStopped) {
		return nil
	}
	return err
}

// keysOf recovers the keys of entries from the names of their Redis keys, and skips a blob's chunks.
func (c *Collection) keysOf(names []string) (keys []keytype.Key, err error) {
	for _, name := range names {
		if _, _, leaf, _ := c.Name.Split(name); !strings.Contains(leaf, ",") {
			text, err := keyspace.Unescape(leaf)
			key, keyErr := c.Key.Parse(text)
			if err != nil || keyErr != nil {
				return nil, store.Damaged(name, "is not named for a key")
			}
			keys = append(keys, key)
		}
	}
	return keys, nil
}
