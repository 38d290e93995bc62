package explain

import (
	"context"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

func explainHLL(ctx context.Context, x *subject) error {
	return x.explainShards(func(*store.Form, *store.Section) error {
		count := wire.Plain("pfcount", x.Key)
		err := x.client.Do(ctx, count)
		if wire.WrongType(err) {
			return store.Damaged(x.Key, "is not a HyperLogLog")
		}
		if err != nil {
			return err
		}
		x.note("estimate", "%d different keys", count.Int())
		return nil
	})
}
