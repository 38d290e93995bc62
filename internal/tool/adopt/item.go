package adopt

import (
	"context"
	"strings"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// An item is one entry on its way from the source.
type item struct {
	store.Entry
	name, element string // as in a [Problem]
	keyText       string // the key as the source spells it
	streamed      int64  // the length of a blob that is left to be read from name, and otherwise 0
	misfit        error  // why the collection cannot hold the item
}

// problem returns a Problem with the item. It cuts the middle out of a cause that quotes a long value.
func (it *item) problem(cause string) Problem {
	const kept = 200
	if len(cause) > 2*kept {
		cause = strings.ToValidUTF8(cause[:kept]+"..."+cause[len(cause)-kept:], "")
	}
	return Problem{Key: it.name, Element: it.element, Cause: cause}
}

// pageItems is how many keys or elements are asked for at a time.
const pageItems = 1000

// A visitor takes a page or a batch of items.
type visitor = func(items []item) error

// A source yields items with their values and deadlines, and their keys still as text.
type source interface {
	// read calls visit for each page. Unless memory is nil, read adds the source's bytes to it.
	read(ctx context.Context, memory *int64, visit visitor) error
	// probe returns commands that all reply 0 or [nil] unless a key of that spelling is in the source.
	probe(keyText string) []*wire.Command
}
