package buckets

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

func TestMain(m *testing.M) { redistest.Main(m) }

type bareEngine struct{ Shards }

func (e bareEngine) Capabilities() store.Capabilities {
	return store.Capabilities{Forms: []store.Form{{Name: "original"}, e.Form()}}
}

// A deletion is a key and a bucket, and what the script delete made of them.
type deletion struct {
	key            keytype.Key
	before         string
	outcome, after string
}

// runDeletions gives each bucket a shard of its own, and deletes its key there.
func runDeletions(t *testing.T, rdb redis.UniversalClient, l *layout.Layout, all []deletion) {
	t.Helper()
	ctx := t.Context()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(redistest.EachMaster(ctx, rdb, func(ctx context.Context, node *redis.Client) error { return node.FlushAll(ctx).Err() }))
	spec := &layout.Collection{Name: "M", Prefix: "m", Layout: l, Capacity: corpusGeometry.Capacity, Storage: layout.Buckets}
	s, err := store.Open(ctx, wire.Wrap(rdb), spec, func(s *store.Store) bareEngine { return bareEngine{New(s, 0)} }, store.Options{})
	must(err)
	g := &store.Generation{Layout: s.LayoutID, Geometry: corpusGeometry}
	var pushes, deletes, reads []*wire.Command
	for i, d := range all {
		b := store.Batch{Gen: g, Key: fmt.Sprint("shard", i), Items: []int{0}}
		pushes = append(pushes, wire.Plain("rpush", b.Key).AddTexts(shardOf(d.before, 9)))
		deletes = append(deletes, New(s, 0).Delete(b, []keytype.Key{d.key}))
		reads = append(reads, wire.Plain("lindex", b.Key, 0))
	}
	must(s.Client.Do(ctx, pushes...))
	must(s.Client.Do(ctx, deletes[0])) // so that the script is sent only once
	must(s.Client.Do(ctx, deletes[1:]...))
	must(s.Client.Do(ctx, reads...))
	for i := range all {
		all[i].outcome, all[i].after = deletes[i].Text(), reads[i].Text()
	}
}

// disagreement tells how a deletion differs from what the client makes of its bucket, or is empty.
func (c corpus) disagreement(d deletion) string {
	now := time.Now().UnixMilli()
	_, found, findErr := c.find(d.before, d.key, now)
	before, damage := c.split(nil, 0, d.before)
	after, damageLeft := c.split(nil, 0, d.after)
	switch {
	case d.outcome == string(outcomeDamaged) && (damage == nil || d.after != d.before):
		return "it refused a sound bucket, or changed a damaged one"
	case d.outcome == string(outcomeDamaged):
		return ""
	case findErr == nil && found != (d.outcome == "1"):
		return fmt.Sprintf("the client finds the key: %t", found)
	case findErr != nil && c.recordSize != variable: // A script steps over an entry that has a length, whatever it holds.
		return "it walked past damage"
	case damage != nil && damageLeft == nil && !c.expires:
		return "it took a damaged entry for the key's"
	case damage != nil:
		return ""
	}

	kept := slices.DeleteFunc(before, func(e storedEntry) bool { return !c.isLive(e, now) })
	if at := slices.IndexFunc(kept, func(e storedEntry) bool { return e.key == string(c.AppendKey(nil, d.key)) }); at >= 0 {
		kept = slices.Delete(kept, at, at+1)
	}
	if damageLeft != nil || !slices.Equal(after, kept) {
		return "it left other entries than the client would"
	}
	return ""
}

func expectAgreement(t *testing.T, rdb redis.UniversalClient, l *layout.Layout, all []deletion) {
	t.Helper()
	runDeletions(t, rdb, l, all)
	c := newCorpus(l)
	for _, d := range all {
		if how := c.disagreement(d); how != "" {
			t.Errorf("%v: deleting %.40x from %.200x gave %q and %.200x; %s", c, c.AppendKey(nil, d.key), d.before, d.outcome, d.after, how)
			return
		}
	}
}

func TestScriptsWalkABucketAsTheClientDoes(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for _, l := range corpusLayouts() {
			c := newCorpus(l)
			all := make([]deletion, slow.Size(100, 600))
			for i := range all {
				key, entries := c.next()
				all[i] = deletion{key: key, before: sealed(entries)}
			}
			expectAgreement(t, rdb, l, all)
		}
	})
}

func TestScriptsStepOverIntegersOfEveryFirstByte(t *testing.T) {
	t.Parallel()
	l := corpusLayouts()[0]
	c := newCorpus(l)
	var entries []byte
	for first, length := range integerLengths {
		entries = c.AppendEntry(entries, append([]byte{byte(first)}, c.bytes(int(length)-1)...), c.bytes(c.recordSize))
	}
	var all []deletion
	for _, rest := range boundaryIntegers() {
		if id, ok := route.Join(c.keyType, int64(rest), 0, c.geometry.BucketBits()); ok && rest >= 1<<16 {
			key := keytype.Key{Int: id}
			all = append(all, deletion{key: key, before: sealed(slices.Concat(entries, c.entries([]keytype.Key{key})))})
		}
	}
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) { expectAgreement(t, rdb, l, all) })
}
