package schema

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/lock"
	"github.com/shardgen/shardgen/schema/internal/source"
)

var storageNames = []string{string(layout.Buckets), string(layout.Hashes)}

// storageDecl is what a schema says of a collection's storage. The lock decides the rest.
type storageDecl struct {
	named layout.Storage // empty when the schema names none
	pos   source.Pos

	// beyondHashes holds the problems that the collection has only if it is on hashes.
	beyondHashes []source.Problem
}

// readStored reads the size and the storage of a collection that can be on buckets or on hashes.
func readStored(d *collectionDecl, o *source.Object) {
	readCapacity(d, o)
	d.storage.read(o.Get("storage"))

	n := o.Get("shard_size")
	what := "a " + string(d.kind) + "'s shard_size"
	d.spec.ShardSize, _ = n.Int(what, 1, route.MaxBucketShardSize)
	if d.spec.ShardSize > maxMapShardSize {
		d.storage.needsBuckets(n, "%s must be from 1 to %d on hashes, not %d; lower it, or set `storage: buckets`, which takes up to %d",
			what, maxMapShardSize, d.spec.ShardSize, route.MaxBucketShardSize)
	}
}

func (s *storageDecl) read(n *source.Node) {
	name, ok := n.Word("storage")
	if !ok {
		return
	}
	if !slices.Contains(storageNames, name) {
		n.Errorf("unknown storage %s; use %s", source.Quote(name), source.OneOf(storageNames))
		return
	}
	s.named = layout.Storage(name)
	s.pos = n.Pos
}

// needsBuckets reports a problem at once if the schema names hashes, and otherwise leaves it to the lock.
func (s *storageDecl) needsBuckets(at *source.Node, format string, args ...any) {
	if s.named == layout.Hashes {
		at.Errorf(format, args...)
		return
	}
	s.beyondHashes = append(s.beyondHashes, source.Problem{Pos: at.Pos, Message: fmt.Sprintf(format, args...)})
}

// chooseStorage records the storage of d in its entry of the lock, before next is added to that entry.
// It may mark d bad.
func (ev *evolution) chooseStorage(d *collectionDecl, next *lock.Version) {
	locked := d.locked
	if !route.HasStorage(next.Layout) {
		locked.Storage = ""
		return
	}
	if len(locked.Versions) == 0 || !route.HasStorage(locked.Last().Layout) {
		locked.Storage = layout.Buckets
	} else {
		ev.warnOfStorage(d, next)
	}
	locked.Storage = cmp.Or(d.storage.named, locked.Storage)
	if storageOf(locked) == layout.Buckets {
		return
	}
	if d.value == nil {
		// A set gains no method by naming hashes, so it needs nothing that the original format lacks.
		locked.Storage = ""
	}
	for _, problem := range d.storage.beyondHashes {
		ev.report.Addf(problem.Pos, "%s", problem.Message)
		d.bad = true
	}
}

// warnOfStorage says that a change of storage does not reach the stores that exist.
func (ev *evolution) warnOfStorage(d *collectionDecl, next *lock.Version) {
	was := storageOf(d.locked)
	is := cmp.Or(d.storage.named, was)
	if is == was || next.Prefix != d.locked.Last().Prefix {
		return
	}
	text := fmt.Sprintf("%s is now on %s: %s", d.text, is, storageRemedy(next.Prefix, was, is))
	if route.LongestRecord(next.Layout) > route.MaxHashRecord {
		text += "; do that before Migrate, since hashes cannot hold this value"
	}
	ev.warnf(d.storage.pos, "%s", text)
}

func storageRemedy(prefix string, was, is layout.Storage) string {
	return fmt.Sprintf("new stores start so, and the others stay on %s until you run `shardgen reshard %s --storage %s`", was, prefix, is)
}

// storageOf is the storage of a collection that has one.
func storageOf(c *lock.Collection) layout.Storage { return cmp.Or(c.Storage, layout.Hashes) }
