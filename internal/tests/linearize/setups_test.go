package linearize

import (
	"context"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// A setup is what the runs of one kind differ in. The zero value is the only one that the release can open.
type setup struct {
	name     string
	from, to layout.Storage // of the new store, and after the move that the run disturbs
	text     bool           // the keys are stored as text
	expires  bool           // the entries have a time to live, which outlasts the run
	direct   bool           // the store has the clients' layout, or is one migration short of it
	items    *itemForm      // if set, each value is a list or a set
}

var (
	original  = setup{name: "as released"}
	onBuckets = setup{name: "on buckets", from: layout.Buckets, to: layout.Buckets, direct: true}
)

// setups lists those of the kinds that have more than the original. The runs of a kind take turns, from the first.
var setups = map[layout.Kind][]setup{ //nolint:exhaustive // The other kinds have one storage.
	layout.Map: {
		{name: "hashes to buckets, with ttl", from: layout.Hashes, to: layout.Buckets, expires: true, direct: true},
		original,
		onBuckets,
		{name: "buckets to hashes, by text, with ttl", from: layout.Buckets, to: layout.Hashes, text: true, expires: true},
	},
	layout.Set: {
		{name: "buckets to hashes, by text", from: layout.Buckets, to: layout.Hashes, text: true, direct: true},
		original,
		{name: "hashes to buckets, by text", from: layout.Hashes, to: layout.Buckets, text: true, direct: true},
	},
}

// setups returns those that a variant's runs may have.
func (v variant) setups() []setup {
	switch {
	case v.only != nil:
		return []setup{*v.only}
	case v.mixed || setups[v.kind] == nil:
		return []setup{original}
	}
	return setups[v.kind]
}

// nextSetup gives the setups of the rig's kind their turns, so that they share the runs.
func (r *rig) nextSetup() setup {
	all := r.setups()
	turn := r.turns[r.kind]
	r.turns[r.kind]++
	return all[turn%len(all)]
}

// firstVersion is that of the new store. A client of any later version writes only by compare-and-set.
func (s setup) firstVersion(migrates bool) int {
	switch {
	case !s.direct:
		return 1
	case migrates:
		return lastVersion - 1
	}
	return lastVersion
}

func (s setup) keyType() keytype.Type {
	if s.text {
		return keytype.Of("string")
	}
	return keytype.Uint(64)
}

func (s setup) storedKey(key uint64) keytype.Key {
	if s.text {
		return keytype.Key{Text: strconv.FormatUint(key, 10)}
	}
	return keytype.Key{Int: key}
}

func (s setup) restoreKey(key keytype.Key) (uint64, error) {
	if s.text {
		return strconv.ParseUint(key.Text, 10, 64)
	}
	return key.Int, nil
}

func (s setup) spec(p program) *layout.Collection {
	c := spec(p.Kind, p.Version, p.Capacity)
	c.Storage = s.from
	layouts := []*layout.Layout{c.Layout}
	for _, earlier := range c.Earlier {
		layouts = append(layouts, earlier.Layout)
	}
	for _, l := range layouts {
		l.Expires = s.expires
		if s.text {
			l.Key = "string"
		}
	}
	if s.expires {
		c.TTL = timeToLive
	}
	return c
}

// open is like the function [open], and adds what the release lacks unless s is the original.
func (s setup) open(ctx context.Context, rdb redis.UniversalClient, p program) (*handle, error) {
	if s == original {
		return open(ctx, rdb, p)
	}
	openAs := openSpec
	if s.items != nil {
		openAs = s.items.open
	}
	h, err := openAs(ctx, rdb, p, s.spec(p), shard.Keys[uint64](keytype.NewCodec(s.storedKey, s.restoreKey)))
	if err != nil {
		return nil, err
	}
	h.move = func(ctx context.Context, o order) error {
		return h.carryOut(ctx, o, shard.Storage(layout.Storage(o.Storage)))
	}
	if m, ok := h.upkeep.(*shard.Map[uint64, int64]); ok {
		h.verbs = append(h.verbs, furtherVerbs(m)...)
		if s.expires {
			h.verbs = append(h.verbs, expiryVerbs(m)...)
		}
	}
	return h, nil
}
