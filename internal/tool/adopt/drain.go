package adopt

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/tool/source"
)

// note remembers what a follower must know later about an item that it has read.
func (f *follower) note(it *item) {
	switch {
	case errors.Is(it.misfit, source.ErrChanged): // The tracker will report it.
	case it.misfit != nil:
		f.misfits[it.keyText] = true
	case it.nextChange != 0 && (f.spec.TTL == 0 || it.earlyFields != nil):
		f.expiring[it.keyText] = it.nextChange
	}
}

// drainChecked is drain with the work that is too slow to do each time. A server reports an expiry only when it
// comes across the key, which can take long. So a source that is past its deadline counts as changed.
func (f *follower) drainChecked(ctx context.Context) (Status, error) {
	if err := f.tracker.CheckMasters(ctx); err != nil {
		return Status{}, err
	}
	if len(f.expiring) == 0 {
		return f.drain(ctx, nil)
	}
	now, err := f.collection.Now(ctx)
	if err != nil {
		return Status{}, err
	}
	var expired []string
	for keyText, deadline := range f.expiring {
		if deadline <= now {
			expired = append(expired, keyText)
		}
	}
	return f.drain(ctx, expired)
}

// drain applies every change that was acknowledged before the call, and reads some further keys again.
func (f *follower) drain(ctx context.Context, keyTexts []string) (Status, error) {
	previous := f.asked
	f.asked = time.Now()
	names, err := f.tracker.Changes(ctx)
	if err != nil {
		return Status{}, err
	}
	for _, name := range names {
		keyText, err := f.keys.Locate(name)
		if err != nil {
			f.Problem(Problem{Key: name, Cause: err.Error()})
			continue
		}
		keyTexts = append(keyTexts, keyText)
	}
	for page := range slices.Chunk(keyTexts, source.PageItems) {
		if err := f.apply(ctx, page); err != nil {
			return Status{}, err
		}
	}
	r := &f.result
	return Status{
		Lag: time.Since(previous), Written: r.Written, Deleted: r.Deleted, Misfits: int64(len(f.misfits)),
		Rounded: r.Rounded, ExpiryDropped: r.ExpiryDropped,
	}, nil
}

// apply reads some keys from the source, and writes or deletes their entries.
func (f *follower) apply(ctx context.Context, keyTexts []string) error {
	gone := map[keytype.Key]bool{} // the keys for which no item has been found
	spelled := map[string]bool{}   // their spellings that may be in the source
	for _, keyText := range keyTexts {
		spelled[keyText] = true
		key, err := f.parseKey(keyText)
		if err != nil {
			continue
		}
		gone[key] = true
		spelled[f.pattern.Keys.Format(key)] = true
		if owner, claimed := f.spellings[key]; claimed {
			spelled[owner] = true
			delete(f.spellings, key)
		}
	}
	found, err := f.keys.Lookup(ctx, slices.Sorted(maps.Keys(spelled)))
	if err != nil {
		return err
	}
	items, err := f.convert(ctx, found)
	if err != nil {
		return err
	}
	for keyText := range spelled {
		delete(f.misfits, keyText)
		delete(f.expiring, keyText)
	}
	var fitting []item
	for _, it := range items {
		f.note(&it)
		switch {
		case it.misfit == nil:
			fitting = append(fitting, it)
			f.countExpiry(&it)
			delete(gone, it.Key)
		case errors.Is(it.misfit, source.ErrChanged):
			delete(gone, it.Key)
		default:
			f.Problem(it.problem(it.misfit.Error()))
		}
	}
	f.countFields()
	if err := f.write(ctx, f.collection, fitting); err != nil {
		return err
	}
	return f.remove(ctx, f.collection, slices.Collect(maps.Keys(gone)))
}
