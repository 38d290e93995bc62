package dynamic

import (
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// PartPrefix goes before the name of a key's part, in JSON and in a header, if a field has that name too.
const PartPrefix = "key."

// KeyColumns returns the name and the type of each column, or JSON member, that a key has in a file. A
// composite key has one for each part.
func (t EntryType) KeyColumns() []keytype.Part {
	switch {
	case t.Key.IsComposite():
		return t.partColumns
	case kind.Of(t.Kind).Key == kind.NoKey:
		return nil
	}
	return []keytype.Part{{Name: "key", Type: t.Key}}
}

// SplitKey appends to dst a value for each of [EntryType.KeyColumns].
func (t EntryType) SplitKey(dst []keytype.Key, key keytype.Key) ([]keytype.Key, error) {
	switch {
	case t.Key.IsComposite():
		return t.Key.Split(dst, key)
	case kind.Of(t.Kind).Key == kind.NoKey:
		return dst, nil
	}
	return append(dst, key), nil
}

// nameParts returns the key's parts under names that an import cannot take for those of fields.
func (t EntryType) nameParts() []keytype.Part {
	columns := slices.Clone(t.Key.Parts())
	for i, part := range columns {
		if t.hasField(part.Name) {
			columns[i].Name = PartPrefix + part.Name
		}
	}
	return columns
}

func (t EntryType) hasField(name string) bool {
	name = tabular.Fold(name)
	if t.Record == nil {
		return kind.Of(t.Kind).Value == kind.Bytes && name == "value"
	}
	return slices.ContainsFunc(t.Record.Fields, func(f layout.Field) bool { return tabular.Fold(f.Name) == name })
}
