package store

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
)

// A shardDumper builds the shards of one generation from the sections of a walk, as a move would. The sections
// may be of any generation, so a move may be under way, or may begin meanwhile.
type shardDumper struct {
	store *Store
	gen   *Generation
	to    DumpTo

	done    uint64            // the position up to which the shards have been dumped
	pending []*Section        // those that reach past it
	count   int64             // the sum of the shards' counts
	aside   map[string]string // the content of the HASH of entries that are set aside
}

// dumpShards dumps a store of numbered shards, in the current generation of its manifest.
func (d *dumper) dumpShards(ctx context.Context, s *Store, m *Manifest) error {
	g := m.Current
	if m.From != nil {
		if err := s.checkConversion(m.From.Layout, g.Layout); err != nil {
			return fmt.Errorf("%s is in the middle of a migration; let the application finish that first: %w", s.Name, err)
		}
	}
	shards := &shardDumper{store: s, gen: g, to: d.to, aside: map[string]string{}}
	for section, err := range s.Walk(ctx) {
		if err != nil {
			return err
		}
		if !m.holdsData(section.Gen.Tag) && !g.canHold(section.Gen) {
			return ErrChangedDuringDump
		}
		if err := shards.take(section); err != nil {
			return err
		}
	}
	if err := shards.dumpUpTo(math.MaxUint64); err != nil {
		return err
	}
	entries := shards.count
	if s.capabilities.Estimate != nil {
		entries, _ = s.capabilities.Estimate(g, entries)
	}
	d.Entries += entries

	if err := shards.dumpDirectoryMember(DirectoryComplete); err != nil {
		return err
	}
	return shards.dumpAside(ctx)
}

// canHold reports whether g has a place for every entry of a later generation.
func (g *Generation) canHold(later *Generation) bool {
	return later.Layout == g.Layout && (!g.Ranged() || later.Capacity <= g.Capacity)
}

// take takes the next section of the walk, and dumps the shards that are then complete.
func (d *shardDumper) take(section *Section) error {
	if err := d.dumpUpTo(section.Range.Lo); err != nil {
		return err
	}
	d.pending = append(d.pending, section)
	return d.dumpUpTo(section.Range.Hi)
}

// dumpUpTo dumps the shards that take entries from the pending sections, and that end at or before a position.
func (d *shardDumper) dumpUpTo(position uint64) error {
	for len(d.pending) > 0 {
		rest := route.Range{Lo: max(d.done, d.pending[0].Range.Lo), Hi: d.pending[len(d.pending)-1].Range.Hi}
		var shards []uint64
		for shard := range d.gen.Covering(rest) {
			if d.gen.Range(shard).Hi > position || len(shards) == buildLimit {
				break
			}
			shards = append(shards, shard)
		}
		if len(shards) == 0 {
			return nil
		}
		if err := d.dump(shards); err != nil {
			return err
		}
		d.done = endOf(d.gen, shards)
		d.pending = slices.DeleteFunc(d.pending, func(section *Section) bool { return section.Range.Hi <= d.done })
	}
	return nil
}

// dump builds some shards, and dumps those that are not empty.
func (d *shardDumper) dump(shards []uint64) error {
	built, err := d.store.build(d.gen, shards, d.pending)
	if err != nil {
		return err
	}
	for _, misfit := range built.Misfits {
		d.aside[d.store.asideField(misfit)] = string(misfit.Record)
	}
	if built.Entries == 0 {
		return nil
	}
	d.count += built.Entries

	form := d.store.FormOf(d.gen)
	for i, shard := range shards {
		section := d.store.newSection(d.gen, shard)
		section.Content = built.Commands[i][len(fillCommands[form.Live]):]
		if len(shards) > 1 && isEmpty(form, section) {
			continue
		}
		err := d.to(DumpedKey{Name: section.Key, Type: form.Live, Deadline: d.gen.Deadline, Content: section.Content})
		if err != nil {
			return err
		}
		if err := d.dumpDirectoryMember(directoryMember(shard)); err != nil {
			return err
		}
	}
	return nil
}

// isEmpty reports whether a shard that has just been built has no entry.
func isEmpty(form *Form, section *Section) bool {
	empty := true
	err := form.Decode(section, func(Entry) bool {
		empty = false
		return false
	})
	return empty && err == nil
}

func (d *shardDumper) dumpDirectoryMember(member string) error {
	if !d.gen.Ranged() {
		return nil
	}
	return d.to(DumpedKey{Name: d.store.directoryKey(d.gen), Type: RedisZSet, Deadline: d.gen.Deadline, Content: []string{"0", member}})
}

// dumpAside dumps the entries that moves have set aside, and those that the move under way will.
func (d *shardDumper) dumpAside(ctx context.Context) error {
	if d.gen.Number == 0 {
		return nil
	}
	key := d.store.AsideKey()
	read := wire.Plain("hgetall", key)
	if err := d.store.Run(ctx, key, read); err != nil {
		return err
	}
	for pair := range slices.Chunk(read.Texts(), 2) {
		d.aside[pair[0]] = pair[1]
	}
	if len(d.aside) == 0 {
		return nil
	}
	var content []string
	for _, field := range slices.Sorted(maps.Keys(d.aside)) {
		content = append(content, field, d.aside[field])
	}
	return d.to(DumpedKey{Name: key, Type: RedisHash, Deadline: d.gen.Deadline, Content: content})
}
