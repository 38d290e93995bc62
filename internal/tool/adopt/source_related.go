package adopt

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/wire"
)

// relatedKeys is a source that has a Redis key for each property of an entry, such as user.7.age.
//
// The keys of one entry may come anywhere in a scan. An entry is read when the scan reaches its leader,
// which is the first of its existing keys in the order of fields. So the source need not remember which
// entries it has read.
type relatedKeys struct {
	entryKeys
	fields []string // the record's fields that occur, as the source spells them
}

// newRelatedKeys scans the keys for the spellings of the fields.
func newRelatedKeys(ctx context.Context, k entryKeys) (source, error) {
	r := relatedKeys{entryKeys: k}
	var done int64
	err := k.scan(ctx, func(names []string) error {
		for _, name := range names {
			if _, field := k.pattern.split(name, k.records.knows); k.records.has(field) && !slices.Contains(r.fields, field) {
				r.fields = append(r.fields, field)
			}
		}
		done += int64(len(names))
		k.Progress("scanning", done)
		return nil
	})
	return r, err
}

func (r relatedKeys) probe(keyText string) (probes []*wire.Command) {
	for _, field := range r.fields {
		probes = append(probes, wire.Plain("exists", r.pattern.name(keyText, field)))
	}
	return probes
}

// A property is a key that may be its entry's leader.
type property struct {
	keyText string
	field   int // an index of fields
}

func (r relatedKeys) read(ctx context.Context, memory *int64, visit visitor) error {
	return r.scan(ctx, func(names []string) error {
		var misfits []item
		var properties []property
		var measured []string
		for _, name := range names {
			keyText, field := r.pattern.split(name, r.records.knows)
			if at := slices.Index(r.fields, field); at >= 0 {
				properties = append(properties, property{keyText, at})
				measured = append(measured, name)
			} else if r.records.has(field) {
				misfits = append(misfits, item{name: name, misfit: errChanged})
			} else if !r.records.knows(field) {
				misfits = append(misfits, item{name: name, misfit: r.records.noField(field)})
			}
		}
		if err := r.addMemory(ctx, memory, measured...); err != nil {
			return err
		}
		leaders, err := r.leaders(ctx, properties)
		if err != nil {
			return err
		}
		items, err := r.gather(ctx, leaders)
		if err != nil {
			return err
		}
		return visit(append(items, misfits...))
	})
}

// leaders drops the properties whose entry has an earlier property. Each round asks about one field,
// and the first round drops most.
func (r relatedKeys) leaders(ctx context.Context, rest []property) (leaders []property, err error) {
	for field := 0; len(rest) > 0; field++ {
		var later []property
		var exists []*wire.Command
		for _, p := range rest {
			if p.field == field {
				leaders = append(leaders, p)
			} else {
				later = append(later, p)
				exists = append(exists, wire.Plain("exists", r.pattern.name(p.keyText, r.fields[field])))
			}
		}
		if err := r.client.Do(ctx, exists...); err != nil {
			return nil, err
		}
		rest = rest[:0]
		for i, p := range later {
			if exists[i].Int() == 0 {
				rest = append(rest, p)
			}
		}
	}
	return leaders, nil
}

// gather reads whole entries. An entry lasts as long as the last of its keys.
func (r relatedKeys) gather(ctx context.Context, leaders []property) (items []item, err error) {
	pairs := make([][]string, len(leaders)) // of each entry: alternating names and texts
	items = make([]item, len(leaders))
	names := make([]string, len(leaders))
	for _, field := range r.fields {
		for i, p := range leaders {
			names[i] = r.pattern.name(p.keyText, field)
		}
		err := r.fetch(ctx, names, func(i int, v value) {
			it := &items[i]
			if pairs[i] == nil || it.Deadline != 0 && (v.deadline == 0 || v.deadline > it.Deadline) {
				it.Deadline = v.deadline
			}
			if v.fields != nil {
				v.err = errors.New("its type is hash, and a property must be a string")
			}
			pairs[i] = append(pairs[i], field, v.text)
			if v.err != nil {
				it.misfit = fmt.Errorf("%q: %w", field, v.err)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	for i, p := range leaders {
		if pairs[i] == nil {
			continue // the entry is gone
		}
		it := &items[i]
		it.name = r.pattern.name(p.keyText, "*")
		it.keyText = p.keyText
		if it.misfit == nil {
			it.Value, it.misfit = r.records.fromFields(pairs[i])
		}
	}
	return slices.DeleteFunc(items, func(it item) bool { return it.name == "" }), nil
}
