package plan

import (
	"math"

	"github.com/shardgen/shardgen/internal/engine/hashes"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
)

// hashForm is a shard that is a HASH, one of 2^shardBits.
type hashForm struct {
	keyType   keytype.Type
	shardBits int
}

func (hashForm) encoding() string { return "listpack" }

func (f hashForm) weigh(w *weight, key keytype.Key, record []byte) {
	for field, value := range hashes.Pairs(f.keyType, f.shardBits, key, record) {
		w[slots]++
		w[inCompact] += packed(field) + packed(value)
		w[inTable] += textOf(field) + textOf(value)
		w[pieced] = max(w[pieced], oneIf(len(value) == route.FieldBytes))
	}
}

// size includes the field that is the marker.
func (hashForm) size(sum *weight) shardSize {
	fieldCount := sum[slots] + 1
	return shardSize{
		bytes:    hashValue(fieldCount, sum[inCompact]+packed("")+packed("0"), sum[inTable]+2*text(1)),
		promoted: oneIf(fieldCount > compactEntries),
	}
}

// expectedSize takes the sum of the entries' weights to be normally distributed.
func (f hashForm) expectedSize(p *profile, n float64) (mean shardSize) {
	const quantiles = 16
	for q := range quantiles {
		z := math.Sqrt2 * math.Erfinv((2*float64(q)+1)/quantiles-1)
		var sum weight
		for _, m := range []measure{slots, inCompact, inTable} {
			sum[m] = max(n, n*p.mean(m)+z*math.Sqrt(n)*p.deviation(m))
		}
		shard := f.size(&sum)
		mean.bytes += shard.bytes / quantiles
		mean.promoted += shard.promoted / quantiles
	}
	return mean
}
