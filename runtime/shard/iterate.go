package shard

import (
	"context"
	"iter"
)

// decodeAll yields what decode makes of the sequence that all returns, and an error last. Each iteration is one call
// named All.
func decodeAll[K, From, To any](ctx context.Context, c *collection[K],
	all func(context.Context) iter.Seq2[From, error], decode func(From) (To, error),
) iter.Seq2[To, error] {
	return func(yield func(To, error) bool) {
		ctx, w := c.watch(ctx, "All", 0)
		defer w.end(&w.event.Err) // A variable for the error would be one more allocation.
		for stored, err := range all(ctx) {
			var item To
			err = c.fail(err)
			if err == nil {
				item, err = decode(stored)
			}
			if err == nil {
				w.event.Items++
			}
			w.event.Err = err
			if !yield(item, err) || err != nil {
				return
			}
		}
	}
}
