package object

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/shardgen/shardgen/internal/engine/hashes"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/fields"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// selection says for each field of the record whether it is chosen.
type selection []bool

func (e Engine) record() *layout.Record { return &e.store.Spec.Layout.Value }

func (e Engine) indexOf(id int) int {
	return slices.IndexFunc(e.record().Fields, func(f layout.Field) bool { return f.ID == id })
}

func (e Engine) allProperties() selection {
	return slices.Repeat(selection{true}, len(e.record().Fields))
}

func (e Engine) choose(ids []int) (selection, error) {
	chosen := make(selection, len(e.record().Fields))
	for _, id := range ids {
		i := e.indexOf(id)
		if i < 0 {
			return nil, fmt.Errorf("%w: there is no property %d", fault.ErrOutOfRange, id)
		}
		chosen[i] = true
	}
	return chosen, nil
}

// withParents also chooses the parent of each chosen field that needs its parent.
func (e Engine) withParents(chosen selection, needsParent func(child int) bool) selection {
	all := slices.Clone(chosen)
	for i, f := range e.record().Fields {
		if chosen[i] && f.Parent != 0 && needsParent(i) {
			all[e.indexOf(f.Parent)] = true
		}
	}
	return all
}

// Read returns a whole object, or [fault.ErrNotFound].
func (e Engine) Read(ctx context.Context, key keytype.Key) ([]byte, error) {
	return e.read(ctx, key, e.allProperties())
}

// ReadProperties returns a record that holds only some properties and their parents.
func (e Engine) ReadProperties(ctx context.Context, key keytype.Key, ids []int) ([]byte, error) {
	chosen, err := e.choose(ids)
	if err != nil {
		return nil, err
	}
	return e.read(ctx, key, e.withParents(chosen, func(int) bool { return true }))
}

func (e Engine) read(ctx context.Context, key keytype.Key, chosen selection) ([]byte, error) {
	_, name, err := e.store.LocateKey(ctx, store.Reading, key)
	if err != nil {
		return nil, err
	}
	r := e.record()
	var asked []int
	start := hashes.ReadShort
	for i := range r.Fields {
		if !chosen[i] {
			continue
		}
		asked = append(asked, i)
		if mayHavePieces(&r.Fields[i]) {
			start = hashes.ReadWhole
		}
	}
	read := start(name)
	for _, i := range asked {
		read.Add(r.Fields[i].ID)
	}
	if err := e.store.Run(ctx, name, read); err != nil {
		return nil, err
	}

	marked := !read.NilAt(0)
	parts := make([][]byte, len(r.Fields))
	for n, i := range asked {
		text, isText := read.TextAt(n + 1)
		if !read.NilAt(n+1) && (!isText || !marked) {
			return nil, store.Damaged(name, "lacks its marker or a piece of "+r.Fields[i].Name)
		}
		parts[i] = wire.Bytes(text)
	}
	if !marked {
		return nil, fault.ErrNotFound
	}
	return fields.Join(r, parts)
}

func mayHavePieces(f *layout.Field) bool {
	if f.Variable() {
		return f.Inner != nil || f.Optional || f.Max >= route.FieldBytes
	}
	return f.Width() > 8*(route.FieldBytes-1)
}

// expiry is what a write does about the time to live.
type expiry struct {
	ttl   time.Duration // 0 for the collection's
	renew bool          // also for an object that exists
}

// Write stores every property that this program knows, and renews the time to live.
func (e Engine) Write(ctx context.Context, key keytype.Key, record []byte) error {
	return e.write(ctx, key, record, e.allProperties(), expiry{renew: true})
}

// WriteProperties copies some properties from a record, and creates the object if need be. A child that
// is not zero brings its parent along. A child that is not chosen is zeroed if its parent is chosen, or
// if its parent changes.
func (e Engine) WriteProperties(ctx context.Context, key keytype.Key, record []byte, ids []int) error {
	chosen, err := e.choose(ids)
	if err != nil {
		return err
	}
	return e.write(ctx, key, record, chosen, expiry{})
}

func (e Engine) write(ctx context.Context, key keytype.Key, record []byte, chosen selection, x expiry) error {
	const zero, noChildren = "", ""
	r := e.record()
	parts, err := fields.Split(r, record)
	if err != nil {
		return err
	}
	written := e.withParents(chosen, func(child int) bool { return len(parts[child]) > 0 })
	g, name, err := e.store.LocateKey(ctx, store.Adding, key)
	if err != nil {
		return err
	}
	ttl := store.Milliseconds(cmp.Or(x.ttl, e.store.Spec.TTL))
	write := setScript.On(name, g.Deadline, ttl, x.renew)
	for i, f := range r.Fields {
		if !written[i] {
			continue
		}
		zeroIfChanged := noChildren
		for j, child := range r.Fields {
			switch {
			case child.Parent != f.ID || chosen[j]:
			case chosen[i]:
				write.Add(child.ID, zero, noChildren)
			default:
				zeroIfChanged += strconv.Itoa(child.ID) + " "
			}
		}
		write.Add(f.ID, parts[i], zeroIfChanged)
	}
	return e.store.Run(ctx, name, write.Once())
}
