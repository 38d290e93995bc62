package adopt

import (
	"context"
	"slices"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
)

// A batch is large, so that each shard gets many entries a command.
const (
	batchItems = 1 << 17
	batchBytes = 16 << 20
)

// firstPass counts the source and measures its memory, reports its misfits, and hands the rest to use.
func (j *Job) firstPass(ctx context.Context, c *dynamic.Collection, stage string, use visitor) error {
	if c != nil {
		v, err := c.View(ctx)
		if err != nil {
			return err
		}
		j.ids = v.Current.Capacity
	}
	r := &j.result
	defer func() { r.Rounded = j.records.rounded() }()
	return j.pass(ctx, stage, &r.SourceBytes, use, func(it *item) {
		if it.misfit != nil {
			r.Misfits++
			j.Problem(it.problem(it.misfit.Error()))
			return
		}
		r.Fit++
		switch {
		case it.Deadline != 0 && j.spec.TTL > 0:
			r.ExpiryKept++
		case it.Deadline != 0:
			r.ExpiryDropped++
		case j.spec.TTL > 0:
			r.ExpiryAdded++
		}
	})
}

// secondPass does not report the misfits again, unless there are more of them.
func (j *Job) secondPass(ctx context.Context, use visitor) error {
	var misfits int64
	var unmeasured *int64 // The first pass has measured the memory.
	err := j.pass(ctx, "verifying", unmeasured, use, func(it *item) {
		if it.misfit != nil {
			misfits++
		}
	})
	if misfits > j.result.Misfits {
		j.reportDifference(Problem{Cause: "the source changed during the copy, and more of it does not fit"})
	}
	return err
}

// pass shows every item to note, and hands those that fit to use, in batches and in order.
func (j *Job) pass(ctx context.Context, stage string, memory *int64, use visitor, note func(*item)) error {
	limit := batchItems
	if j.traits.Placement == kind.OwnKey {
		limit = pageItems // Such entries are written one by one, with a time to live counted from the batch's start.
	}
	var batch []item
	var size int
	var done int64
	err := j.source.read(ctx, memory, func(page []item) error {
		if err := j.assignKeys(ctx, page); err != nil {
			return err
		}
		for i := range page {
			note(&page[i])
			size += len(page[i].name) + len(page[i].element) + len(page[i].Value)
		}
		done += int64(len(page))
		j.Progress(stage, done)
		batch = append(batch, slices.DeleteFunc(page, func(it item) bool { return it.misfit != nil })...)
		if len(batch) < limit && size < batchBytes {
			return nil
		}
		full := batch
		batch = batch[:0]
		size = 0
		return use(full)
	})
	if err != nil {
		return err
	}
	return use(batch)
}
