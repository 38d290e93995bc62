package store

import (
	"context"
	"slices"
	"sync"
)

const cachedPartitions = 4096

// partition is what a partition's store knows beyond a collection's.
type partition struct {
	root    *Store
	parts   []Part
	invalid error // why the parts name no partition
}

// checkPartition refuses a partition whose parts are not valid. It also keeps the collection's manifest
// alive, and its layout checked. A collection passes.
func (s *Store) checkPartition(ctx context.Context) error {
	p := s.partition
	if p == nil {
		return nil
	}
	if p.invalid != nil {
		return p.invalid
	}
	rootView := p.root.View
	if v := s.view.Load(); v != nil && !v.Absent() { // It has no more need of the collection's pattern.
		rootView = p.root.viewForLiveShards
	}
	_, err := rootView(ctx)
	return err
}

// partitionCache saves rereading a manifest each time that a partition is named. Two stores of one
// partition work side by side like two clients, so the cache may drop any store.
type partitionCache struct {
	sync.Mutex
	stores map[string]*Store
}

// add keeps a store, and drops some other if the cache is full. The caller holds the lock.
func (c *partitionCache) add(name string, s *Store) {
	if c.stores == nil {
		c.stores = map[string]*Store{}
	}
	for other := range c.stores {
		if len(c.stores) < cachedPartitions {
			break
		}
		delete(c.stores, other)
	}
	c.stores[name] = s
}

// Partitioned reports whether s is a collection whose data lies in partitions.
func (s *Store) Partitioned() bool { return s.partition == nil && len(s.Spec.Layout.Partition) > 0 }

// Root is the collection that s is, or is a partition of.
func (s *Store) Root() *Store {
	if s.partition != nil {
		return s.partition.root
	}
	return s
}

// In returns a partition. If the parts are not valid, each of its operations says so.
func (s *Store) In(parts []Part) *Store {
	root := s.Root()
	name, invalid := partitionName(root.Spec.Layout, parts)
	root.partitions.Lock()
	defer root.partitions.Unlock()
	if cached := root.partitions.stores[name]; cached != nil {
		return cached
	}
	child := root.newStore(root.Name.In(name))
	child.partition = &partition{root: root, parts: slices.Clone(parts), invalid: invalid}
	if invalid == nil {
		root.partitions.add(name, child)
	}
	return child
}

// ForEachPartition calls visit for every partition of a partitioned collection, and otherwise for s
// itself. It stops at an error.
func (s *Store) ForEachPartition(ctx context.Context, visit func(*Store) error) error {
	if !s.Partitioned() {
		return visit(s)
	}
	partitions, err := s.Partitions(ctx)
	if err != nil {
		return err
	}
	for _, parts := range partitions {
		if err := visit(s.In(parts)); err != nil {
			return err
		}
	}
	return nil
}
