package adopt

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// entryKeys is a source that has a Redis key for each entry.
type entryKeys struct {
	*Job
	pattern pattern
}

// newPatternSource returns the source for a pattern that has a mark for the key.
func (j *Job) newPatternSource(ctx context.Context, p pattern) (source, error) {
	switch {
	case j.appends():
		return nil, j.wrongSource("keys, which have no order,", "name one LIST")
	case p.related && j.entryType.Record == nil:
		return nil, j.wrongSource("related keys", "use an object, a map or an array")
	}
	found := false
	err := j.client.Scan(ctx, p.glob, func(name string) bool {
		found = !j.owns(name)
		return !found
	})
	switch {
	case err != nil:
		return nil, err
	case !found:
		return nil, fmt.Errorf("%w: no key matches %q", fault.ErrNotFound, j.From)
	}
	keys := entryKeys{j, p}
	if p.related {
		return newRelatedKeys(ctx, keys)
	}
	return keys, nil
}

// owns reports whether a key belongs to the collection, which may have the same prefix as the source.
func (j *Job) owns(name string) bool {
	if !strings.HasPrefix(name, j.name.String()) {
		return false
	}
	partition, tag, _, ok := j.name.Split(name)
	if !ok || !store.IsTag(tag) {
		return false
	}
	if partition == "" {
		return true
	}
	_, err := store.ParsePartition(j.spec.Layout, partition)
	return err == nil
}

// scan calls visit with pages of the names that match, on every master. Each name comes once.
func (k entryKeys) scan(ctx context.Context, visit func(names []string) error) (err error) {
	var names []string
	var seen wire.Seen
	scanErr := k.client.Scan(ctx, k.pattern.glob, func(name string) bool {
		if !k.owns(name) && seen.Add(name) {
			names = append(names, name)
		}
		if len(names) == pageItems {
			err = visit(names)
			names = names[:0]
		}
		return err == nil
	})
	if err := cmp.Or(err, scanErr); err != nil {
		return err
	}
	return visit(names)
}

func (k entryKeys) probe(keyText string) []*wire.Command {
	return []*wire.Command{wire.Plain("exists", k.pattern.name(keyText, ""))}
}

func (k entryKeys) read(ctx context.Context, memory *int64, visit visitor) error {
	return k.scan(ctx, func(names []string) error {
		if err := k.addMemory(ctx, memory, names...); err != nil {
			return err
		}
		items := make([]item, 0, len(names))
		err := k.fetch(ctx, names, func(i int, v value) {
			it := item{name: names[i], misfit: v.err}
			it.Deadline = v.deadline
			it.keyText, _ = k.pattern.split(it.name, k.records.knows)
			switch {
			case v.err != nil:
			case v.streamed > 0:
				it.streamed = v.streamed
			case v.items != nil:
				it.Value, it.misfit = k.records.fromItems(v.items)
			case v.fields != nil:
				it.Value, it.misfit = k.records.fromFields(v.fields)
			default:
				it.Value, it.misfit = k.records.fromText(v.text)
			}
			items = append(items, it)
		})
		if err != nil {
			return err
		}
		return visit(items)
	})
}
