package ranking

import (
	"encoding/binary"
	"strconv"

	"github.com/shardgen/shardgen/internal/store"
)

// Listed decodes a member of an end and its score there, which becomes 8 big-endian bytes.
func (r Ranking) Listed(end End, member, score string) (store.Entry, bool) {
	key, ok := r.keyOf(member)
	listed, err := strconv.ParseFloat(score, 64)
	return store.Entry{Key: key, Value: binary.BigEndian.AppendUint64(nil, uint64(int64(listed)*int64(end)))}, ok && err == nil
}
