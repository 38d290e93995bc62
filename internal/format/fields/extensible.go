package fields

import (
	"bytes"

	"github.com/shardgen/shardgen/internal/format/additions"
	"github.com/shardgen/shardgen/runtime/layout"
)

func frameOf(r *layout.Record) additions.Frame { return additions.NewFrame(r.Width(), r.HasVariable()) }

func appendAdded(r *layout.Record, record []byte, parts [][]byte) []byte {
	for i, part := range parts {
		if f := &r.Fields[i]; f.Added {
			var mark additions.Mark
			record, mark = additions.Begin(record, f.ID)
			record = additions.End(append(record, part...), mark, 0)
		}
	}
	return frameOf(r).Close(record, 0)
}

// KeepUnknown returns an extensible record with those added fields of old that r lacks.
func KeepUnknown(r *layout.Record, record, old []byte) ([]byte, error) {
	known := func(id int) bool { return r.Field(id) != nil && r.Field(id).Added }
	kept, ok := frameOf(r).KeepUnknown(record, old, known)
	if !ok {
		return nil, wrongSize(old)
	}
	return kept, nil
}

// CheckChanged returns an error if an extensible record has a field past its max, other than one that is the same in old.
func CheckChanged(r *layout.Record, record, old []byte) error {
	parts, err := Split(r, record)
	if err != nil {
		return err
	}
	oldParts, err := Split(r, old)
	if err != nil {
		return err
	}
	codec, err := layout.NewCodec(r)
	if err != nil {
		return err
	}
	values, err := codec.Decode(record)
	if err != nil {
		return err
	}
	for i := range values {
		if bytes.Equal(parts[i], oldParts[i]) {
			values[i] = layout.Value{}
		}
	}
	_, err = codec.Append(nil, values)
	return err
}
