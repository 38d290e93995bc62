package transfer

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/shardgen/shardgen/internal/engine/ranking"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/tool/fieldtext"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

func (r *Reader) readKey(cell tabular.Member) (keytype.Key, error) {
	text, err := r.keyText(cell)
	if err != nil {
		return keytype.Key{}, err
	}
	key, err := r.entryType.Key.Parse(text)
	if err != nil {
		return key, err
	}
	if capacity := r.options.Capacity; r.traits.Key == kind.DenseID && capacity > 0 && key.Int >= uint64(capacity) {
		return key, fmt.Errorf("%s is %w: the ids are 0 to %d; raise the capacity", text, fault.ErrOutOfRange, capacity-1)
	}
	return key, nil
}

// keyText rewrites a key's cell as the text that [keytype.Type.Parse] reads.
func (r *Reader) keyText(cell tabular.Member) (string, error) {
	switch {
	case cell.Text == "" && cell.Kind != tabular.String:
		return "", errors.New("the row has no key")
	case cell.Kind == tabular.Array || cell.Kind == tabular.Object:
		return "", fmt.Errorf("%.60q is not a key: write a number or a string", cell.Text)
	}
	switch r.entryType.Key.Class {
	case keytype.Integer:
		return r.options.Spelling.For(cell).Whole(cell.Text)
	case keytype.Text, keytype.UUID, keytype.None:
	}
	return cell.Text, nil
}

// readValue returns the entry's value for the cells in r.values.
func (r *Reader) readValue() ([]byte, error) {
	switch r.traits.Value {
	case kind.NoValue, kind.Record, kind.Properties:
		return r.readRecord()
	case kind.Flag:
		return r.readFlag()
	case kind.Score:
		return r.readScore()
	case kind.Bytes:
		return r.readBytes()
	}
	panic(fmt.Sprintf("import has no code for the values of the kind %s", r.entryType.Kind))
}

// readRecord returns an empty value if the entry type has no record.
func (r *Reader) readRecord() ([]byte, error) {
	if r.entryType.Record == nil {
		return []byte{}, nil
	}
	return r.encoder.Record(r.values)
}

// readFlag sets the flag of each id in a file that has only ids.
func (r *Reader) readFlag() ([]byte, error) {
	if r.fields[0] < 0 && r.values[0].Kind == tabular.Missing {
		r.values[0] = tabular.Member{Text: "true"}
	}
	return r.encoder.Record(r.values)
}

// readScore refuses a score that Redis cannot hold exactly.
func (r *Reader) readScore() ([]byte, error) {
	value, err := r.encoder.Record(r.values)
	if err != nil {
		return nil, err
	}
	score := int64(binary.BigEndian.Uint64(value))
	if _, err := ranking.AppendScore(score, nil); err != nil {
		return nil, &FieldError{r.values[0].Name, err}
	}
	return value, nil
}

func (r *Reader) readBytes() ([]byte, error) {
	cell := r.values[0]
	if (cell.Kind == tabular.Missing || cell.Kind == tabular.Null) && !r.options.AllowMissing {
		return nil, &FieldError{cell.Name, fieldtext.ErrMissing}
	}
	value, err := base64.StdEncoding.DecodeString(cell.Text)
	if err != nil {
		return nil, &FieldError{cell.Name, fmt.Errorf("a blob is written in base64, with padding: %w", err)}
	}
	if limit := r.options.maxSize(); int64(len(value)) > limit {
		return nil, &FieldError{cell.Name, fmt.Errorf("%w: the value has more than %d bytes; raise max_size", fault.ErrOutOfRange, limit)}
	}
	return value, nil
}
