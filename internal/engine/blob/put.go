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

// Write stores all that r gives, or on any error nothing.
func (e Engine) Write(ctx context.Context, key keytype.Key, r io.Reader) error {
	return e.WriteFor(ctx, key, r, 0)
}

// WriteFor is like [Engine.Write]. A positive ttl takes the place of the collection's, if that has one.
func (e Engine) WriteFor(ctx context.Context, key keytype.Key, r io.Reader, ttl time.Duration) error {
	h, err := e.head(ctx, store.Adding, key)
	if err != nil {
		return err
	}
	chunkSize := cmp.Or(e.store.Spec.ChunkSize, defaultChunkSize)
	v := version{id: rand.Text()[:12], payload: max(1, chunkSize-checksumBytes-headroom)}
	now, err := h.hold(ctx, v, newVersion)
	if err != nil {
		return err
	}
	v.deadline = h.deadline(now, ttl)

	err = h.upload(ctx, &v, r)
	if err == nil {
		err = h.commit(ctx, v)
	}
	if err != nil && !errors.Is(err, fault.ErrOutcomeUnknown) {
		h.abandon(ctx, v)
	}
	return err
}

// deadline is when a value that is written now expires, or 0. It is never after the partition's deadline.
func (h head) deadline(now int64, ttl time.Duration) int64 {
	if h.store.Spec.TTL <= 0 {
		return h.gen.Deadline
	}
	own := now + store.Milliseconds(cmp.Or(ttl, h.store.Spec.TTL))
	return min(own, cmp.Or(h.gen.Deadline, own))
}

// abandon removes a version that will never be current, even if ctx has ended. It does not wait for an
// outage to end, since Maintain removes what is left.
func (h head) abandon(ctx context.Context, v version) {
	ctx, cancel := context.WithTimeout(wire.WithoutRetries(context.WithoutCancel(ctx)), 5*time.Second)
	defer cancel()
	h.tidyChunks(ctx, v, func(key string) *wire.Command { return wire.Plain("unlink", key) })
	_ = h.store.Client.Do(ctx, h.script(releaseScript, v.id)) // The hold runs out by itself.
}

// The script hold takes whether the version is new.
const (
	newVersion  = true
	heldVersion = false
)

// hold protects a version's chunks from Maintain for another grace period, and returns the time.
func (h head) hold(ctx context.Context, v version, isNew bool) (int64, error) {
	hold := h.script(holdScript, v.id, isNew)
	if err := h.store.Run(ctx, h.key, hold); err != nil {
		return 0, err
	}
	if hold.Nil() {
		return 0, errAbandoned
	}
	return hold.Int(), nil
}

// upload writes the chunks, a window at a time, and fills in the version's size and checksum.
func (h head) upload(ctx context.Context, v *version, r io.Reader) error {
	limit := cmp.Or(h.store.Spec.MaxSize, DefaultMaxSize)
	buffers := make([]bytes.Buffer, v.window())
	sums := xxhash.New()
	held := time.Now()
	var window []*wire.Command
	more := true
	for i := int64(0); more; i++ {
		buffer := &buffers[len(window)]
		buffer.Reset()
		if i > 0 { // The value is large, so this chunk will probably be full.
			buffer.Grow(int(v.payload) + bytes.MinRead)
		}
		n, err := buffer.ReadFrom(io.LimitReader(r, v.payload))
		if err != nil {
			return fmt.Errorf("read the value: %w", err)
		}
		if v.size+n > limit {
			return fmt.Errorf("%w: the value has more than %d bytes; raise max_size", fault.ErrOutOfRange, limit)
		}
		v.size += n
		more = n == v.payload
		if n > 0 {
			chunk := appendChecksum(buffer.Bytes(), *v, i, buffer.Bytes())
			_, _ = sums.Write(chunk[n:]) // A hash never fails to write.
			window = append(window, h.setChunk(*v, i, chunk))
		}
		if time.Since(held) > h.store.Grace()/4 {
			held = time.Now()
			if _, err := h.hold(ctx, *v, heldVersion); err != nil {
				return err
			}
		}
		if !more || len(window) == len(buffers) {
			if err := h.store.Client.Do(ctx, window...); err != nil {
				return err
			}
			window = window[:0]
		}
	}
	v.checksum = sums.Sum64()
	return nil
}

func (h head) setChunk(v version, i int64, chunk []byte) *wire.Command {
	set := wire.Plain("set", h.chunkKey(v, i), chunk)
	if v.deadline != 0 {
		set.Add("pxat", v.deadline)
	}
	return set
}

func (h head) commit(ctx context.Context, v version) error {
	commit := h.script(commitScript, v.id, v.String()).Once()
	if err := h.store.Run(ctx, h.key, commit); err != nil {
		return err
	}
	if commit.Nil() {
		return errAbandoned
	}
	if replaced, ok := commit.TextAt(0); ok {
		h.expireChunks(ctx, replaced)
	}
	return nil
}
