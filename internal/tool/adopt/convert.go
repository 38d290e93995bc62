package adopt

import (
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/shardgen/shardgen/internal/engine/ranking"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/tool/source"
	"github.com/shardgen/shardgen/internal/wire"
)

// spellings remembers the first spelling of each key that the source spells differently from the
// collection, such as 007 for 7. A source that spells keys as the collection does costs no memory, since
// the server can be asked for those keys.
type spellings map[keytype.Key]string

// convert makes entries of a page of the source, and marks those that the collection cannot hold.
func (j *Job) convert(ctx context.Context, page []source.Item) ([]item, error) {
	items := make([]item, len(page))
	for i := range page {
		items[i] = j.itemOf(&page[i])
	}
	return items, j.claimKeys(ctx, items)
}

// itemOf refuses what a write would refuse, so that a dry run finds that too.
func (j *Job) itemOf(from *source.Item) item {
	it := item{name: from.Name, element: from.Element, keyText: from.KeyText, nextChange: from.NextChange()}
	it.Deadline = from.Deadline
	if from.Stray {
		it.misfit = from.Err
		return it
	}
	if !j.appends() {
		it.Key, it.misfit = j.parseKey(from.KeyText)
		if it.misfit != nil {
			return it
		}
		it.hasKey = true
	}
	it.Value, it.misfit = j.decoder.Decode(it.Key, from.Value)
	if it.misfit != nil {
		return it
	}
	if from.Unread {
		it.streamed = from.Size
	}
	for field := range from.EarlyFields {
		if j.decoder.Has(field) {
			it.earlyFields = append(it.earlyFields, field)
		}
	}
	it.misfit = j.checkValue(&it)
	return it
}

func (j *Job) parseKey(text string) (keytype.Key, error) {
	key, err := j.pattern.Keys.Parse(text)
	switch {
	case err != nil && j.pattern.HasKey:
		return key, fmt.Errorf("the key is %w; if it is no entry, leave it out with --exclude", err)
	case err != nil:
		return key, fmt.Errorf("the key is %w", err)
	case j.traits.Key == kind.DenseID && key.Int >= uint64(j.ids):
		return key, fmt.Errorf("the collection holds the ids 0 to %d; raise its capacity", j.ids-1)
	}
	return key, nil
}

// claimKeys marks the items whose key belongs to another spelling.
func (j *Job) claimKeys(ctx context.Context, items []item) error {
	var commands []*wire.Command
	probes := map[int][]*wire.Command{} // by item
	for i := range items {
		it := &items[i]
		if !it.hasKey || it.misfit != nil {
			continue
		}
		if canonical := j.pattern.Keys.Format(it.Key); canonical != it.keyText {
			probes[i] = j.source.Probe(canonical)
			commands = append(commands, probes[i]...)
		}
	}
	if err := j.client.Do(ctx, commands...); err != nil {
		return err
	}
	for _, i := range slices.Sorted(maps.Keys(probes)) {
		items[i].misfit = j.claimKey(&items[i], probes[i])
	}
	return nil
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
	canonical := j.pattern.Keys.Format(it.Key)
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
