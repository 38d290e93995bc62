package dynamic

import (
	"cmp"
	"context"
	"slices"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/wire"
)

// Place is where a collection is stored.
type Place struct{ Namespace, Prefix string }

// List finds the collections of every namespace by scanning the keyspace, and sorts them.
func List(ctx context.Context, conn wire.Conn) (places []Place, err error) {
	client, err := wire.NewReader(conn)
	if err != nil {
		return nil, err
	}
	err = client.Scan(ctx, "*::"+keyspace.Meta+":manifest", func(key string) bool {
		if k, ok := keyspace.Parse(key); ok {
			places = append(places, Place{k.Namespace, k.Prefix})
		}
		return true
	})
	slices.SortFunc(places, func(a, b Place) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Prefix, b.Prefix))
	})
	return slices.Compact(places), err
}
