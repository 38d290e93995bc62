package transfer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/tool/fieldtext"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

var (
	errNoKey  = errors.New("the row has no key")
	errNoPart = errors.New("the row lacks this part of the key")
)

// readKey reads a row's key from its columns, of which there is at least one.
func (r *Reader) readKey(row tabular.Row) (keytype.Key, error) {
	isFilled := func(column keyColumn) bool { return !isEmpty(r.cell(row, column.index)) }
	if !slices.ContainsFunc(r.keys, isFilled) {
		return keytype.Key{}, &fieldtext.MemberError{Name: r.Key, Err: errNoKey}
	}
	values := make([]keytype.Key, 0, keytype.MaxParts)
	for _, column := range r.keys {
		cell := r.cell(row, column.index)
		value, err := r.parseKey(cell, column.keyType)
		if err != nil {
			return keytype.Key{}, &fieldtext.MemberError{Name: cell.Name, Err: err}
		}
		values = append(values, value)
	}
	key := values[0]
	if len(values) > 1 {
		key = r.entryType.Key.Join(values)
	}
	if err := r.checkKey(key); err != nil {
		return key, &fieldtext.MemberError{Name: r.Key, Err: err}
	}
	return key, nil
}

func isEmpty(cell tabular.Member) bool { return cell.Text == "" && cell.Kind != tabular.String }

// parseKey reads a key or one of its parts. An empty cell of CSV is empty text.
func (r *Reader) parseKey(cell tabular.Member, keyType keytype.Type) (keytype.Key, error) {
	cell = cell.Unwrapped()
	switch {
	case isEmpty(cell) && (cell.Kind != tabular.Cell || keyType.Class != keytype.Text):
		return keytype.Key{}, errNoPart
	case cell.Kind == tabular.Array || cell.Kind == tabular.Object:
		return keytype.Key{}, fmt.Errorf("%.60q is not a key: write a number or a string", cell.Text)
	case !keyType.IsInteger():
		return keyType.Parse(cell.Text)
	}
	text, err := r.options.Spelling.For(cell).Whole(cell.Text)
	if err != nil {
		return keytype.Key{}, err
	}
	return keyType.Parse(text)
}

// checkKey refuses a key that the collection cannot hold.
func (r *Reader) checkKey(key keytype.Key) error {
	if capacity := r.options.Capacity; r.traits.Key == kind.DenseID && capacity > 0 && key.Int >= uint64(capacity) {
		return fmt.Errorf("%s is %w: the ids are 0 to %d; raise the capacity", r.entryType.Key.Format(key), fault.ErrOutOfRange, capacity-1)
	}
	return key.Check()
}
