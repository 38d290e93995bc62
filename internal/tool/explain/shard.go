package explain

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/engine/ranking"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// shard explains a numbered shard: live, frozen or buried.
func (x *subject) shard(ctx context.Context, form dynamic.EntryType) error {
	n, err := strconv.ParseUint(x.leaf, 10, 64)
	if err != nil || n >= x.gen.Shards() || strconv.FormatUint(n, 10) != x.leaf {
		return x.stray()
	}
	p := &store.Section{Gen: x.gen, Shard: n, Key: x.Key, Content: x.content, Range: x.gen.Range(n)}
	x.note("shard", "%d, of 0 to %d", n, x.gen.Shards()-1)
	if x.gen.Ranged() {
		x.note("range", "%d to %d", p.Range.Lo, p.Range.Hi-1)
	}
	shardForm := x.c.FormOf(x.gen)
	live, tombstone := shardForm.Live, shardForm.Buried
	switch moved := x.gen != x.manifest.Current; {
	case moved && x.Type == tombstone:
		x.Role = "tombstone"
		x.note("successor", "generation %s", x.content[0])
		return nil
	case moved && x.Type == "list":
		x.Role, p.Content = "frozen shard", x.content[1:]
		if x.note("successor", "generation %s", x.content[0]); len(p.Content) == 0 {
			return nil
		}
	default:
		if err := x.is("shard", live); err != nil {
			return err
		}
	}
	return x.decode(ctx, form, p)
}

func (x *subject) decode(ctx context.Context, form dynamic.EntryType, p *store.Section) (err error) {
	switch x.Kind {
	case layout.HLL:
		count := wire.Plain("pfcount", x.Key)
		if err := x.client.Do(ctx, count); wire.WrongType(err) {
			return store.Damaged(x.Key, "is not a HyperLogLog")
		} else if err != nil {
			return err
		}
		x.note("estimate", "%d different keys", count.Int())
		return nil
	case layout.Bloom:
		set, err := x.c.FormOf(x.gen).CountInClient(p)
		if err == nil {
			x.note("bits set", "%d of %d; each key sets %d", set, p.Range.Hi-p.Range.Lo, x.gen.Hashes)
		}
		return err
	case layout.Unique:
		x.note("keys", "the top %d bits of each key's digest", x.c.KeyType.Bits)
		form.Key = x.c.KeyType
	case layout.Bitmap:
		form.Record, form.Codec = nil, nil // Each would only say true.
	}
	x.Columns = []string{"key"}
	var all []store.Entry
	if err := x.c.FormOf(x.gen).Decode(p, func(e store.Entry) bool { all = append(all, e); return true }); err != nil {
		return err
	}
	slices.SortFunc(all, func(a, b store.Entry) int {
		if form.Key.Signed {
			return cmp.Compare(int64(a.Key.Int), int64(b.Key.Int))
		}
		return cmp.Or(cmp.Compare(a.Key.Int, b.Key.Int), cmp.Compare(a.Key.Text, b.Key.Text))
	})
	var first error // A damaged entry hides no other.
	for _, e := range all {
		raw := e.Value
		if err = nil; x.Kind == layout.Ranking {
			e.Value, err = ranking.ValueOf(raw)
		}
		if err == nil {
			err = x.add(form, e, raw)
		}
		first = cmp.Or(first, err)
	}
	return first
}

func (x *subject) directory() error {
	if err := x.is("directory", "zset"); err != nil {
		return err
	}
	var numbers []string
	total, state := x.length, "incomplete, and rebuilt when it is next needed"
	for pair := range slices.Chunk(x.content, 2) {
		switch n, err := strconv.ParseUint(pair[0], 16, 64); {
		case pair[0] == "#":
			total, state = total-1, "complete"
		case pair[0] == "#frozen":
			total, state = total-1, state+"; frozen by a move"
		case err != nil:
			return store.Damaged(x.Key, "holds the foreign member "+strconv.Quote(pair[0]))
		default:
			numbers = append(numbers, strconv.FormatUint(n, 10))
		}
	}
	x.note("listing", "%s", state)
	x.noteSome("shards", numbers, total)
	return nil
}

// noteSome notes a total, and as many of its items as the limit allows.
func (x *subject) noteSome(name string, items []string, total int64) {
	items = items[:min(len(items), x.limit)]
	if int64(len(items)) < total {
		items = append(items, "...")
	}
	x.note(name, "%s", strings.TrimSuffix(strconv.FormatInt(total, 10)+": "+strings.Join(items, " "), ": "))
}

// end explains the top or the bottom of a ranking.
func (x *subject) end(form dynamic.EntryType) error {
	if err := x.is(x.leaf+" end", "zset"); err != nil {
		return err
	}
	state := x.content[0]
	words, ok := map[string]string{
		"rw": "ready, and lists every member", "rc": "ready, and cut short", "bw": "being built", "bc": "being built",
	}[state[:min(2, len(state))]]
	if !ok {
		return store.Damaged(x.Key, "does not start with its state")
	}
	x.note("listing", "%s", words)
	x.note("scores", "the true ones, or better")
	end := map[string]ranking.End{"top": ranking.Top, "bottom": ranking.Bottom}[x.leaf]
	for pair := range slices.Chunk(x.content[2:], 2) {
		e, ok := ranking.New(x.c.Store).Listed(end, pair[0], pair[1])
		if !ok {
			return store.Damaged(x.Key, "holds the foreign member "+strconv.Quote(pair[0]))
		}
		if err := x.add(form, e, nil); err != nil {
			return err
		}
	}
	x.Count = x.length - 1
	return nil
}
