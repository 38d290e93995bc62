package dump

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
)

// A batch is sent once it has so many keys or bytes.
const (
	batchKeys  = 512
	batchBytes = 1 << 20
)

// A Source returns a dump from its start, each time that it is called. It is told what the reading is for.
type Source func(purpose string) (io.Reader, error)

// ErrUnfinished marks the error of a restore that has claimed its name, and can be resumed.
var ErrUnfinished = errors.New("the restore is unfinished")

// Restore creates a collection from a dump, and reports whether that resumed an earlier restore. It writes nothing
// until it has checked the whole dump.
func Restore(ctx context.Context, conn wire.Conn, place dynamic.Place, source Source) (resumed bool, err error) {
	client, err := wire.New(conn)
	if err != nil {
		return false, err
	}
	in, err := source("checking")
	if err != nil {
		return false, err
	}
	checksum, err := checksumOf(in)
	if err != nil {
		return false, err
	}
	r := &restorer{
		steps:      store.NewRestore(client, place.Namespace, place.Prefix, checksum),
		collection: keyspace.Collection(place.Namespace, place.Prefix),
		source:     source,
		checksum:   checksum,
	}
	if err := r.check(); err != nil {
		return false, err
	}
	resumed, err = r.steps.Begin(ctx)
	if err != nil {
		return false, err
	}
	err = r.write(ctx)
	if err != nil && !errors.Is(err, store.ErrOvertaken) {
		err = fmt.Errorf("%w: %w", ErrUnfinished, err)
	}
	return resumed, err
}

// A restorer takes the steps of a restore, each in one reading of the dump.
type restorer struct {
	steps      *store.Restore
	collection keyspace.Name
	source     Source
	checksum   string

	manifest store.DumpedKey // of the collection
}

// check looks at each key, and finds the collection's manifest.
func (r *restorer) check() error {
	err := r.eachKey("checking", func(key store.DumpedKey, _ int) error {
		r.manifest = key
		err := r.steps.Check(key)
		if err != nil && !errors.Is(err, fault.ErrLayoutMismatch) {
			return FileError(fmt.Sprintf("is not a proper dump (%s)%s", err, copyAgain))
		}
		return err
	})
	if err == nil && r.manifest.Name != r.collection.Manifest() {
		return FileError("does not end with a manifest" + copyAgain)
	}
	return err
}

func (r *restorer) write(ctx context.Context) error {
	if err := r.inBatches(ctx, "restoring", r.steps.Create); err != nil {
		return err
	}
	if err := r.inBatches(ctx, "confirming", r.steps.Confirm); err != nil {
		return err
	}
	return r.steps.Finish(ctx, r.manifest)
}

// inBatches takes a step for every key except the collection's manifest.
func (r *restorer) inBatches(ctx context.Context, purpose string, step func(context.Context, []store.DumpedKey) error) error {
	var batch []store.DumpedKey
	var bytes int
	err := r.eachKey(purpose, func(key store.DumpedKey, size int) error {
		if key.Name == r.manifest.Name {
			return nil
		}
		batch = append(batch, key)
		bytes += size
		if len(batch) < batchKeys && bytes < batchBytes {
			return nil
		}
		full := batch
		batch = nil
		bytes = 0
		return step(ctx, full)
	})
	if err != nil {
		return err
	}
	return step(ctx, batch)
}

func (r *restorer) eachKey(purpose string, visit func(key store.DumpedKey, size int) error) error {
	in, err := r.source(purpose)
	if err != nil {
		return err
	}
	checksum, err := readKeys(in, r.collection, visit)
	if err == nil && checksum != r.checksum {
		return FileError("has changed during the restore")
	}
	return err
}
