package adopt

import (
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"github.com/shardgen/shardgen/internal/engine/blob"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/source"
)

// streamBlob copies a long string to the collection without holding it in memory.
func (j *Job) streamBlob(ctx context.Context, c *dynamic.Collection, it *item) error {
	var ttl time.Duration
	if it.Deadline != 0 && c.Spec.TTL > 0 {
		now, err := c.Now(ctx)
		if err != nil {
			return err
		}
		ttl = time.Duration(max(1, it.Deadline-now)) * time.Millisecond
	}
	return blob.New(c.Store).WriteFor(ctx, it.Key, j.openStreamed(ctx, it), ttl)
}

func (j *Job) compareBlobs(ctx context.Context, c *dynamic.Collection, items []item) error {
	for i := range items {
		it := &items[i]
		outcome := j.compareBlob(ctx, c, it)
		if outcome == nil {
			j.result.Verified++
			continue
		}
		clock := c.Clock(ctx) // A comparison can take long enough for the source to expire.
		if err := j.countUnlessExpired(it, outcome, clock); err != nil {
			return err
		}
	}
	return nil
}

// compareBlob holds neither the source nor its copy in memory.
func (j *Job) compareBlob(ctx context.Context, c *dynamic.Collection, it *item) error {
	original := io.MultiReader(bytes.NewReader(it.Value), j.openStreamed(ctx, it)) // One of the two is empty.
	n, err := blob.New(c.Store).CopyTo(ctx, it.Key, &matcher{source: original})
	switch {
	case errors.Is(err, fault.ErrNotFound):
		return errAbsent
	case errors.Is(err, errDiffers), err == nil && n != it.streamed+int64(len(it.Value)):
		return errDiffers
	}
	return err
}

// A matcher is a writer that accepts only the bytes that its source gives.
type matcher struct {
	source io.Reader
	want   bytes.Buffer
}

func (m *matcher) Write(p []byte) (int, error) {
	m.want.Reset()
	if _, err := m.want.ReadFrom(io.LimitReader(m.source, int64(len(p)))); err != nil {
		return 0, err
	}
	if !bytes.Equal(m.want.Bytes(), p) {
		return 0, errDiffers
	}
	return len(p), nil
}

// rangeBytes is the length of one GETRANGE of a blob.
const rangeBytes = 1 << 20

// A rangeReader reads a string of a known length, and gives [source.ErrChanged] if the string has become shorter.
type rangeReader struct {
	getRange func(first, last int64) (string, error)
	size     int64
	fetched  int64
	unread   string
}

// openStreamed returns a reader of the bytes that an item has left in the source.
func (j *Job) openStreamed(ctx context.Context, it *item) io.Reader {
	getRange := func(first, last int64) (string, error) { return j.reader.Range(ctx, it.name, first, last) }
	return &rangeReader{getRange: getRange, size: it.streamed}
}

func (r *rangeReader) Read(p []byte) (int, error) {
	if r.unread == "" {
		if err := r.fill(); err != nil {
			return 0, err
		}
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *rangeReader) fill() error {
	if r.fetched == r.size {
		return io.EOF
	}
	want := min(rangeBytes, r.size-r.fetched)
	text, err := r.getRange(r.fetched, r.fetched+want-1)
	if err != nil {
		return err
	}
	if int64(len(text)) != want {
		return source.ErrChanged
	}
	r.unread = text
	r.fetched += want
	return nil
}
