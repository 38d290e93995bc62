package explain

import (
	"context"
	"errors"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
)

// Locate examines the shard that is the home of an entry's key, and decodes only that entry. The collection is
// a cache, a map or a set that has a storage, or one partition of such. An entry that is absent is no error: the report has
// a Problem.
func Locate(ctx context.Context, conn wire.Conn, c *dynamic.Collection, key keytype.Key) (*Report, error) {
	if !route.HasStorage(c.Spec.Layout) && !kind.Of(c.Kind).Evicts {
		return nil, fmt.Errorf("only an entry of a map, of a cache, or of a set whose keys are not integers, can be explained; "+
			"get decodes one of the %s %s: %w", c.Kind, c.Name, errors.ErrUnsupported)
	}
	v, err := c.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	explainIn := func(g *store.Generation) (*Report, error) {
		shard, err := g.Shard(c.KeyType, key)
		if err != nil {
			return nil, err
		}
		return explain(ctx, conn, &subject{Report: &Report{Key: c.Name.Shard(g.Tag, shard)}, limit: 1, only: &key})
	}
	r, err := explainIn(v.Current)
	if err == nil && r.Type == store.RedisNone && v.From != nil && !v.Current.Cleared {
		r, err = explainIn(v.From) // The move has not come to the entry.
	}
	if err == nil && (r.Type == store.RedisNone || r.Problem == "" && r.Count == 0) {
		r.Problem = "there is no entry with the key " + c.Key.Quote(key)
	}
	return r, err
}
