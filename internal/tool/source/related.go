package source

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/wire"
)

// relatedKeys is a source that has a Redis key for each property of an entry, such as user.7.age.
//
// The keys of one entry may come anywhere in a scan. An entry is read when the scan reaches its leader,
// which is the first of its existing keys in the order of fields. So the source need not remember which
// entries it has read.
type relatedKeys struct {
	entryKeys
	names  FieldNames
	fields []string // the record's fields that occur, as the source spells them
}

// anyField takes each name that lacks the text between a pattern's marks.
type anyField struct{ between string }

func (a anyField) Has(name string) bool   { return !strings.Contains(name, a.between) }
func (a anyField) Knows(name string) bool { return a.Has(name) }

// newRelatedKeys scans the keys for the spellings of the fields.
func newRelatedKeys(ctx context.Context, k entryKeys) (Keys, error) {
	r := &relatedKeys{entryKeys: k, names: k.Fields}
	if k.Fields == nil {
		r.names = anyField{k.pattern.between}
	}
	var done int64
	err := k.scan(ctx, func(names []string) error {
		for _, name := range names {
			_, _ = r.Locate(name) // Read reports a field that the record lacks.
		}
		if len(r.fields) > RecordFields {
			return fmt.Errorf("%w: the {field} of %q stands for more than %d names; put the * in its place", ErrWrongSource, k.pattern.Text, RecordFields)
		}
		done += int64(len(names))
		if k.Scanned != nil {
			k.Scanned(done)
		}
		return nil
	})
	return r, err
}

// Locate also notes a new spelling of a field.
func (r *relatedKeys) Locate(name string) (string, error) {
	keyText, field := r.pattern.split(name, r.names.Knows)
	if !r.names.Knows(field) {
		return "", noField(field)
	}
	if r.names.Has(field) && !slices.Contains(r.fields, field) {
		r.fields = append(r.fields, field)
	}
	return keyText, nil
}

func (r *relatedKeys) Probe(keyText string) (probes []*wire.Command) {
	for _, field := range r.fields {
		probes = append(probes, r.exists(r.pattern.name(keyText, field))...)
	}
	return probes
}

// A property is a key that may be its entry's leader.
type property struct {
	keyText string
	field   int // an index of fields
}

func (r *relatedKeys) Read(ctx context.Context, memory *int64, visit Visitor) error {
	return r.scan(ctx, func(names []string) error {
		var strays []Item
		var properties []property
		var measured []string
		for _, name := range names {
			keyText, field := r.pattern.split(name, r.names.Knows)
			switch at := slices.Index(r.fields, field); {
			case at >= 0:
				properties = append(properties, property{keyText, at})
				measured = append(measured, name)
			case r.names.Has(field):
				strays = append(strays, Item{Name: name, Stray: true, Value: Value{Err: ErrChanged}})
			case !r.names.Knows(field):
				strays = append(strays, Item{Name: name, Stray: true, Value: Value{Err: noField(field)}})
			}
		}
		if err := r.addMemory(ctx, memory, measured...); err != nil {
			return err
		}
		leaders, err := r.leaders(ctx, properties)
		if err != nil {
			return err
		}
		items, err := r.Lookup(ctx, leaders)
		if err != nil {
			return err
		}
		return visit(append(items, strays...))
	})
}

// leaders returns the keys of the properties whose entry has no earlier property. Each round asks about one
// field, and the first round drops most.
func (r *relatedKeys) leaders(ctx context.Context, rest []property) (keyTexts []string, err error) {
	for field := 0; len(rest) > 0; field++ {
		var unasked, asked []property
		var exists []*wire.Command
		for _, p := range rest {
			switch probe := r.exists(r.pattern.name(p.keyText, r.fields[field])); {
			case p.field == field:
				keyTexts = append(keyTexts, p.keyText)
			case probe == nil:
				unasked = append(unasked, p)
			default:
				asked = append(asked, p)
				exists = append(exists, probe...)
			}
		}
		if err := r.client.Do(ctx, exists...); err != nil {
			return nil, err
		}
		rest = unasked
		for i, p := range asked {
			if exists[i].Int() == 0 {
				rest = append(rest, p)
			}
		}
	}
	return keyTexts, nil
}

// Lookup gives each entry the fields of a HASH.
func (r *relatedKeys) Lookup(ctx context.Context, keyTexts []string) ([]Item, error) {
	items := make([]Item, len(keyTexts))
	deadlines := make([][]int64, len(keyTexts)) // of each entry's fields
	for _, field := range r.fields {
		var names []string
		var owners []int // the entry of each name
		for i, keyText := range keyTexts {
			if name := r.pattern.name(keyText, field); r.takes(r.pattern, name) {
				names = append(names, name)
				owners = append(owners, i)
			}
		}
		err := r.fetch(ctx, names, func(n int, v Value) {
			i := owners[n]
			items[i].Fields = append(items[i].Fields, field, v.Text)
			deadlines[i] = append(deadlines[i], v.Deadline)
			if err := v.asProperty(); err != nil {
				items[i].Err = fmt.Errorf("%q: %w", field, err)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	found := items[:0]
	for i, it := range items {
		if it.Fields == nil {
			continue // The entry is gone.
		}
		it.Name = r.pattern.name(keyTexts[i], "*")
		it.KeyText = keyTexts[i]
		it.Type = Hash
		it.expireWith(namesIn(it.Fields), deadlines[i])
		found = append(found, it)
	}
	return found, nil
}

// asProperty says why a value cannot be one field of a record.
func (v Value) asProperty() error {
	switch {
	case v.Err != nil:
		return v.Err
	case v.Type != String:
		return fmt.Errorf("its type is %s, and a property must be a string", v.Type)
	case v.Unread:
		return tooLong(v.Size)
	}
	return nil
}
