package route

import (
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/runtime/layout"
)

// KeyTypeOf returns the type of a valid layout's keys, as the application has them.
func KeyTypeOf(l *layout.Layout) keytype.Type {
	if l.Key != layout.Composite {
		return keytype.Of(l.Key)
	}
	parts := make([]keytype.Part, len(l.KeyParts))
	for i, part := range l.KeyParts {
		parts[i] = keytype.Part{Name: part.Name, Was: part.Was, Type: keytype.Of(part.Type)}
	}
	return keytype.Composite(parts)
}
