package linearize

import (
	"fmt"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/codebook"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// An itemForm is how a map stores the list or the set of each key.
type itemForm struct {
	set   bool
	texts bool // the items are stored as their digits
	coded bool // each version has a codebook of its own
}

// record widens the items with each version. Those of a list fill whole bytes only in version 5.
func (f itemForm) record(version int) layout.Record {
	item := layout.Field{ID: 1, Name: "value", Type: layout.Uint, Bits: 11 + version}
	if f.texts {
		item = layout.Field{ID: 1, Name: "value", Type: layout.String, Max: int64(4 + version)}
	}
	value := layout.Field{ID: 1, Name: "value", Type: layout.ListOf, Max: maxItems, Inner: &layout.Record{Fields: []layout.Field{item}}}
	if f.set {
		value.Type = layout.SetOf
		value.Max = maxMembers
	}
	return layout.Record{Fields: []layout.Field{value}}
}

func (f itemForm) codec(version int) shard.Codec[[]uint16] {
	r := f.record(version)
	codec := sure(layout.NewCodec(&r))
	return shard.Codec[[]uint16]{
		Append: func(items []uint16, dst []byte) ([]byte, error) {
			values := make([]layout.Value, len(items))
			for i, item := range items {
				values[i] = f.store(item)
			}
			return codec.Append(dst, []layout.Value{{Items: values}})
		},
		Decode: func(src []byte) (items []uint16, err error) {
			values, err := codec.Decode(src)
			if err != nil {
				return nil, err
			}
			for _, value := range values[0].Items {
				item, err := f.restore(value)
				if err != nil {
					return nil, err
				}
				items = append(items, item)
			}
			return items, nil
		},
	}
}

func (f itemForm) store(item uint16) layout.Value {
	if f.texts {
		return layout.Value{Bytes: fmt.Sprint(item)}
	}
	return layout.Value{Uint: uint64(item)}
}

func (f itemForm) restore(value layout.Value) (uint16, error) {
	if f.texts {
		item, err := strconv.ParseUint(value.Bytes, 10, 16)
		return uint16(item), err
	}
	return uint16(value.Uint), nil
}

// describe puts the form's values in place of the counts in a map's description.
func (f itemForm) describe(c *layout.Collection) {
	same := func(items []uint16) ([]uint16, error) { return items, nil }
	f.describeVersion(c.Layout)
	for i := range c.Earlier {
		step := &c.Earlier[i]
		f.describeVersion(step.Layout)
		if step.Manual {
			older, newer := f.codec(step.Layout.Version), f.codec(step.Layout.Version+1)
			step.Up = shard.Conversion(older, newer, same)
			step.Down = shard.Conversion(newer, older, same)
		}
	}
}

func (f itemForm) describeVersion(l *layout.Layout) {
	l.Value = f.record(l.Version)
	if !f.coded {
		return
	}
	// The first code stands for another count of items in each version.
	firstCount := byte(l.Version % (maxItems + 1))
	book := sure(codebook.New([]string{string([]byte{firstCount}), "\x00\x00\x00"}))
	l.Codebook = codebook.File{Book: book, Mean: 10}.Codebook()
}

// sure is for a call whose arguments are constants of these tests.
func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
