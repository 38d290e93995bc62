package intsets

import (
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
)

// Decode visits a piece's members.
func (s Set) Decode(p *store.Piece, visit func(store.Entry)) error {
	return s.keys(p, func(key route.Key) bool { visit(store.Entry{Key: key}); return true })
}
