package dump

import (
	"context"
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// nextVersion opens the source with a further layout, whose conversion keeps a record of one byte below 100.
func nextVersion(t *testing.T, rdb redis.UniversalClient, previous *dynamic.Collection, settings string) *dynamic.Collection {
	up := func(record []byte) ([]byte, error) {
		if record[0] >= 100 {
			return nil, errors.New("too large")
		}
		return record, nil
	}
	spec := specOf(t, settings)
	spec.Layout.Version = previous.Spec.Layout.Version + 1
	spec.Earlier = append(previous.Spec.Earlier, layout.Earlier{Layout: previous.Spec.Layout, Manual: true, Up: up})
	c, err := dynamic.OpenSpec(t.Context(), wire.Wrap(rdb), spec, store.Options{})
	must(t, err)
	return c
}

func entry(key uint64, value byte) store.Entry {
	return store.Entry{Key: keytype.Key{Int: key}, Value: []byte{value}}
}

// stoppingAt returns a client that fails once the source's manifest holds some text.
func stoppingAt(srv *redistest.Server, text string) redis.UniversalClient {
	rdb, direct := srv.Client(), srv.Client()
	rdb.AddHook(redistest.Hook(func(_ []redis.Cmder, send func() error) error {
		if strings.Contains(direct.Get(context.Background(), "source::meta:manifest").Val(), text) {
			return errors.New("the process was killed")
		}
		return send()
	}))
	return rdb
}

const onHashes = "kind: map, key: uint32, capacity: 8, storage: hashes, value: "

func TestAnEarlierLayoutWithALaterFeatureIsLeftOut(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb := redistest.Start(t).Client()
	first := create(t, rdb, onHashes+"varuint")
	put(t, first, entry(1, 7))
	must(t, nextVersion(t, rdb, first, onHashes+"uint8").Migrate(ctx, store.Move{}))

	must(t, restore(ctx, rdb, dumpOf(t, open(t, rdb, original))))
	text := rdb.Get(ctx, manifestOfCopy).Val()
	if !strings.HasPrefix(text, `{"format":1,`) || strings.Contains(text, "varuint") {
		t.Errorf("the manifest is %s", text)
	}
	if got := entriesOf(t, open(t, rdb, restored)); !maps.Equal(got, map[string]string{"/1": "07 until 0"}) {
		t.Errorf("the copy has %v", got)
	}
}

func TestAPartitionKeepsTheLayoutThatAMigrationHasLeftItIn(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	srv := redistest.Start(t)
	rdb := srv.Client()
	const partitioned = "partition: {tenant: uint8}, " + onHashes
	first := create(t, rdb, partitioned+"uint8")
	put(t, first.In(tenant(1)), entry(1, 7))
	second := nextVersion(t, stoppingAt(srv, `"layout":"v2`), first, partitioned+"varuint")
	if second.Migrate(ctx, store.Move{}) == nil {
		t.Fatal("the first migration was not stopped")
	}
	if nextVersion(t, stoppingAt(srv, `"layout":"v3`), second, partitioned+"int8").Migrate(ctx, store.Move{}) == nil {
		t.Fatal("the second migration was not stopped")
	}

	must(t, restore(ctx, rdb, dumpOf(t, open(t, rdb, original))))
	stats, err := open(t, rdb, restored).Stats(ctx)
	if err != nil || stats.Version != 1 || stats.Entries != 1 {
		t.Errorf("the copy has %+v, %v", stats, err)
	}
}

func TestWhatAMigrationWouldSetAsideIsSetAside(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	srv := redistest.Start(t)
	rdb := srv.Client()
	first := create(t, rdb, onHashes+"uint8")
	put(t, first, entry(0, 7), entry(1, 7)) // One is in each shard, so the trial reports its end.
	afterTrial := func(p store.Progress) {
		if p.Trial && p.Done == 1 {
			put(t, first, entry(2, 200))
		}
	}
	if nextVersion(t, stoppingAt(srv, `"from"`), first, onHashes+"int8").Migrate(ctx, store.Move{Progress: afterTrial}) == nil {
		t.Fatal("the migration was not stopped")
	}

	must(t, restore(ctx, rdb, dumpOf(t, nextVersion(t, rdb, first, onHashes+"int8"))))
	got := rdb.HGetAll(ctx, "copy::meta:aside").Val()
	if !maps.Equal(got, map[string]string{first.LayoutID + " 2": "\xc8"}) || len(entriesOf(t, open(t, rdb, restored))) != 2 {
		t.Errorf("the copy has set aside %q", got)
	}
}
