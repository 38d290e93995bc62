package cache

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// refuseUnlink keeps a client from deleting a retired generation, which would hide a read of that generation.
func refuseUnlink(rdb redis.UniversalClient) redis.UniversalClient {
	rdb.AddHook(redistest.Hook(func(commands []redis.Cmder, send func() error) error {
		if commands[0].Name() == "unlink" {
			return redis.ErrClosed
		}
		return send()
	}))
	return rdb
}

// A reader that holds a lease on a lost generation must not outlast a Delete in the next.
func TestADeleteWaitsForOldLeases(t *testing.T) {
	t.Parallel()
	srv := redistest.Start(t)
	rdb := srv.Client()
	reader := schema{}.open(t, refuseUnlink(srv.Client()))
	check(t, reader.Set(t.Context(), "a", "old"))
	time.Sleep(lease)
	wantHit(t, reader, "a", "old") // This renews the lease.

	check(t, rdb.Del(t.Context(), manifestKey).Err())
	remove(t, schema{}.open(t, refuseUnlink(srv.Client())), "a")
	wantMiss(t, reader, "a")
}

func TestAWriteAfterItsLeaseGoesToTheNewGeneration(t *testing.T) {
	rdb := onOwnServer(t)
	late := schema{}.open(t, refuseUnlink(rdb))
	check(t, rdb.Del(t.Context(), manifestKey).Err())
	other := schema{}.open(t, rdb)
	check(t, other.Set(t.Context(), "a", "old"))
	remove(t, late, "a")
	wantMiss(t, other, "a")
}

func TestAReplyAfterItsLeaseIsCheckedAgain(t *testing.T) {
	t.Parallel()
	srv := redistest.Start(t)
	slowClient := srv.Client()
	late := schema{}.open(t, slowClient)
	remove(t, late, "a") // This loads the script.

	// The Delete is sent within its lease, and reaches the server when another generation has a value.
	var other *pages
	var once atomic.Bool
	slowClient.AddHook(redistest.Hook(func(commands []redis.Cmder, send func() error) error {
		if commands[0].Name() == "evalsha" && once.CompareAndSwap(false, true) {
			check(t, srv.Client().Del(t.Context(), manifestKey).Err())
			other = schema{}.open(t, srv.Client())
			check(t, other.Set(t.Context(), "a", "old"))
		}
		return send()
	}))
	remove(t, late, "a")
	wantMiss(t, other, "a")
}

func TestALostManifestIsReplacedAndItsShardsFreed(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		c := schema{}.open(t, rdb)
		check(t, c.Reshard(t.Context(), shard.MaxMemory(200<<10)))
		check(t, c.SetMany(t.Context(), numbered(0, 20, 10)))
		check(t, rdb.Del(t.Context(), manifestKey).Err())
		time.Sleep(lease)

		wantMiss(t, c, keyName(0))
		eventually(t, "the old shards are gone", func() bool {
			wantMiss(t, c, keyName(0))
			return len(shardKeys(t, rdb)) == 0
		})
		check(t, c.Set(t.Context(), "a", "new"))
		wantHit(t, c, "a", "new")
		equal(t, "max_memory", statsOf(t, c).MaxMemory, 200<<10)
	})
}

func TestShardsAreFreedWhenAStrangerReplacesTheManifest(t *testing.T) {
	rdb := onOwnServer(t)
	c := schema{}.open(t, rdb)
	check(t, c.SetMany(t.Context(), numbered(0, 20, 10)))
	check(t, rdb.Del(t.Context(), manifestKey).Err())
	schema{}.open(t, rdb)
	check(t, c.Maintain(t.Context()))
	equal(t, "the shards that are left", len(shardKeys(t, rdb)), 0)
}

func TestAManifestIsCreatedAtMostOnce(t *testing.T) {
	rdb := onOwnServer(t)
	proxy := redistest.NewProxy(t)
	var tags []string
	createsManifest := func(args []string) bool {
		found := strings.Contains(args[len(args)-1], `"pending":true`)
		if found {
			_, tag, _ := strings.Cut(args[len(args)-1], `"tag":"`)
			tags = append(tags, tag[:6])
			rdb.Del(t.Context(), manifestKey)
		}
		return found
	}
	proxy.Drop(createsManifest)
	_, err := schema{}.tryOpen(t.Context(), retrying{proxy.Client(rdb)})
	if text := rdb.Get(t.Context(), manifestKey).Val(); len(tags) != 1 || strings.Contains(text, tags[0]) {
		t.Fatalf("the generation %v was lost, and the manifest is now %s (%v)", tags, text, err)
	}
}

func TestReshard(t *testing.T) {
	rdb := onOwnServer(t)
	c := schema{maxMemory: 1000 << 10}.open(t, rdb)
	check(t, c.SetMany(t.Context(), numbered(0, 12_000, 100)))
	before := statsOf(t, c)

	check(t, c.Reshard(t.Context(), shard.MaxMemory(4<<20), shard.DryRun()))
	equal(t, "max_memory after a dry run", statsOf(t, c).MaxMemory, 1000<<10)

	check(t, c.Reshard(t.Context(), shard.MaxMemory(800<<10)))
	smaller := statsOf(t, c)
	if smaller.Shards != before.Shards || smaller.Bytes > 800<<10 || smaller.Entries < before.Entries*7/10 {
		t.Fatalf("a slightly lower budget should keep most entries:\n%+v\n%+v", before, smaller)
	}

	other := schema{maxMemory: 4 << 20}.open(t, rdb)
	equal(t, "max_memory after Open", statsOf(t, other).MaxMemory, 800<<10)
	check(t, other.Reshard(t.Context()))
	equal(t, "the old shards that are left", len(shardKeys(t, rdb)), 0)
	check(t, c.SetMany(t.Context(), numbered(0, 12_000, 100)))
	larger := statsOf(t, c)
	equal(t, "max_memory after Reshard", larger.MaxMemory, 4<<20)
	equal(t, "the entries", larger.Entries, 12_000)

	wantError(t, c.Reshard(t.Context(), shard.MaxMemory(1000)), shard.ErrOutOfRange)
	if err := c.Reshard(t.Context(), shard.Capacity(1000)); err == nil || !strings.Contains(err.Error(), "give it a max_memory") {
		t.Fatalf("Reshard to a capacity: %v", err)
	}
}

func TestTwoVersionsShareACache(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		v2 := schema{version: 2, max: 500}.open(t, rdb)
		v1 := schema{}.open(t, rdb)
		wantLoad(t, v1, "a", "one", "one")
		wantLoad(t, v2, "a", "two", "two")
		wantHit(t, v1, "a", "one") // Neither's load has displaced the other's value.
		wantHit(t, v2, "a", "two")

		check(t, v1.Set(ctx, "a", "newer"))
		wantMiss(t, v2, "a")
		had, err := v2.Delete(ctx, "a")
		check(t, err)
		equal(t, "whether Delete found the other version's value", had, true)
		wantMiss(t, v1, "a")
	})
}

func TestVersionsThatCannotShare(t *testing.T) {
	rdb := onOwnServer(t)
	ctx := t.Context()
	v1 := schema{}.open(t, rdb)
	check(t, v1.Set(ctx, "a", "one"))

	_, err := schema{max: 300}.tryOpen(ctx, rdb)
	wantError(t, err, shard.ErrLayoutMismatch)
	second := schema{version: 2}
	_, err = shard.OpenCache(ctx, rdb, second.spec("uint32"), shard.IntKeys[uint32](), second.codec())
	wantError(t, err, shard.ErrLayoutMismatch)
	asMap := second.spec("string")
	asMap.Layout.Kind = layout.Map
	_, err = shard.OpenMap(ctx, rdb, asMap, shard.TextKeys[string](), second.codec())
	wantError(t, err, shard.ErrLayoutMismatch)
	wantHit(t, v1, "a", "one")

	// The entries of versions 1 and 65 have the same flags.
	wantMiss(t, schema{version: 65}.open(t, rdb), "a")
	wantError(t, v1.Set(ctx, "a", "one"), shard.ErrLayoutMismatch)
	wantLoad(t, v1, "a", "loaded", "loaded")
}

func TestReadOnly(t *testing.T) {
	rdb := onOwnServer(t)
	ctx := t.Context()
	_, err := schema{}.tryOpen(ctx, rdb, shard.ReadOnly())
	wantError(t, err, shard.ErrNotFound)

	writer := schema{}.open(t, rdb)
	check(t, writer.Set(ctx, "a", "one"))
	loading := newGate("theirs")
	done := begin(ctx, writer, "b", loading.load)
	<-loading.entered

	check(t, rdb.Do(ctx, "acl", "setuser", "reader", "on", "nopass", "~*", "+@read", "+@connection", "+eval_ro", "+evalsha_ro", "+time").Err())
	limited := redis.NewClient(&redis.Options{Addr: rdb.Options().Addr, Username: "reader", Password: "none"})
	defer limited.Close()
	var heard events
	reader := schema{}.open(t, limited, shard.ReadOnly(), heard.option())
	wantLoad(t, reader, "a", "loaded", "one")
	wantLoad(t, reader, "b", "loaded", "loaded")
	check(t, heard.last().Err)
	wantMiss(t, reader, "b")
	wantError(t, reader.Set(ctx, "a", "two"), shard.ErrReadOnly)
	wantError(t, reader.Clear(ctx), shard.ErrReadOnly)
	loading.open()
	check(t, (<-done).err)

	check(t, rdb.Del(ctx, manifestKey).Err())
	time.Sleep(lease)
	wantMiss(t, reader, "a")
	check(t, writer.Set(ctx, "a", "again"))
	wantHit(t, reader, "a", "again")
}
