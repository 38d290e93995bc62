package hashes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/fields"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Objects keeps each entry in a HASH of its own. That has the form of a shard whose fields are the
// IDs of the properties that are not zero, so a long property leaves it a listpack too.
type Objects struct {
	*store.Store
	store.Unsharded

	TTL time.Duration // of what it writes; 0 for the collection's
}

// ObjectFamily tells a store about objects.
func ObjectFamily(s *store.Store) store.Family { return Objects{Store: s} }

var (
	// setScript takes the deadline, a time to live, whether to renew that, and then for each property
	// its ID, its bytes, and the IDs of those to zero if it changes. The HSETNX changes nothing, but
	// a server at its maxmemory refuses it, and so the whole.
	setScript = wire.NewScript(store.DeadlineLua, `
local new = redis.call('EXISTS', KEYS[1]) == 0
if new then redis.call('HSET', KEYS[1], '', '0') end`, guard, getLua, putLua, `
redis.call('HSETNX', key, '', '0')
for i = 4, #ARGV, 3 do
  if ARGV[i + 2] ~= '' and get(ARGV[i]) ~= ARGV[i + 1] then
    for child in string.gmatch(ARGV[i + 2], '%d+') do remove(child) end
  end
  if ARGV[i + 1] == '' then remove(ARGV[i]) else put(ARGV[i], ARGV[i + 1]) end
end
if new or ARGV[3] == '1' then
  if ARGV[2] == '0' then redis.call('PERSIST', key) else redis.call('PEXPIRE', key, ARGV[2]) end
  if ARGV[1] ~= '0' then redis.call('PEXPIREAT', key, ARGV[1], 'LT') end
end
return 1`)

	unlinkScript = wire.NewScript(guard, `return redis.call('UNLINK', key)`)
)

// choose marks the fields that have the IDs, and all of them for nil.
func choose(r *layout.Record, ids []int) ([]bool, error) {
	chosen := slices.Repeat([]bool{ids == nil}, len(r.Fields))
	for _, id := range ids {
		i := slices.IndexFunc(r.Fields, func(f layout.Field) bool { return f.ID == id })
		if i < 0 {
			return nil, fmt.Errorf("%w: there is no property %d", fault.ErrOutOfRange, id)
		}
		chosen[i] = true
	}
	return chosen, nil
}

// addParents also marks the parents of chosen fields for which needs is true.
func addParents(r *layout.Record, chosen []bool, needs func(child int) bool) {
	for i, f := range r.Fields {
		if chosen[i] && f.Parent != 0 && needs(i) {
			chosen[slices.IndexFunc(r.Fields, func(p layout.Field) bool { return p.ID == f.Parent })] = true
		}
	}
}

// Get returns a record that holds the chosen properties, or all for nil, and their parents.
func (o Objects) Get(ctx context.Context, key keytype.Key, ids []int) ([]byte, error) {
	r := &o.Spec.Layout.Value
	chosen, err := choose(r, ids)
	if err != nil {
		return nil, err
	}
	addParents(r, chosen, func(int) bool { return true })
	_, name, err := o.LocateKey(ctx, store.Reading, key)
	if err != nil {
		return nil, err
	}
	var asked []int
	read := wire.Plain("hmget", name, marker)
	for i, f := range r.Fields {
		if chosen[i] {
			asked = append(asked, i)
			if f.Width() > 8*(route.FieldBytes-1) || f.Variable() && f.Max >= route.FieldBytes {
				read = lasting.get.On(name)
			}
		}
	}
	for _, i := range asked {
		read.Add(r.Fields[i].ID)
	}
	if err := o.Run(ctx, name, read); err != nil {
		return nil, err
	}
	parts := make([][]byte, len(r.Fields))
	for n, i := range asked {
		text, ok := read.TextAt(n + 1)
		if !read.NilAt(n+1) && (!ok || read.NilAt(0)) {
			return nil, store.Damaged(name, "lacks its marker or a piece of "+r.Fields[i].Name)
		}
		parts[i] = wire.Bytes(text)
	}
	if read.NilAt(0) {
		return nil, fault.ErrNotFound
	}
	return fields.Join(r, parts)
}

// Set copies the chosen properties from record, creating the object if need be. Nil chooses all that
// this program knows, and renews the time to live. A child that is not zero brings its parent along.
// A child that is not chosen is zeroed if its parent is chosen, or changes.
func (o Objects) Set(ctx context.Context, key keytype.Key, record []byte, ids []int) error {
	r := &o.Spec.Layout.Value
	parts, err := fields.Split(r, record)
	if err != nil {
		return err
	}
	chosen, err := choose(r, ids)
	if err != nil {
		return err
	}
	written := slices.Clone(chosen)
	addParents(r, written, func(child int) bool { return len(parts[child]) > 0 })
	g, name, err := o.LocateKey(ctx, store.Adding, key)
	if err != nil {
		return err
	}
	write := setScript.On(name, g.Deadline, store.Milliseconds(cmp.Or(o.TTL, o.Spec.TTL)), ids == nil)
	for i, f := range r.Fields {
		if !written[i] {
			continue
		}
		orphans := ""
		for j, child := range r.Fields {
			switch {
			case child.Parent != f.ID || chosen[j]:
			case chosen[i]:
				write.Add(child.ID, "", "")
			default:
				orphans += strconv.Itoa(child.ID) + " "
			}
		}
		write.Add(f.ID, parts[i], orphans)
	}
	return o.Run(ctx, name, write.Once())
}

// Delete removes an object and reports whether there was one.
func (o Objects) Delete(ctx context.Context, key keytype.Key) (bool, error) {
	_, name, err := o.LocateKey(ctx, store.Removing, key)
	if errors.Is(err, fault.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	unlink := unlinkScript.On(name).Once()
	err = o.Run(ctx, name, unlink)
	return unlink.Int() == 1, err
}

// Clear implements [store.Clearer].
func (o Objects) Clear(ctx context.Context, g *store.Generation) error {
	return o.ScanKeys(ctx, g, func(keys []string) error { return o.Unlink(ctx, keys) })
}

// Inspect implements [store.Inspector].
func (o Objects) Inspect(ctx context.Context, g *store.Generation, stats *store.Stats) error {
	return o.ScanKeys(ctx, g, func(keys []string) error {
		stats.Entries += int64(len(keys))
		return o.Weigh(ctx, stats, keys)
	})
}
