package hashes

import (
	"strconv"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Build implements [store.Movable]. An entry keeps its deadline; one that had none gets the
// collection's time to live.
func (t Table) Build(to *store.Generation, shards []uint64, pieces []*store.Section) (store.Built, error) {
	built, places := store.NewBuilt(t, to, shards)
	counts, expires := make([]int, len(shards)), t.LayoutOf(to).Expires
	for _, p := range pieces {
		all, err := t.entriesOf(p)
		if err != nil {
			return built, err
		}
		for _, e := range all {
			shard, _ := to.Shard(t.KeyType, e.Key)
			i, wanted := places[shard]
			if !wanted {
				continue
			}
			record, err := t.Chain.Up(e.Value, p.Gen.Layout, to.Layout)
			if err != nil {
				built.Misfits = append(built.Misfits, store.Misfit{Key: e.Key, Layout: p.Gen.Layout, Record: e.Value, Err: err})
				continue
			}
			value := string(seal(e.Key, record))
			if expires {
				value = t.deadline(e, p.Now) + value
			}
			before := len(built.Commands[i])
			built.Commands[i] = appendEntry(built.Commands[i], t.fieldText(to, e.Key), value)
			counts[i] += (len(built.Commands[i])-before)/2 - 1
			built.Entries++
		}
	}
	for i, n := range counts {
		built.Commands[i][2] = strconv.Itoa(n) // the marker's value
	}
	return built, nil
}

func (t Table) deadline(e store.Entry, now int64) string {
	if e.Deadline == 0 {
		e.Deadline = now + store.Milliseconds(t.ttl())
	}
	var head [route.DeadlineBytes]byte
	layout.PutBits(head[:], 0, 8*len(head), uint64((e.Deadline+tick-1)/tick))
	return string(head[:])
}

func (t Table) fieldText(g *store.Generation, key keytype.Key) string {
	if t.KeyType.IsInteger() {
		return strconv.FormatInt(int64(route.Rest(t.KeyType, key.Int, g.Bits)), 10)
	}
	return textField(t.KeyType, key.Text)
}

// appendEntry appends a field and its value, cut into pieces as [putLua] would.
func appendEntry(args []string, field, value string) []string {
	args = append(args, field, value[:min(len(value), route.FieldBytes)])
	for i := 1; i*route.FieldBytes <= len(value); i++ {
		args = append(args, piece(field, i), value[i*route.FieldBytes:min(len(value), (i+1)*route.FieldBytes)])
	}
	return args
}
