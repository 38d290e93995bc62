package dynamic

import (
	"cmp"
	"context"

	"github.com/shardgen/shardgen/internal/format/keyspace"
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
	var unlinks []*wire.Command
	flush := func() error {
		err := client.Do(ctx, unlinks...)
		for _, unlink := range unlinks {
			dropped += unlink.Int()
		}
		progress(len(unlinks))
		unlinks = unlinks[:0]
		return err
	}

	name := keyspace.Collection(place.Namespace, place.Prefix)
	var flushErr error
	scanErr := client.Scan(ctx, name.Pattern(), func(key string) bool {
		if _, _, _, ok := name.Split(key); ok && key != name.Manifest() {
			unlinks = append(unlinks, wire.Plain("unlink", key))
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
	unlinks = append(unlinks, wire.Plain("unlink", name.Manifest()))
	err = flush()
	return dropped, err
}
