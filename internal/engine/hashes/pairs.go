package hashes

import (
	"iter"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
)

// Pairs yields the fields and values in which a key's record is stored among 2^bits shards, so that
// its size can be known without a server. Where entries expire, the record starts with its deadline.
func Pairs(t keytype.Type, bits int, key keytype.Key, record []byte) iter.Seq2[string, []byte] {
	first := strconv.FormatInt(int64(route.Rest(t, key.Int, bits)), 10)
	if !t.IsInteger() {
		first = textField(t, key.Text)
	}
	return func(yield func(string, []byte) bool) {
		name, value := first, seal(key, record)
		for i := 1; yield(name, value[:min(len(value), route.FieldBytes)]) && len(value) >= route.FieldBytes; i++ {
			name, value = piece(first, i), value[route.FieldBytes:]
		}
	}
}
