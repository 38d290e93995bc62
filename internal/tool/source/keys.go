package source

import (
	"context"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/wire"
)

// entryKeys is a source that has a Redis key for each entry.
type entryKeys struct {
	*Reader
	pattern Pattern
}

// Keys returns the source for a pattern that has a mark for the key.
func (r *Reader) Keys(ctx context.Context, p Pattern) (Keys, error) {
	keys := entryKeys{r, p}
	if p.Related {
		return newRelatedKeys(ctx, keys)
	}
	return keys, nil
}

// CheckMatches returns [fault.ErrNotFound] if a pattern that has a mark for the key matches no key.
func (r *Reader) CheckMatches(ctx context.Context, p Pattern) error {
	found := false
	err := r.client.Scan(ctx, p.glob, func(name string) bool {
		found = r.takes(p, name)
		return !found
	})
	if err != nil || found {
		return err
	}
	return fmt.Errorf("%w: no key matches %q", fault.ErrNotFound, p.Text)
}

// takes reports whether a Redis key is in the source that a pattern names.
func (r *Reader) takes(p Pattern, name string) bool { return p.Matches(name) && !r.IsOwn(name) }

// scan calls visit with pages of the names that match, on every master. Each name comes once.
func (k entryKeys) scan(ctx context.Context, visit func(names []string) error) error {
	wanted := func(name string) bool { return k.takes(k.pattern, name) }
	return k.client.ScanPages(ctx, k.pattern.glob, PageItems, wanted, visit)
}

func (k entryKeys) Probe(keyText string) []*wire.Command {
	return k.exists(k.pattern.name(keyText, ""))
}

// exists returns no command for a name that is excluded.
func (k entryKeys) exists(name string) []*wire.Command {
	if !k.takes(k.pattern, name) {
		return nil
	}
	return []*wire.Command{wire.Plain("exists", name)}
}

func (k entryKeys) Read(ctx context.Context, memory *int64, visit Visitor) error {
	return k.scan(ctx, func(names []string) error {
		if err := k.addMemory(ctx, memory, names...); err != nil {
			return err
		}
		items, err := k.items(ctx, names)
		if err != nil {
			return err
		}
		return visit(items)
	})
}

func (k entryKeys) items(ctx context.Context, names []string) ([]Item, error) {
	items := make([]Item, 0, len(names))
	err := k.fetch(ctx, names, func(i int, v Value) {
		items = append(items, Item{Name: names[i], KeyText: k.pattern.middle(names[i]), Value: v})
	})
	return items, err
}

func (k entryKeys) Locate(name string) (string, error) { return k.pattern.middle(name), nil }

func (k entryKeys) Lookup(ctx context.Context, keyTexts []string) ([]Item, error) {
	var names []string
	for _, keyText := range keyTexts {
		if name := k.pattern.name(keyText, ""); k.takes(k.pattern, name) {
			names = append(names, name)
		}
	}
	return k.items(ctx, names)
}
