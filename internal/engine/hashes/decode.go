package hashes

import (
	"strconv"

	"github.com/shardgen/shardgen/internal/format/fields"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

// Decode visits a piece's entries as they are stored, in their generation's layout.
func (t Table) Decode(p *store.Section, visit func(store.Entry)) error {
	all, err := t.entriesOf(p)
	for _, e := range all {
		visit(e)
	}
	return err
}

// Decode returns the record that a whole object holds, and the IDs in it that its layout lacks.
func (o Objects) Decode(key string, content []string) (record []byte, unknown []string, err error) {
	// An object is the only shard of a map from IDs to properties.
	properties, err := entries(keytype.Uint(64), &store.Generation{}, 0, content, false)
	if err != nil {
		return nil, nil, store.Damaged(key, err.Error())
	}
	r := &o.Spec.Layout.Value
	byID := map[int][]byte{}
	for _, p := range properties {
		if byID[int(p.Key.Int)] = p.Value; r.Field(int(p.Key.Int)) == nil {
			unknown = append(unknown, strconv.FormatUint(p.Key.Int, 10))
		}
	}
	parts := make([][]byte, len(r.Fields))
	for i, f := range r.Fields {
		parts[i] = byID[f.ID]
	}
	record, err = fields.Join(r, parts)
	return record, unknown, err
}
