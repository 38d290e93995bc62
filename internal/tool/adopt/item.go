package adopt

import (
	"context"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/shardgen/shardgen/internal/engine/ranking"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// An item is one entry on its way from the source.
type item struct {
	store.Entry
	name, element string // as in a [Problem]
	keyText       string // the key as the source spells it
	streamed      int64  // the length of a blob that is left to be read from name, and otherwise 0
	misfit        error
}

// problem cuts the middle out of a cause that quotes a long value.
func (it *item) problem(cause string) Problem {
	const kept = 200
	if len(cause) > 2*kept {
		cause = strings.ToValidUTF8(cause[:kept]+"..."+cause[len(cause)-kept:], "")
	}
	return Problem{Key: it.name, Element: it.element, Cause: cause}
}

// A source yields items with their values and deadlines, and their keys still as text.
type source interface {
	// read calls visit for each page. Where bytes is not nil, it adds the source's memory to it.
	read(ctx context.Context, bytes *int64, visit func([]item) error) error
	// probe returns commands that all reply 0 or [nil] unless a key of that spelling is in the source.
	probe(keyText string) []*wire.Command
}

// spellings remembers, of each key that was met in another spelling than its own, which came first.
// Sources that spell keys as the collection does cost no memory, since the server can be asked for them.
type spellings map[keytype.Key]string

// settle gives items their keys, and marks those that the collection cannot hold.
func (j *Job) settle(ctx context.Context, items []item) error {
	if j.form.Kind == layout.List {
		return nil
	}
	var commands []*wire.Command
	probes := map[*item][]*wire.Command{}
	for i := range items {
		it := &items[i]
		if it.misfit != nil {
			continue
		}
		var err error
		if it.Key, err = j.form.Key.Parse(it.keyText); err != nil {
			it.misfit = fmt.Errorf("the key is %w", err)
		} else if it.misfit = j.bound(it); it.misfit == nil {
			if own := j.form.Key.Format(it.Key); own != it.keyText {
				probes[it] = j.source.probe(own)
				commands = append(commands, probes[it]...)
			}
		}
	}
	if len(probes) == 0 {
		return nil
	}
	if err := j.client.Do(ctx, commands...); err != nil {
		return err
	}
	for i := range items {
		if replies, ok := probes[&items[i]]; ok {
			j.claim(&items[i], replies)
		}
	}
	return nil
}

// claim lets one source have a key: the one that spells it as the collection does, or else the first.
func (j *Job) claim(it *item, probes []*wire.Command) {
	own := j.form.Key.Format(it.Key)
	owner, claimed := j.spellings[it.Key]
	for _, probe := range probes {
		if probe.Int() > 0 || !probe.NilAt(0) {
			owner, claimed = own, true
		}
	}
	if !claimed {
		j.spellings[it.Key] = it.keyText
	} else if owner != it.keyText {
		it.misfit = fmt.Errorf("%q and %q are both the key %s, which goes to %[2]q; rename or delete one, or make the key a string",
			it.keyText, owner, own)
	}
}

// bound refuses what a write would, so that a dry run finds it too.
func (j *Job) bound(it *item) error {
	switch j.form.Kind {
	case layout.Array, layout.Bitmap:
		if it.Key.Int >= uint64(j.ids) {
			return fmt.Errorf("the collection holds the ids 0 to %d; raise its capacity", j.ids-1)
		}
	case layout.Ranking:
		_, err := ranking.AppendScore(int64(binary.BigEndian.Uint64(it.Value)), nil)
		return err
	case layout.Blob:
		if size := it.streamed + int64(len(it.Value)); j.spec.MaxSize > 0 && size > j.spec.MaxSize {
			return fmt.Errorf("the value has %d bytes and at most %d fit; raise max_size", size, j.spec.MaxSize)
		}
	default:
	}
	return nil
}
