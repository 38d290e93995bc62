package adopt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/shardgen/shardgen/internal/engine/blob"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
)

// ErrOtherList is the error for a list that holds anything but the start of the source.
var ErrOtherList = errors.New("the list holds other items than the source")

// write stops at a failure: what does not fit was set apart before, so the next would fail too.
func (j *Job) write(ctx context.Context, c *dynamic.Collection, items []item) error {
	entries, places := make([]store.Entry, 0, len(items)), make([]int, 0, len(items))
	for i := range items {
		it := &items[i]
		if it.streamed == 0 {
			entries, places = append(entries, it.Entry), append(places, i)
			continue
		}
		// The second pass reports a value that changed, unless it is gone.
		if err := j.stream(ctx, c, it); err == nil {
			j.result.Written++
		} else if !errors.Is(err, errChanged) {
			return fmt.Errorf("copy %q: %w", it.name, err)
		}
	}
	if len(entries) == 0 {
		return nil
	}
	failures := c.Put(ctx, entries)
	if j.result.Written += int64(len(entries) - len(failures)); len(failures) == 0 {
		return nil
	}
	first := slices.Min(slices.Collect(maps.Keys(failures)))
	return fmt.Errorf("copy %q: %w", items[places[first]].name, failures[first])
}

func (j *Job) stream(ctx context.Context, c *dynamic.Collection, it *item) error {
	var ttl time.Duration
	if it.Deadline != 0 && c.Spec.TTL > 0 {
		now, err := c.Now(ctx)
		if err != nil {
			return err
		}
		ttl = time.Duration(max(1, it.Deadline-now)) * time.Millisecond
	}
	return blob.New(c.Store).WriteFor(ctx, it.Key, j.open(ctx, it), ttl)
}

// rangeBytes is the length of one GETRANGE of a blob.
const rangeBytes = 1 << 20

// A rangeReader reads a string of a known length, and gives errChanged if that is cut short.
type rangeReader struct {
	fetch    func(first, last int64) (string, error)
	at, size int64
	unread   string
}

func (j *Job) open(ctx context.Context, it *item) io.Reader {
	return &rangeReader{size: it.streamed, fetch: func(first, last int64) (string, error) {
		read := wire.Plain("getrange", it.name, first, last)
		err := j.do(ctx, []*wire.Command{read})
		return read.Text(), err
	}}
}

func (r *rangeReader) Read(p []byte) (n int, err error) {
	if r.unread == "" {
		if r.at == r.size {
			return 0, io.EOF
		}
		want := min(rangeBytes, r.size-r.at)
		if r.unread, err = r.fetch(r.at, r.at+want-1); err != nil {
			return 0, err
		} else if int64(len(r.unread)) != want {
			r.unread = ""
			return 0, errChanged
		}
		r.at += want
	}
	n = copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// continueList returns a write that passes over the items which the list has already. Since they all
// come first, a list that holds anything else is refused before the first push.
func (j *Job) continueList(ctx context.Context, c *dynamic.Collection, write func([]item) error) (_ func([]item) error, stop func()) {
	next, stop := iter.Pull2(c.All(ctx))
	return func(items []item) error {
		for ; len(items) > 0; items = items[1:] {
			have, err, ok := next()
			if err != nil {
				return err
			} else if !ok {
				break
			}
			if !bytes.Equal(have.Value, items[0].Value) {
				return fmt.Errorf("%w: %s differs from item %s of %q, so nothing was added; to start again, run \"shardgen drop\" first",
					ErrOtherList, c.Name, items[0].element, items[0].name)
			}
		}
		return write(items)
	}, stop
}
