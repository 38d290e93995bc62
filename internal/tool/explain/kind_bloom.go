package explain

import (
	"context"

	"github.com/shardgen/shardgen/internal/store"
)

func explainBloom(_ context.Context, x *subject) error {
	return x.explainShards(func(form *store.Form, section *store.Section) error {
		bitsSet, err := form.CountInClient(section)
		if err != nil {
			return err
		}
		x.note("bits set", "%d of %d; each key sets %d", bitsSet, section.Range.Hi-section.Range.Lo, x.gen.Hashes)
		return nil
	})
}
