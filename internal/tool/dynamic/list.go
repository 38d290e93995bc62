package dynamic

import (
	"cmp"
	"context"
	"slices"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Place is where a collection is stored.
type Place struct{ Namespace, Prefix string }

// Compare orders places by namespace, and then by prefix.
func (p Place) Compare(other Place) int {
	return cmp.Or(cmp.Compare(p.Namespace, other.Namespace), cmp.Compare(p.Prefix, other.Prefix))
}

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
	slices.SortFunc(places, Place.Compare)
	return slices.Compact(places), err
}

// A Recognizer tells the Redis keys of collections from other keys. It is not safe for concurrent use.
type Recognizer struct {
	client *wire.Client
	exists map[Place]bool
}

// NewRecognizer sends nothing.
func NewRecognizer(client *wire.Client) *Recognizer {
	return &Recognizer{client: client, exists: map[Place]bool{}}
}

// PlaceOf returns the collection to which a Redis key belongs, if it has the shape of such a key and the collection
// has a manifest. A server that does not answer leaves the key unrecognized, and fails the caller's next command.
func (r *Recognizer) PlaceOf(ctx context.Context, key string) (Place, bool) {
	parts, ok := keyspace.Parse(key)
	if !ok || !store.IsTag(parts.Tag) {
		return Place{}, false
	}
	place := Place{parts.Namespace, parts.Prefix}
	if _, asked := r.exists[place]; !asked {
		manifest := wire.Plain("exists", keyspace.Collection(place.Namespace, place.Prefix).Manifest())
		_ = r.client.Do(ctx, manifest)
		r.exists[place] = manifest.Int() == 1
	}
	return place, r.exists[place]
}
