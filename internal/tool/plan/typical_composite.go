package plan

import "github.com/shardgen/shardgen/internal/format/keytype"

// fillWithComposites makes up each part as it would a whole key. An integer stays within its type.
func fillWithComposites(madeUp []keytype.Key, keyType keytype.Type, limit int64) {
	values := make([][]keytype.Key, len(madeUp)) // of each key
	column := make([]keytype.Key, len(madeUp))
	for _, part := range keyType.Parts() {
		if part.Type.IsInteger() {
			fillWithIDs(column, min(limit, part.Type.IDs()))
		} else {
			fillWithTexts(column)
		}
		for i, value := range column {
			values[i] = append(values[i], value)
		}
	}
	for i := range madeUp {
		madeUp[i] = keyType.Join(values[i])
	}
}
