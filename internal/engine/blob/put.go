package blob

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

var errAbandoned = errors.New("the upload stalled for longer than the grace period, or the collection was cleared; " +
	"the stored value is unchanged, so put it again")

// Put stores all that r gives, or on any error nothing.
func (b Blobs) Put(ctx context.Context, key keytype.Key, r io.Reader) error {
	h, err := b.head(ctx, store.Adding, key)
	if err != nil {
		return err
	}
	v := version{id: rand.Text()[:12], payload: max(1, cmp.Or(b.Spec.ChunkSize, defaultChunkSize)-checksumBytes-headroom)}
	now, err := h.hold(ctx, v, true)
	if err != nil {
		return err
	}
	if v.deadline = h.gen.Deadline; b.Spec.TTL > 0 {
		v.deadline = now + store.Milliseconds(cmp.Or(b.TTL, b.Spec.TTL))
		v.deadline = min(v.deadline, cmp.Or(h.gen.Deadline, v.deadline))
	}
	if err = h.upload(ctx, &v, r); err == nil {
		err = h.commit(ctx, v)
	}
	if err != nil && !errors.Is(err, fault.ErrOutcomeUnknown) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		h.eachChunk(ctx, v, v.chunks(), func(key string) *wire.Command { return wire.Plain("unlink", key) })
		_ = h.Client.Do(ctx, h.script(releaseScript, v.id)) // The hold runs out by itself.
	}
	return err
}

// hold protects a version's chunks from Maintain for another grace period, and returns the time.
func (h head) hold(ctx context.Context, v version, first bool) (int64, error) {
	hold := h.script(holdScript, v.id, first)
	if err := h.Run(ctx, h.key, hold); err != nil {
		return 0, err
	}
	if hold.Nil() {
		return 0, errAbandoned
	}
	return hold.Int(), nil
}

// upload writes the chunks, and fills in the version's size and checksum.
func (h head) upload(ctx context.Context, v *version, r io.Reader) error {
	limit := cmp.Or(h.Spec.MaxSize, DefaultMaxSize)
	buffers, sums, held := make([]bytes.Buffer, v.window()), xxhash.New(), time.Now()
	var commands []*wire.Command
	for i, more := int64(0), true; more; i++ {
		buffer := &buffers[len(commands)]
		if buffer.Reset(); i > 0 {
			buffer.Grow(int(v.payload) + bytes.MinRead)
		}
		n, err := buffer.ReadFrom(io.LimitReader(r, v.payload))
		if err != nil {
			return fmt.Errorf("read the value: %w", err)
		}
		if v.size+n > limit {
			return fmt.Errorf("%w: the value has more than %d bytes; raise max_size", fault.ErrOutOfRange, limit)
		}
		if v.size, more = v.size+n, n == v.payload; n > 0 {
			chunk := appendChecksum(buffer.Bytes(), *v, i, buffer.Bytes())
			_, _ = sums.Write(chunk[n:]) // A hash never fails to write.
			set := wire.Plain("set", h.chunkKey(*v, i), chunk)
			if commands = append(commands, set); v.deadline != 0 {
				set.Add("pxat", v.deadline)
			}
		}
		if time.Since(held) > h.Grace()/4 {
			held = time.Now()
			if _, err := h.hold(ctx, *v, false); err != nil {
				return err
			}
		}
		if !more || len(commands) == len(buffers) {
			if err := h.Client.Do(ctx, commands...); err != nil {
				return err
			}
			commands = commands[:0]
		}
	}
	v.checksum = sums.Sum64()
	return nil
}

func (h head) commit(ctx context.Context, v version) error {
	commit := h.script(commitScript, v.id, v.String()).Once()
	if err := h.Run(ctx, h.key, commit); err != nil {
		return err
	}
	if commit.Nil() {
		return errAbandoned
	}
	if replaced, ok := commit.TextAt(0); ok {
		h.retire(ctx, replaced)
	}
	return nil
}
