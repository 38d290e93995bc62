package blob

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// pipelines is how many connections fetch a window.
const pipelines = 4

var errReplaced = errors.New("the value was replaced or removed while it was being copied; copy it again")

// Read returns a whole value. It starts again if the version that it is reading goes away.
func (e Engine) Read(ctx context.Context, key keytype.Key) ([]byte, error) {
	for {
		var value *bytes.Buffer
		_, err := e.copy(ctx, key, func(size int64) io.Writer {
			value = bytes.NewBuffer(make([]byte, 0, min(size, DefaultMaxSize)))
			return value
		})
		if err == nil {
			return value.Bytes(), nil
		}
		if !errors.Is(err, errReplaced) {
			return nil, err
		}
	}
}

// CopyTo writes a value to w. Each chunk is checked before any of it is written.
func (e Engine) CopyTo(ctx context.Context, key keytype.Key, w io.Writer) (int64, error) {
	for {
		n, err := e.copy(ctx, key, func(int64) io.Writer { return w })
		if n > 0 || !errors.Is(err, errReplaced) {
			return n, err
		}
	}
}

// copy writes the current version to the writer that open returns for its size.
func (e Engine) copy(ctx context.Context, key keytype.Key, open func(size int64) io.Writer) (written int64, err error) {
	h, err := e.head(ctx, store.Reading, key)
	if err != nil {
		return 0, err
	}
	v, err := h.current(ctx)
	if err != nil {
		return 0, err
	}
	w := open(v.size)
	err = h.eachChunk(ctx, v, func(_ int64, chunk []byte) error {
		n, err := w.Write(chunk[:len(chunk)-checksumBytes])
		written += int64(n)
		if err != nil {
			return fmt.Errorf("write the value: %w", err)
		}
		return nil
	})
	return written, err
}

// eachChunk shows visit the checked chunks of a version, in order and with their checksums.
func (h head) eachChunk(ctx context.Context, v version, visit func(i int64, chunk []byte) error) error {
	sums := xxhash.New()
	for first := int64(0); first < v.chunks(); first += v.window() {
		chunks, err := h.fetch(ctx, v, first)
		if err != nil {
			return err
		}
		for n, chunk := range chunks {
			_, _ = sums.Write(chunk[len(chunk)-checksumBytes:]) // A hash never fails to write.
			if err := visit(first+int64(n), chunk); err != nil {
				return err
			}
		}
	}
	if sums.Sum64() != v.checksum {
		return store.Damaged(h.key, "does not match its chunks")
	}
	return nil
}

// fetch returns a window of checked chunks.
func (h head) fetch(ctx context.Context, v version, first int64) ([][]byte, error) {
	gets := make([]*wire.Command, min(v.window(), v.chunks()-first))
	for i := range gets {
		gets[i] = wire.Plain("get", h.chunkKey(v, first+int64(i)))
	}
	var group errgroup.Group
	for share := range slices.Chunk(gets, (len(gets)+pipelines-1)/pipelines) {
		group.Go(func() error { return h.store.Client.Do(ctx, share...) })
	}
	if err := group.Wait(); err != nil && !wire.WrongType(err) {
		return nil, err
	}
	chunks := make([][]byte, len(gets))
	for n, get := range gets {
		i := first + int64(n)
		chunk := wire.Bytes(get.Text())
		size := min(v.payload, v.size-i*v.payload)
		if int64(len(chunk)) != size+checksumBytes || !bytes.Equal(chunk[size:], appendChecksum(nil, v, i, chunk[:size])) {
			return nil, h.explainBadChunk(ctx, v, i)
		}
		chunks[n] = chunk
	}
	return chunks, nil
}

// explainBadChunk tells why a chunk is not as it should be.
func (h head) explainBadChunk(ctx context.Context, v version, i int64) error {
	now, err := h.current(ctx)
	switch {
	case errors.Is(err, fault.ErrNotFound) || err == nil && now.id != v.id:
		return errReplaced
	case err != nil:
		return err
	}
	return store.Damaged(h.chunkKey(v, i), "is missing or altered")
}
