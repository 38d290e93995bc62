package adopt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/shardgen/shardgen/internal/tool/dynamic"
)

// ErrOtherList is the error for a list that holds anything other than the start of the source.
var ErrOtherList = errors.New("the list holds other items than the source")

// continueList returns a write that skips the items which the list already has. Those items all come
// first, so a list that holds anything else is refused before the first push.
func (j *Job) continueList(ctx context.Context, c *dynamic.Collection, write visitor) (_ visitor, stop func()) {
	next, stop := iter.Pull2(c.All(ctx))
	return func(items []item) error {
		for ; len(items) > 0; items = items[1:] {
			have, err, ok := next()
			if err != nil {
				return err
			}
			if !ok {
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

// compareList compares the list with the source, item by item.
func (j *Job) compareList(ctx context.Context, c *dynamic.Collection, pass sourcePass) error {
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
			if err := j.countOutcome(&items[i], outcome); err != nil {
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
		j.reportDifference(Problem{Cause: "the list has more items than the source"})
	}
	return err
}
