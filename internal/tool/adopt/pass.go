package adopt

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/source"
)

// A batch is large, so that each shard gets many entries a command.
const (
	batchItems = 1 << 17
	batchBytes = 16 << 20
)

func noteNothing(*item) {}

// firstPass counts the source and measures its memory, reports its misfits, and hands the rest to use. It shows
// every item to note.
func (j *Job) firstPass(ctx context.Context, c *dynamic.Collection, stage string, use visitor, note func(*item)) error {
	if c != nil {
		v, err := c.View(ctx)
		if err != nil {
			return err
		}
		j.ids = v.Current.Capacity
	}
	defer j.countFields()
	return j.pass(ctx, stage, &j.result.SourceBytes, use, func(it *item) {
		note(it)
		switch {
		case j.Follows && errors.Is(it.misfit, source.ErrChanged): // It will be read again.
		case it.misfit != nil:
			j.result.Misfits++
			j.Problem(it.problem(it.misfit.Error()))
		default:
			j.result.Fit++
			j.countExpiry(it)
		}
	})
}

func (j *Job) countExpiry(it *item) {
	r := &j.result
	switch {
	case j.spec.TTL == 0:
	case it.Deadline != 0:
		r.ExpiryKept++
	default:
		r.ExpiryAdded++
	}
	if it.earlyFields != nil || it.Deadline != 0 && j.spec.TTL == 0 {
		r.ExpiryDropped++
	}
	for _, field := range it.earlyFields {
		if r.EarlyFields == nil {
			r.EarlyFields = map[string]int64{}
		}
		r.EarlyFields[field]++
	}
}

// countFields copies the decoder's counts, which a second pass would double.
func (j *Job) countFields() {
	r := &j.result
	r.RepeatsKey = maps.Clone(j.decoder.RepeatsKey)
	r.RoundedFields = j.decoder.Rounded()
	r.Rounded = 0
	for _, n := range r.RoundedFields {
		r.Rounded += n
	}
}

// secondPass does not report the misfits again, unless there are more of them.
func (j *Job) secondPass(ctx context.Context, use visitor) error {
	var misfits int64
	var unmeasured *int64 // The first pass has measured the memory.
	err := j.pass(ctx, "verifying", unmeasured, use, func(it *item) {
		j.keep(it)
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
		limit = source.PageItems // Such entries are written one by one, with a time to live counted from the batch's start.
	}
	var batch []item
	var size int
	var done int64
	err := j.source.Read(ctx, memory, func(found []source.Item) error {
		page, err := j.convert(ctx, found)
		if err != nil {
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
