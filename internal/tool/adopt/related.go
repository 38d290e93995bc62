package adopt

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/wire"
)

// related is a source that has a key for each property of an entry, such as user.7.age.
//
// The keys of one entry are met anywhere in a scan. To need no memory of which entries were done, an
// entry is read when the scan meets its leader: of its keys that exist, the first in the order of fields.
type related struct {
	keys
	fields []string // the record's that occur, as the source spells them
}

// relate scans for the spellings of the fields.
func (k keys) relate(ctx context.Context) (source, error) {
	r, done := related{keys: k}, int64(0)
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

func (r related) probe(keyText string) (probes []*wire.Command) {
	for _, field := range r.fields {
		probes = append(probes, wire.Plain("exists", r.pattern.name(keyText, field)))
	}
	return probes
}

// A property is a key that may be its entry's leader.
type property struct {
	keyText string
	field   int
}

func (r related) read(ctx context.Context, bytes *int64, visit func([]item) error) error {
	return r.scan(ctx, func(names []string) error {
		var strays []item
		var properties []property
		var weighed []string
		for _, name := range names {
			keyText, field := r.pattern.split(name, r.records.knows)
			if at := slices.Index(r.fields, field); at >= 0 {
				properties, weighed = append(properties, property{keyText, at}), append(weighed, name)
			} else if r.records.has(field) {
				strays = append(strays, item{name: name, misfit: errChanged})
			} else if !r.records.knows(field) {
				strays = append(strays, item{name: name, misfit: r.records.noField(field)})
			}
		}
		if err := r.weigh(ctx, bytes, weighed...); err != nil {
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
		return visit(append(items, strays...))
	})
}

// leaders drops the properties whose entry has an earlier one. Most go in the first round.
func (r related) leaders(ctx context.Context, rest []property) (leaders []property, err error) {
	for field := 0; len(rest) > 0; field++ {
		var later []property
		var exists []*wire.Command
		for _, p := range rest {
			if p.field == field {
				leaders = append(leaders, p)
			} else {
				later, exists = append(later, p), append(exists, wire.Plain("exists", r.pattern.name(p.keyText, r.fields[field])))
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

// gather reads whole entries. One lasts as long as the last of its keys.
func (r related) gather(ctx context.Context, leaders []property) (items []item, err error) {
	groups := make([][]string, len(leaders))
	items = make([]item, len(leaders))
	names := make([]string, len(leaders))
	for _, field := range r.fields {
		for i, p := range leaders {
			names[i] = r.pattern.name(p.keyText, field)
		}
		err := r.fetch(ctx, names, func(i int, v value) {
			it := &items[i]
			if groups[i] == nil || it.Deadline != 0 && (v.deadline == 0 || v.deadline > it.Deadline) {
				it.Deadline = v.deadline
			}
			if v.fields != nil {
				v.err = errors.New("its type is hash, and a property must be a string")
			}
			if groups[i] = append(groups[i], field, v.text); v.err != nil {
				it.misfit = fmt.Errorf("%q: %w", field, v.err)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	for i, p := range leaders {
		if it := &items[i]; groups[i] != nil {
			if it.name, it.keyText = r.pattern.name(p.keyText, "*"), p.keyText; it.misfit == nil {
				it.Value, it.misfit = r.records.fromFields(groups[i])
			}
		}
	}
	return slices.DeleteFunc(items, func(it item) bool { return it.name == "" }), nil
}
