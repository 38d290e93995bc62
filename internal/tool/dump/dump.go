package dump

import (
	"context"
	"io"

	"github.com/shardgen/shardgen/internal/store"
)

// Write writes a dump of a whole collection. After an error the output has no checksum, so it cannot be restored.
func Write(ctx context.Context, s *store.Store, out io.Writer) (store.Dumped, error) {
	w := newWriter(out, s.Name)
	dumped, err := s.Dump(ctx, w.write)
	if err != nil {
		return store.Dumped{}, err
	}
	return dumped, w.close()
}
