package transfer

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"

	"github.com/shardgen/shardgen/internal/engine/ranking"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/tool/fieldtext"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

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
	return r.records.Encode(r.values, r.options.Spelling)
}

// readFlag sets the flag of each id in a file that has only ids.
func (r *Reader) readFlag() ([]byte, error) {
	if r.fields[0] < 0 && r.values[0].Kind == tabular.Missing {
		r.values[0] = tabular.Member{Text: "true"}
	}
	return r.records.Encode(r.values, r.options.Spelling)
}

// readScore refuses a score that Redis cannot hold exactly.
func (r *Reader) readScore() ([]byte, error) {
	value, err := r.records.Encode(r.values, r.options.Spelling)
	if err != nil {
		return nil, err
	}
	score := int64(binary.BigEndian.Uint64(value))
	if _, err := ranking.AppendScore(score, nil); err != nil {
		return nil, &fieldtext.MemberError{Name: r.values[0].Name, Err: err}
	}
	return value, nil
}

func (r *Reader) readBytes() ([]byte, error) {
	cell := r.values[0]
	if (cell.Kind == tabular.Missing || cell.Kind == tabular.Null) && !r.options.AllowMissing {
		return nil, &fieldtext.MemberError{Name: cell.Name, Err: fieldtext.ErrMissing}
	}
	value, err := base64.StdEncoding.DecodeString(cell.Text)
	if err != nil {
		return nil, &fieldtext.MemberError{Name: cell.Name, Err: fmt.Errorf("a blob is written in base64, with padding: %w", err)}
	}
	if limit := r.options.maxSize(); int64(len(value)) > limit {
		return nil, &fieldtext.MemberError{Name: cell.Name, Err: fmt.Errorf("%w: the value has more than %d bytes; raise max_size", fault.ErrOutOfRange, limit)}
	}
	return value, nil
}
