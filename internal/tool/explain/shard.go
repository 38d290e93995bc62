package explain

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/shardgen/shardgen/internal/store"
)

// explainShards explains a key of a kind with numbered shards: their directory, or a shard that is live,
// frozen or buried. It leaves the content of a live or frozen shard to describe.
func (x *subject) explainShards(describe func(*store.Form, *store.Section) error) error {
	if x.gen.Ranged() && x.leaf == store.DirectoryLeaf {
		return x.explainDirectory()
	}
	shard, ok := x.shardNumber()
	if !ok {
		return x.unknownLeaf()
	}
	form := x.collection.FormOf(x.gen)
	if form == nil {
		return store.Damaged(x.collection.Name.In(x.Partition).Manifest(), "names the unknown form "+strconv.Quote(x.gen.Form))
	}
	section := &store.Section{Gen: x.gen, Shard: shard, Key: x.Key, Content: x.content, Range: x.gen.Range(shard)}
	x.note("shard", "%d, of 0 to %d", shard, x.gen.Shards()-1)
	if x.gen.Ranged() {
		x.note("range", "%d to %d", section.Range.Lo, section.Range.Hi-1)
	}
	switch {
	case x.superseded() && x.Type == form.Buried:
		x.Role = "tombstone"
		x.note("successor", "generation %s", x.content[0])
		return nil
	case x.superseded() && x.Type == form.Frozen:
		x.Role = "frozen shard"
		x.note("successor", "generation %s", x.successor)
		if len(x.content) == 0 { // The shard was absent when it was frozen.
			return nil
		}
		return describe(form, section)
	}
	if err := x.setRole("shard", form.Live); err != nil {
		return err
	}
	return describe(form, section)
}

// shardNumber reports false unless the key is named for one of its generation's shards.
func (x *subject) shardNumber() (uint64, bool) {
	shard, err := strconv.ParseUint(x.leaf, 10, 64)
	return shard, err == nil && shard < x.gen.Shards() && strconv.FormatUint(shard, 10) == x.leaf
}

// addShardEntries adds a shard's entries in the order of their keys. A damaged entry hides no other
// entry: the first error is returned at the end.
func (x *subject) addShardEntries(form *store.Form, section *store.Section, add func(store.Entry) error) error {
	x.Columns = []string{"key"}
	entries, firstErr := x.decode(form, section)
	slices.SortFunc(entries, func(a, b store.Entry) int { return x.entryType.Key.Compare(a.Key, b.Key) })
	for _, e := range entries {
		firstErr = cmp.Or(firstErr, add(e))
	}
	return firstErr
}

// addShardRecords is addShardEntries for entries whose values are stored as records of the entry type.
func (x *subject) addShardRecords(form *store.Form, section *store.Section) error {
	if x.gen.Buckets > 0 {
		x.noteBuckets(section.Content)
	}
	return x.addShardEntries(form, section, func(e store.Entry) error {
		listed := len(x.Entries)
		if err := x.addRecord(x.entryType, x.gen.Layout, e); err != nil || len(x.Entries) == listed {
			return err
		}
		entry := &x.Entries[listed]
		if x.gen.Buckets > 0 {
			entry.Bucket = x.inBucket(e)
		}
		if x.Storage != "" && !x.superseded() {
			x.addCommands(entry, section, e)
		}
		return nil
	})
}

// explainDirectory explains the list of a ranged generation's shards.
func (x *subject) explainDirectory() error {
	if err := x.setRole("directory", store.RedisZSet); err != nil {
		return err
	}
	var shards []string
	total := x.length
	state := incompleteListing
	for pair := range slices.Chunk(x.content, 2) {
		switch member := pair[0]; member {
		case store.DirectoryComplete:
			total--
			state = completeListing
		case store.DirectoryFrozen:
			total--
			state += "; frozen by a move"
		default:
			shard, err := strconv.ParseUint(member, 16, 64)
			if err != nil {
				return store.Damaged(x.Key, "holds the foreign member "+strconv.Quote(member))
			}
			shards = append(shards, strconv.FormatUint(shard, 10))
		}
	}
	x.note("listing", "%s", state)
	x.noteItems("shards", shards, total)
	return nil
}

// decode returns the entries of a shard. With the error for a damaged bucket, it returns those of the others.
func (x *subject) decode(form *store.Form, section *store.Section) (entries []store.Entry, err error) {
	err = form.Decode(section, func(e store.Entry) bool {
		entries = append(entries, e)
		return true
	})
	switch {
	case err != nil && x.gen.Buckets > 0:
		entries = x.bucketFormat().Salvage(section.Shard, section.Content)
	case err != nil:
		return nil, err
	}
	if x.only != nil {
		entries = slices.DeleteFunc(entries, func(e store.Entry) bool { return e.Key != *x.only })
	}
	return entries, err
}
