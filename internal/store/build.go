package store

import (
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
)

// Built is some new shards, ready to be created.
type Built struct {
	Commands [][]string // for each shard, the command that creates it, without its key
	Entries  int64
	Misfits  []Misfit
}

// Misfit is an entry that does not convert, or whose id lies past the new capacity.
type Misfit struct {
	Key    keytype.Key
	Layout string
	Record []byte
	Err    error
}

// PastCapacity returns the misfit for an entry whose id a new generation has no place for.
func PastCapacity(from, to *Generation, e Entry) Misfit {
	err := fmt.Errorf("%w: it is set, and a capacity of %d would cut it off", fault.ErrOutOfRange, to.Capacity)
	return Misfit{Key: e.Key, Layout: from.Layout, Record: e.Value, Err: err}
}

// build makes some shards of a generation from the entries of sections that belong in them. It decodes
// each section by its own generation's form, converts the records, and encodes them by the new form.
// It gives the same entries for the same sections, whoever runs it.
func (s *Store) build(to *Generation, shards []uint64, sections []*Section) (Built, error) {
	form := s.FormOf(to)
	if form.Copy != nil {
		return form.Copy(to, shards, sections)
	}
	b := &shardBuild{store: s, to: to, expires: s.LayoutOf(to).Expires, builders: make(map[uint64]Builder, len(shards))}
	for _, shard := range shards {
		b.builders[shard] = form.NewBuilder(to, shard)
	}
	for _, section := range sections {
		err := s.FormOf(section.Gen).Decode(section, func(e Entry) bool {
			b.add(section, e)
			return true
		})
		if err != nil {
			return Built{}, err
		}
	}
	b.built.Commands = make([][]string, len(shards))
	for i, shard := range shards {
		b.built.Commands[i] = b.builders[shard].Command()
	}
	return b.built, nil
}

// shardBuild is a build in progress.
type shardBuild struct {
	store    *Store
	to       *Generation
	expires  bool
	builders map[uint64]Builder // by shard
	built    Built
}

// add hands an entry to the builder of its new shard, if that shard is being built. An entry keeps its
// deadline. An entry that needs a deadline and has none gets the collection's time to live.
func (b *shardBuild) add(from *Section, e Entry) {
	shard, err := b.to.Shard(b.store.KeyType, e.Key)
	if err != nil && b.to.Ranged() {
		b.built.Misfits = append(b.built.Misfits, PastCapacity(from.Gen, b.to, e))
		return
	}
	builder := b.builders[shard]
	if builder == nil {
		return
	}
	record, err := b.store.Chain.UpStored(e.Value, from.Gen.Layout, b.to.Layout)
	if err != nil {
		b.built.Misfits = append(b.built.Misfits, Misfit{Key: e.Key, Layout: from.Gen.Layout, Record: e.Value, Err: err})
		return
	}
	e.Value = record
	if b.expires && e.Deadline == 0 {
		e.Deadline = from.Now + b.store.EntryTTL(0)
	}
	builder.Add(e)
	b.built.Entries++
}
