package transfer

import (
	"context"
	"errors"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// BadRows is the error for rows that import would refuse. Its text is that of the first few.
type BadRows struct {
	Count int64
	first []error
}

func (b *BadRows) Error() string { return errors.Join(b.first...).Error() }

// ReadAll hands add the entry of each valid row, and then returns [BadRows] if there were others.
func (s *Source) ReadAll(ctx context.Context, add func(store.Entry) error) error {
	const maxListed = 5
	if s.Size() >= 0 {
		// The whole file settles how its numbers and dates are spelled.
		if _, err := s.Check(ctx, 0); err != nil {
			return err
		}
	}
	reader, err := s.Open()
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
		if err := errors.Join(ctx.Err(), add(entry)); err != nil {
			return err
		}
	}
	s.Warnings = reader.warnings()
	if bad.Count > 0 {
		return &bad
	}
	return nil
}
