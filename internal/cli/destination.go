package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A destination is the collection that import or adopt writes to. It need not exist yet.
type destination struct {
	spec       *layout.Collection
	capacity   int64
	newLock    *file               // of a schema that has no lock yet; otherwise nil
	collection *dynamic.Collection // nil until it is open
}

// findDestination describes a collection from a schema, or from the server if schemaPath is empty.
// It creates nothing.
func (s *server) findDestination(ctx context.Context, prefix, schemaPath string, readOnly bool) (destination, error) {
	if schemaPath == "" {
		return s.storedDestination(ctx, prefix, readOnly)
	}
	return s.schemaDestination(prefix, schemaPath, readOnly)
}

func (s *server) storedDestination(ctx context.Context, prefix string, readOnly bool) (destination, error) {
	c, err := s.open(ctx, prefix, readOnly)
	if errors.Is(err, fault.ErrNotFound) {
		return destination{}, fmt.Errorf("%w, and --schema creates one", err)
	}
	if err != nil {
		return destination{}, err
	}
	if err := s.needOneStore(c); err != nil {
		return destination{}, err
	}
	view, err := c.View(ctx)
	if err != nil {
		return destination{}, err
	}
	return destination{spec: c.Spec, capacity: view.Current.Capacity, collection: c}, nil
}

// schemaDestination needs no connection. A call that only reads may have a lock that is behind the
// schema, and need not name a partition.
func (s *server) schemaDestination(prefix, path string, readOnly bool) (destination, error) {
	loaded, err := loadSchema(s.cmd, path)
	if err != nil {
		return destination{}, err
	}
	lock, err := readLock(loaded, path)
	if err != nil {
		return destination{}, err
	}
	if !readOnly && !loaded.LockIsNew && !lock.current() {
		return destination{}, lockBehind(lock)
	}
	spec, err := collectionOf(loaded, path, prefix)
	if err != nil {
		return destination{}, err
	}
	if !readOnly {
		if err := s.checkPartitionFlag(prefix, spec.Layout); err != nil {
			return destination{}, err
		}
	}
	d := destination{spec: spec, capacity: spec.Capacity}
	if loaded.LockIsNew {
		d.newLock = &lock
	}
	return d, nil
}

// checkPartitionFlag demands --partition exactly when the layout has partitions.
func (s *server) checkPartitionFlag(prefix string, l *layout.Layout) error {
	switch {
	case l.Partition == nil && s.partition != nil:
		return wrongCall(s.cmd, fmt.Errorf("%s has no partitions: leave out --partition", prefix))
	case l.Partition != nil && s.partition == nil:
		return wrongCall(s.cmd, fmt.Errorf("%s is partitioned: add --partition %s", prefix, partitionExample(l)))
	}
	return nil
}

// writeNewLock writes the schema's first lock and returns its path. It does nothing if there was a lock.
func (d destination) writeNewLock() (path string, err error) {
	if d.newLock == nil {
		return "", nil
	}
	if err := writeAll([]file{*d.newLock}); err != nil {
		return "", err
	}
	return d.newLock.path, nil
}
