package dynamic

import (
	"cmp"
	"context"
	"time"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// deleteBatch is how many keys are deleted in one pipeline.
const deleteBatch = 512

// Drop deletes every key of a collection, whatever state it is in, and returns how many there were.
// The manifest goes last, so that a drop which is cut short can be run again.
func Drop(ctx context.Context, conn wire.Conn, place Place, progress func(keys int)) (dropped int64, err error) {
	client, err := wire.New(conn)
	if err != nil {
		return 0, err
	}
	// A key that the scan repeats is deleted again, since a failover may have undone its deletion.
	var seen wire.Seen
	var unlinks []*wire.Command
	var unseen int // among the keys of unlinks
	name := keyspace.Collection(place.Namespace, place.Prefix)
	flush := func() error {
		if err := markDropping(ctx, client, name); err != nil {
			return err
		}
		if err := client.Do(ctx, unlinks...); err != nil {
			return err
		}
		dropped += int64(unseen)
		progress(unseen)
		unlinks = unlinks[:0]
		unseen = 0
		return nil
	}

	var flushErr error
	scanErr := client.Scan(ctx, name.Pattern(), func(key string) bool {
		if _, _, _, ok := name.Split(key); !ok || key == name.Manifest() || key == store.DroppingKey(name) {
			return true
		}
		unlinks = append(unlinks, wire.Plain("unlink", key))
		if seen.Add(key) {
			unseen++
		}
		if len(unlinks) == deleteBatch {
			flushErr = flush()
		}
		return flushErr == nil
	})
	if err := cmp.Or(flushErr, scanErr); err != nil {
		return dropped, err
	}
	if err := flush(); err != nil {
		return dropped, err
	}
	last := wire.Plain("unlink", name.Manifest())
	if err := client.Do(ctx, last); err != nil {
		return dropped, err
	}
	progress(1)
	return dropped + last.Int(), client.Do(ctx, wire.Plain("unlink", store.DroppingKey(name)))
}

// markDropping tells a dump that is under way why shards are absent. The mark expires, in case the drop is cut short. A
// full server refuses it, which must not stop the drop.
func markDropping(ctx context.Context, client *wire.Client, name keyspace.Name) error {
	err := client.Do(ctx, wire.Plain("set", store.DroppingKey(name), "", "px", time.Minute.Milliseconds()))
	if wire.OutOfMemory(err) {
		return nil
	}
	return err
}
