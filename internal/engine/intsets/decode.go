package intsets

import (
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

// Decode visits a piece's members.
func (s Set) Decode(p *store.Section, visit func(store.Entry)) error {
	return s.keys(p, func(key keytype.Key) bool { visit(store.Entry{Key: key}); return true })
}
