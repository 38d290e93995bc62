package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/wire"
)

// maxHeldKeys bounds the keys that a scan holds while it fills a batch for each partition.
const maxHeldKeys = 1 << 16

// A KeyBatch is some Redis keys of one store.
type KeyBatch struct {
	Store      *Store
	Generation *Generation
	Keys       []string

	// recurring holds keys of earlier batches that were found again after a master went out of reach.
	recurring []string
}

// FirstKeys returns the keys that [Store.LocateKey] names. It skips an entry's further keys, such as a
// blob's chunks, whose names add a comma that no escaped key holds.
func (b *KeyBatch) FirstKeys() []string { return firstKeys(b.Keys) }

func firstKeys(keys []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		return strings.Contains(key[strings.LastIndexByte(key, ':'):], ",")
	})
}

func (b *KeyBatch) size() int { return len(b.Keys) + len(b.recurring) }

// A keyScan finds the Redis keys of any number of a collection's stores in one scan of the keyspace.
type keyScan struct {
	root    *Store
	batches map[string]*KeyBatch // by partition, for the stores that exist and have not failed
	// failed is told why a store is left out from then on. The scan ends if it returns an error.
	failed func(*Store, error) error
	// mayRepeat lets a key come twice. That is rare, and to prevent it takes memory for every key.
	mayRepeat bool
}

// newKeyScan returns a scan of every partition of a partitioned collection, and otherwise of s itself.
func (s *Store) newKeyScan(ctx context.Context, failed func(*Store, error) error) (*keyScan, error) {
	scan := &keyScan{root: s.Root(), batches: map[string]*KeyBatch{}, failed: failed}
	err := s.ForEachPartition(ctx, func(s *Store) error {
		v, err := s.Refresh(ctx)
		if err != nil {
			return failed(s, err)
		}
		if !v.Absent() {
			scan.batches[s.Name.Partition()] = &KeyBatch{Store: s, Generation: v.Current}
		}
		return nil
	})
	return scan, err
}

// scanGeneration shows visit the keys of one generation of s.
func (s *Store) scanGeneration(ctx context.Context, g *Generation, visit func(KeyBatch) error) error {
	scan := keyScan{
		root:    s.Root(),
		batches: map[string]*KeyBatch{s.Name.Partition(): {Store: s, Generation: g}},
		failed:  func(_ *Store, err error) error { return err },
	}
	return scan.run(ctx, visit)
}

// run shows visit each key once, some hundreds at a time.
func (k *keyScan) run(ctx context.Context, visit func(KeyBatch) error) error {
	if len(k.batches) == 0 {
		return nil
	}
	var seen wire.Seen
	var held int
	var disconnected bool
	var failure error
	options := wire.ScanOptions{Disconnected: func() { disconnected = true }}
	_, err := k.root.Client.ScanWith(ctx, k.pattern(), options, func(key string) bool {
		partition, tag, _, ok := k.root.Name.Split(key)
		b := k.batches[partition]
		switch {
		case !ok || b == nil || tag != b.Generation.Tag:
			return true
		case k.mayRepeat || seen.Add(key):
			b.Keys = append(b.Keys, key)
		case disconnected:
			b.recurring = append(b.recurring, key)
		default:
			return true
		}
		held++
		switch {
		case held == maxHeldKeys:
			held = 0
			failure = k.flushAll(visit)
		case b.size() == maxStep:
			held -= maxStep
			failure = k.flush(b, visit)
		}
		return failure == nil && len(k.batches) > 0
	})
	switch {
	case failure != nil:
		return failure
	case err != nil:
		return fmt.Errorf("scan the keys: %w", err)
	}
	return k.flushAll(visit)
}

func (k *keyScan) pattern() string {
	if len(k.batches) == 1 {
		for _, b := range k.batches {
			return b.Store.Name.Key(b.Generation.Tag, "*")
		}
	}
	return k.root.Name.Pattern()
}

func (k *keyScan) flushAll(visit func(KeyBatch) error) error {
	for _, partition := range slices.Sorted(maps.Keys(k.batches)) {
		if err := k.flush(k.batches[partition], visit); err != nil {
			return err
		}
	}
	return nil
}

func (k *keyScan) flush(b *KeyBatch, visit func(KeyBatch) error) error {
	if b.size() == 0 {
		return nil
	}
	err := visit(*b)
	b.Keys = nil
	b.recurring = nil
	if err == nil {
		return nil
	}
	delete(k.batches, b.Store.Name.Partition())
	return k.failed(b.Store, err)
}

// ScanKeys shows visit each Redis key of every partition once, in one scan of the keyspace. It leaves out
// a partition that is damaged.
func (s *Store) ScanKeys(ctx context.Context, visit func(KeyBatch) error) error {
	scan, err := s.newKeyScan(ctx, func(_ *Store, err error) error {
		if errors.Is(err, fault.ErrCorrupt) || errors.Is(err, fault.ErrLayoutMismatch) {
			return nil
		}
		return err
	})
	if err != nil {
		return err
	}
	return scan.run(ctx, visit)
}
