package main

import (
	"context"
	"fmt"
	"io"

	"github.com/shardgen/shardgen/bench/data"
	"github.com/shardgen/shardgen/runtime/shard"
)

// A documentTarget is the most memory that a map with a codebook or with lists may take, on Redis 7.0.
type documentTarget struct {
	title string
	bytes float64 // an entry
	share float64 // of the best rival's bytes; 0 if there is no such limit
	weigh func(context.Context, config) (footprint, error)
}

// A footprint is bytes an entry, with the keys and any codebook or dictionary.
type footprint struct {
	entries      int
	rival        string // the one that takes least
	rivalBytes   float64
	bulk, singly float64 // singly is 0 for a map that only import fills
}

func (t documentTarget) name() string { return "Documents: " + t.title }

func documentTargets(p corpus, cities func(size int) dataset[data.City]) []documentTarget {
	return []documentTarget{
		{"packages, typed", 135, 0.6, p.weighTyped},
		{"packages, raw JSON", 150, 0, p.weighRaw},
		{"cities", 14.5, 0, func(ctx context.Context, c config) (footprint, error) {
			return weighCities(ctx, c, cities(c.scaled(places.capacity)))
		}},
		{"lists of 20 items", 100, 0, weighLists},
	}
}

func (t documentTarget) judge(f footprint) (share float64, want string, holds bool) {
	worse := max(f.bulk, f.singly)
	share = worse / f.rivalBytes
	if t.share == 0 {
		return share, fmt.Sprint(t.bytes), worse <= t.bytes
	}
	return share, fmt.Sprint(t.bytes, ", and a share of ", t.share), worse <= t.bytes && share <= t.share
}

func printDocuments(ctx context.Context, c config, out io.Writer, picked []documentTarget) error {
	if len(picked) == 0 {
		return nil
	}
	fmt.Fprint(out, "\n### Memory of documents and lists\n\nBytes an entry. The share is shardgen's larger figure over the rival's.\n\n")
	header(out, 2, "Work", "Best rival", "Entries", "Rival", "Bulk load", "Single writes", "Share", "Target", "Holds")
	for _, t := range picked {
		fmt.Fprintln(c.progress, t.name())
		f, err := t.weigh(ctx, c)
		if err != nil {
			return fmt.Errorf("%s: %w", t.title, err)
		}
		share, want, holds := t.judge(f)
		row(out, t.title, f.rival, english.Sprint(f.entries), figure(f.rivalBytes), figure(f.bulk), figure(f.singly), figure(share), want, verdict(holds))
	}
	return nil
}

func (p corpus) weighTyped(ctx context.Context, c config) (footprint, error) {
	d := p.dataset()
	return d.footprint(ctx, c, packageMap(p), d.singly, packageRivals(p)...)
}

func weighLists(ctx context.Context, c config) (footprint, error) {
	d := userItems(c.scaled(users), pushed)
	push := func(ctx context.Context, s store[[]uint32]) error { return pushAll(ctx, d, s.(adder)) }
	return d.footprint(ctx, c, openViewed, push, &entrant[[]uint32]{name: listEach, open: openLists})
}

// A loader fills an empty store.
type loader[V any] func(context.Context, store[V]) error

// footprint weighs a generated map after a bulk load and after single writes, and its rivals after a bulk load.
func (d dataset[V]) footprint(ctx context.Context, c config, ours generated[V], singly loader[V], rivals ...*entrant[V]) (footprint, error) {
	f, err := d.bestRival(ctx, c, rivals...)
	if err != nil {
		return f, err
	}
	f.bulk, err = d.bytesOf(ctx, c, &entrant[V]{name: shardgen, open: ours()}, d.inBulk)
	if err != nil {
		return f, err
	}
	f.singly, err = d.bytesOf(ctx, c, &entrant[V]{name: autoPipelined, open: ours(shard.WithAutoPipeline())}, singly)
	return f, err
}

func (d dataset[V]) bestRival(ctx context.Context, c config, rivals ...*entrant[V]) (footprint, error) {
	f := footprint{entries: d.size}
	for _, e := range rivals {
		bytes, err := d.bytesOf(ctx, c, e, d.inBulk)
		if err != nil {
			return f, err
		}
		if f.rival == "" || bytes < f.rivalBytes {
			f.rival = e.name
			f.rivalBytes = bytes
		}
	}
	return f, nil
}

// bytesOf loads a new server, and returns the bytes an entry.
func (d dataset[V]) bytesOf(ctx context.Context, c config, e *entrant[V], load loader[V]) (float64, error) {
	f := &field[V]{config: c, dataset: d, weigh: true}
	defer f.stop()
	if err := f.fill(ctx, e, d.size, func(into store[V]) error { return load(ctx, into) }); err != nil {
		return 0, fmt.Errorf("%s: %w", e.name, err)
	}
	return e.bytes, nil
}
