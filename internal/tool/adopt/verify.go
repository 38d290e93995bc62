package adopt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/shardgen/shardgen/internal/engine/blob"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/runtime/layout"
)

var (
	errAbsent  = errors.New("the collection lacks it")
	errDiffers = errors.New("the collection has another value")
)

// verify runs a pass that compares, and then weighs the collection.
func (j *Job) verify(ctx context.Context, c *dynamic.Collection, pass func(compare func([]item) error) error) (err error) {
	switch c.Kind {
	case layout.List:
		err = j.verifyList(ctx, c, pass)
	case layout.HLL:
		err = j.verifyCount(ctx, c, pass)
	default:
		err = pass(func(items []item) error { return j.compare(ctx, c, items) })
	}
	if err != nil {
		return err
	}
	stats, err := c.Stats(ctx)
	j.result.CollectionBytes, j.result.Entries = stats.Bytes, stats.Entries
	return unlessDenied(err)
}

func (j *Job) differs(p Problem) {
	j.result.Differences++
	j.Problem(p)
}

// judge counts the outcome of one comparison, and returns an error that says nothing about the data.
func (j *Job) judge(it *item, err error) error {
	switch {
	case err == nil:
		j.result.Verified++
	case errors.Is(err, errAbsent), errors.Is(err, errDiffers), errors.Is(err, errChanged), errors.Is(err, fault.ErrCorrupt):
		j.differs(it.problem(err.Error()))
	default:
		return err
	}
	return nil
}

func (j *Job) compare(ctx context.Context, c *dynamic.Collection, items []item) error {
	keys := make([]keytype.Key, 0, len(items))
	for i := range items {
		if c.Kind != layout.Blob {
			keys = append(keys, items[i].Key)
		}
	}
	values, outcomes := c.Get(ctx, keys)
	now, err := c.Now(ctx)
	for i := 0; err == nil && i < len(items); i++ {
		it, outcome := &items[i], outcomes[i]
		switch {
		case c.Kind == layout.Blob:
			if outcome = j.compareBlob(ctx, c, it); outcome != nil {
				now, err = c.Now(ctx)
			}
		case outcome != nil:
		case values[i] == nil:
			outcome = errAbsent
		case !bytes.Equal(values[i], it.Value):
			outcome = errDiffers
		}
		// A source that expired since it was read has taken its copy along.
		if expired := it.Deadline != 0 && it.Deadline <= now; err == nil && (outcome == nil || !expired) {
			err = j.judge(it, outcome)
		}
	}
	return err
}

// compareBlob holds neither side in memory.
func (j *Job) compareBlob(ctx context.Context, c *dynamic.Collection, it *item) error {
	source := io.MultiReader(bytes.NewReader(it.Value), j.open(ctx, it)) // One of them is empty.
	n, err := blob.New(c.Store).CopyTo(ctx, it.Key, &matcher{source: source})
	switch {
	case errors.Is(err, fault.ErrNotFound):
		return errAbsent
	case errors.Is(err, errDiffers), err == nil && n != it.streamed+int64(len(it.Value)):
		return errDiffers
	}
	return err
}

// A matcher takes only the bytes that its source gives.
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

func (j *Job) verifyList(ctx context.Context, c *dynamic.Collection, pass func(func([]item) error) error) error {
	next, stop := iter.Pull2(c.All(ctx))
	defer stop()
	err := pass(func(items []item) error {
		for i := range items {
			have, outcome, ok := next()
			if !ok {
				outcome = errAbsent
			} else if outcome == nil && !bytes.Equal(have.Value, items[i].Value) {
				outcome = errDiffers
			}
			if err := j.judge(&items[i], outcome); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	_, err, more := next()
	if more && err == nil {
		j.differs(Problem{Cause: "the list has more items than the source"})
	}
	return err
}

// verifyCount is all that an hll allows: its estimate must not fall short of the source by more than
// about six standard errors.
func (j *Job) verifyCount(ctx context.Context, c *dynamic.Collection, pass func(func([]item) error) error) error {
	var members int64
	if err := pass(func(items []item) error { members += int64(len(items)); return nil }); err != nil {
		return err
	}
	stats, err := c.Stats(ctx)
	if err != nil {
		return err
	}
	if stats.Entries < members-members/20-min(2, members/4) {
		j.differs(Problem{Cause: fmt.Sprintf("the collection counts %d members, and the source has %d", stats.Entries, members)})
	} else {
		j.result.Verified = members
	}
	return nil
}
