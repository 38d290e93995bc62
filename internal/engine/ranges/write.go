package ranges

import (
	"context"

	"github.com/shardgen/shardgen/internal/engine/counter"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// batchLimit keeps a command of scattered records near a millisecond.
const batchLimit = 1024

var (
	// putScript takes offsets and bytes.
	putScript = wire.NewScript(guard, `
for i = 1, #ARGV - 1, 2 do redis.call('SETRANGE', key, ARGV[i], ARGV[i + 1]) end
return 1`)

	// swapScript takes for each record its offset, the bytes that it should hold, and its new bytes.
	swapScript = wire.NewScript(guard, `
local flags = ''
for i = 1, #ARGV - 1, 3 do
  if redis.call('GETRANGE', key, ARGV[i], ARGV[i] + #ARGV[i + 1] - 1) == ARGV[i + 1] then
    redis.call('SETRANGE', key, ARGV[i], ARGV[i + 2])
    flags = flags .. '1'
  else
    flags = flags .. '0'
  end
end
return flags`)

	// deleteScript takes an offset and a zero record.
	deleteScript = wire.NewScript(guard, `
if redis.call('GETRANGE', key, ARGV[1], ARGV[1] + #ARGV[2] - 1) == ARGV[2] then return '0' end
redis.call('SETRANGE', key, ARGV[1], ARGV[2])
return '1'`)

	// addScript takes a step and the offsets of a record's first and last bytes.
	addScript = wire.NewScript(guard, counter.Lua, `
local record = add(redis.call('GETRANGE', key, ARGV[6], ARGV[7]))
if not record then return 0 end
redis.call('SETRANGE', key, ARGV[6], record)
return {record}`)
)

// Put stores records. Of a key that repeats, the last one counts.
func (a Array) Put(ctx context.Context, keys []keytype.Key, records [][]byte) store.Failures {
	limit, items := batchLimit, []int(nil)
	if consecutive(keys) {
		limit = len(keys) // A shard's part is then one SETRANGE, however long.
	} else {
		items = route.LastOfEach(keys)
	}
	return a.Write(ctx, &store.Op{
		Keys: keys, Items: items, Limit: limit, Creates: true, Layout: a.LayoutID,
		Command: func(b store.Batch) *wire.Command {
			size, command := a.size(b.Gen), putScript.On(b.Key)
			// Neighbours that come one after another are written as one run.
			run := make([]byte, 0, size*len(b.Items))
			for i, item := range b.Items {
				run = append(run, records[item]...)
				if i+1 == len(b.Items) || keys[b.Items[i+1]].Int != keys[item].Int+1 {
					command.Add((index(b, keys[item].Int)+1)*size-len(run), run)
					run = run[len(run):]
				}
			}
			return a.width(b.Gen).guarded(command, b)
		},
	})
}

func consecutive(keys []keytype.Key) bool {
	for i := 1; i < len(keys); i++ {
		if keys[i].Int != keys[i-1].Int+1 {
			return false
		}
	}
	return true
}

// Swap stores each new record if its key still has the old one, where nil is zero. The keys
// are distinct.
func (a Array) Swap(ctx context.Context, keys []keytype.Key, swap store.Swap) ([]bool, store.Failures) {
	swapped := make([]bool, len(keys))
	return swapped, a.Write(ctx, &store.Op{
		Keys: keys, Limit: batchLimit / 4, Creates: true, Layout: swap.Layout, Reply: store.Flags(swapped),
		Command: func(b store.Batch) *wire.Command {
			command := swapScript.On(b.Key).Grow(3*len(b.Items) + 1)
			for _, item := range b.Items {
				expected := swap.From[item]
				if expected == nil {
					expected = make([]byte, len(swap.To[item]))
				}
				command.Add(index(b, keys[item].Int)*len(expected), expected, swap.To[item])
			}
			return a.width(b.Gen).guarded(command, b)
		},
	})
}

// Delete zeroes a record without opening its shard, and reports whether it was not zero.
func (a Array) Delete(ctx context.Context, key keytype.Key) (bool, error) {
	deleted := make([]bool, 1)
	err := a.Write(ctx, &store.Op{
		Keys: []keytype.Key{key}, Reply: store.Flags(deleted),
		Command: func(b store.Batch) *wire.Command {
			size := a.size(b.Gen)
			return a.width(b.Gen).guarded(deleteScript.On(b.Key, index(b, key.Int)*size, make([]byte, size)), b)
		},
	})[0]
	return deleted[0], err
}

// Add increments a field and returns its record.
func (a Array) Add(ctx context.Context, key keytype.Key, step counter.Step) (record []byte, err error) {
	size := a.Spec.Layout.Value.Size()
	err = a.Write(ctx, &store.Op{
		Keys: []keytype.Key{key}, Creates: true, Layout: a.LayoutID,
		Command: func(b store.Batch) *wire.Command {
			first := index(b, key.Int) * size
			return a.width(b.Gen).guarded(step.Args(addScript.On(b.Key), 0).Add(first, first+size-1), b)
		},
		Reply: func(_ store.Batch, reply *wire.Command) (err error) {
			record, err = step.Result(reply, size)
			return err
		},
	})[0]
	return record, err
}
