package adopt

import (
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// An item is one entry on its way from the source.
type item struct {
	store.Entry
	name, element string // as in a [Problem]
	keyText       string // the key as the source spells it
	hasKey        bool   // Key is set, which it may also be for a misfit
	streamed      int64  // the length of a blob that is left to be read from name, and otherwise 0
	misfit        error  // why the collection cannot hold the item

	earlyFields []string // those that expire in the source before the entry does
	nextChange  int64    // when the source or one of those fields expires, or 0
}

func (it *item) problem(cause string) Problem {
	return Problem{Key: it.name, Element: it.element, Cause: tabular.Brief(cause)}
}

// A visitor takes a page or a batch of items.
type visitor = func(items []item) error
