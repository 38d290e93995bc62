package adopt

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/source"
)

var (
	errAbsent  = errors.New("the collection lacks it")
	errDiffers = errors.New("the collection has another value")
)

// A sourcePass reads the whole source, and hands the items that fit to compare.
type sourcePass func(compare visitor) error

// measure counts and weighs the collection.
func (j *Job) measure(ctx context.Context, c *dynamic.Collection) error {
	stats, err := c.Stats(ctx)
	j.result.CollectionBytes = stats.Bytes
	j.result.Entries = stats.Entries
	return err
}

// compareAll compares the entries as closely as the kind allows.
func (j *Job) compareAll(ctx context.Context, c *dynamic.Collection, pass sourcePass) error {
	switch j.traits.Placement {
	case kind.ByHash, kind.ByRange, kind.ByBlock, kind.OwnKey:
		if j.holdsBytes() {
			return pass(func(items []item) error { return j.compareBlobs(ctx, c, items) })
		}
		return pass(func(items []item) error { return j.compareValues(ctx, c, items) })
	case kind.OneShard:
		return j.compareCount(ctx, c, pass)
	case kind.Segments:
		return j.compareList(ctx, c, pass)
	}
	return fmt.Errorf("%w: adopt cannot verify the kind %s", errors.ErrUnsupported, c.Kind)
}

func (j *Job) reportDifference(p Problem) {
	j.result.Differences++
	j.Problem(p)
}

// countOutcome counts the outcome of one comparison. It returns an error that says nothing about the
// data, such as a lost connection.
func (j *Job) countOutcome(it *item, err error) error {
	switch {
	case err == nil:
		j.result.Verified++
	case errors.Is(err, errAbsent), errors.Is(err, errDiffers), errors.Is(err, source.ErrChanged), errors.Is(err, fault.ErrCorrupt):
		j.reportDifference(it.problem(err.Error()))
	default:
		return err
	}
	return nil
}

// countUnlessExpired is like countOutcome, but ignores a failure for a source that has expired since it
// was read, because its copy has expired too.
func (j *Job) countUnlessExpired(it *item, outcome error, clock store.Clock) error {
	if outcome != nil {
		if expired, err := clock.Passed(it.Deadline); err != nil || expired {
			return err
		}
	}
	return j.countOutcome(it, outcome)
}

func (j *Job) compareValues(ctx context.Context, c *dynamic.Collection, items []item) error {
	keys := make([]keytype.Key, len(items))
	for i := range items {
		keys[i] = items[i].Key
	}
	values, failures := c.Get(ctx, keys)
	clock := c.Clock(ctx)
	for i := range items {
		var outcome error
		switch {
		case failures[i] != nil:
			outcome = failures[i]
		case values[i] == nil:
			outcome = errAbsent
		case !bytes.Equal(values[i], items[i].Value):
			outcome = errDiffers
		}
		if err := j.countUnlessExpired(&items[i], outcome, clock); err != nil {
			return err
		}
	}
	return nil
}

// compareCount is for a kind that only estimates its number of members. The estimate must not fall
// short of the source by more than about six standard errors.
func (j *Job) compareCount(ctx context.Context, c *dynamic.Collection, pass sourcePass) error {
	var members int64
	err := pass(func(items []item) error {
		members += int64(len(items))
		return nil
	})
	if err != nil {
		return err
	}
	stats, err := c.Stats(ctx)
	if err != nil {
		return err
	}
	if stats.Entries < members-members/20-min(2, members/4) {
		j.reportDifference(Problem{Cause: fmt.Sprintf("the collection counts %d members, and the source has %d", stats.Entries, members)})
	} else {
		j.result.Verified = members
	}
	return nil
}
