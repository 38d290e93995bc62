package ranking

import (
	"encoding/binary"
	"fmt"

	"github.com/shardgen/shardgen/internal/engine/hashes"
	"github.com/shardgen/shardgen/internal/format/fault"
)

// A score has two encodings. A shard holds it as a number record, of as few bytes as a listpack needs.
// The engine's values, which tools use, are a record of one int64.

// maxScore is the greatest magnitude up to which a ZSET holds every integer.
const maxScore = 1 << 53

var errScore = fmt.Errorf("%w: a score must lie within ±2^53, past which a sorted set rounds", fault.ErrOutOfRange)

// AppendScore encodes a score as a shard holds it.
func AppendScore(score int64, dst []byte) ([]byte, error) {
	if score < -maxScore || score > maxScore {
		return dst, errScore
	}
	return hashes.AppendNumber(dst, score), nil
}

// ParseScore undoes [AppendScore].
func ParseScore(record []byte) (int64, error) {
	score, err := hashes.ParseNumber(record)
	if err != nil || score < -maxScore || score > maxScore {
		return 0, fmt.Errorf("%w: %q is no score", fault.ErrCorrupt, record)
	}
	return score, nil
}

// ValueOf turns what a shard holds into the engine's value.
func ValueOf(record []byte) ([]byte, error) {
	score, err := ParseScore(record)
	return scoreValue(score), err
}

func scoreValue(score int64) []byte { return binary.BigEndian.AppendUint64(nil, uint64(score)) }

// recordOf undoes [ValueOf].
func recordOf(value []byte) ([]byte, error) {
	return AppendScore(int64(binary.BigEndian.Uint64(value)), nil)
}
