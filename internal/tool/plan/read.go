package plan

import (
	"context"
	"errors"

	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/tool/transfer"
)

// BadRows is the error for rows that import would refuse. Its text is that of the first few.
type BadRows struct {
	Count int64
	first []error
}

func (b *BadRows) Error() string { return errors.Join(b.first...).Error() }

// Read adds the valid rows of a file, and then returns [BadRows] if there were others.
func (s *Sample) Read(ctx context.Context, source *transfer.Source) error {
	const maxListed = 5
	if source.Size() >= 0 {
		// The whole file settles how its numbers and dates are spelled.
		if _, err := source.Check(ctx, 0); err != nil {
			return err
		}
	}
	reader, err := source.Open()
	if err != nil {
		return err
	}
	var bad BadRows
	for entry, err := range reader.Entries() {
		if _, ofRow := errors.AsType[*tabular.RowError](err); ofRow {
			bad.Count++
			if bad.Count <= maxListed {
				bad.first = append(bad.first, err)
			}
			continue
		}
		if err != nil {
			return err
		}
		if err := errors.Join(ctx.Err(), s.Add(entry)); err != nil {
			return err
		}
	}
	if bad.Count > 0 {
		return &bad
	}
	return nil
}
