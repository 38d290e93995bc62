package adopt

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/engine/ranking"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/wire"
)

// spellings remembers the first spelling of each key that the source spells differently from the
// collection, such as 007 for 7. A source that spells keys as the collection does costs no memory, since
// the server can be asked for those keys.
type spellings map[keytype.Key]string

// assignKeys parses the items' keys, and marks the items that the collection cannot hold.
func (j *Job) assignKeys(ctx context.Context, items []item) error {
	if j.appends() {
		return nil
	}
	var commands []*wire.Command
	probes := map[int][]*wire.Command{} // by item
	for i := range items {
		it := &items[i]
		if it.misfit == nil {
			it.misfit = j.assignKey(it)
		}
		if it.misfit != nil {
			continue
		}
		if canonical := j.keys.Format(it.Key); canonical != it.keyText {
			probes[i] = j.source.probe(canonical)
			commands = append(commands, probes[i]...)
		}
	}
	if len(probes) == 0 {
		return nil
	}
	if err := j.client.Do(ctx, commands...); err != nil {
		return err
	}
	for i := range items {
		if replies, ok := probes[i]; ok {
			items[i].misfit = j.claimKey(&items[i], replies)
		}
	}
	return nil
}

// assignKey sets an item's key. It refuses what a write would refuse, so that a dry run finds that too.
func (j *Job) assignKey(it *item) error {
	key, err := j.keys.Parse(it.keyText)
	if err != nil {
		return fmt.Errorf("the key is %w", err)
	}
	it.Key = key
	if j.traits.Key == kind.DenseID && key.Int >= uint64(j.ids) {
		return fmt.Errorf("the collection holds the ids 0 to %d; raise its capacity", j.ids-1)
	}
	return j.checkValue(it)
}

// checkValue applies the limits that the record's codec does not know.
func (j *Job) checkValue(it *item) error {
	switch j.traits.Value {
	case kind.Score:
		score := int64(binary.BigEndian.Uint64(it.Value))
		_, err := ranking.AppendScore(score, nil)
		return err
	case kind.Bytes:
		if size := it.streamed + int64(len(it.Value)); j.spec.MaxSize > 0 && size > j.spec.MaxSize {
			return fmt.Errorf("the value has %d bytes and at most %d fit; raise max_size", size, j.spec.MaxSize)
		}
	case kind.NoValue, kind.Record, kind.Properties, kind.Flag:
	}
	return nil
}

// claimKey gives a key to only one of its spellings: the canonical one if the probes found that in the
// source, or else the first. It returns an error for an item with any other spelling.
func (j *Job) claimKey(it *item, probes []*wire.Command) error {
	canonical := j.keys.Format(it.Key)
	owner, claimed := j.spellings[it.Key]
	found := func(probe *wire.Command) bool { return probe.Int() > 0 || !probe.NilAt(0) }
	switch {
	case slices.ContainsFunc(probes, found):
		owner = canonical
	case !claimed:
		owner = it.keyText
		j.spellings[it.Key] = owner
	}
	if owner == it.keyText {
		return nil
	}
	return fmt.Errorf("%q and %q are both the key %s, which goes to %[2]q; rename or delete one, or make the key a string",
		it.keyText, owner, j.entryType.Key.Format(it.Key))
}
