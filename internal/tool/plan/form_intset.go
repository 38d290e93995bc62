package plan

import (
	"math"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
)

// intsetForm is a shard that is a SET of integers, one of 2^shardBits. One more member is its marker,
// and all members are as wide as the widest.
type intsetForm struct {
	keyType   keytype.Type
	shardBits int
}

func (intsetForm) encoding() string { return "intset" }

func (f intsetForm) weigh(w *weight, key keytype.Key, _ []byte) {
	member := int64(route.Rest(f.keyType, key.Int, f.shardBits))
	w[slots] = 1
	w[inTable] = textOf(strconv.FormatInt(member, 10))
	w[over16] = oneIf(intsetWidth(member) > 2)
	w[over32] = oneIf(intsetWidth(member) > 4)
}

func (intsetForm) size(sum *weight) shardSize {
	members := sum[slots] + 1
	width := 2 + 2*oneIf(sum[over16] > 0) + 4*oneIf(sum[over32] > 0)
	return shardSize{bytes: setValue(members, width, sum[inTable]), promoted: oneIf(members > compactEntries)}
}

func (intsetForm) expectedSize(p *profile, n float64) shardSize {
	// The chances that all members fit in 16 bits, and in 32.
	in16 := math.Pow(1-p.mean(over16), n)
	in32 := math.Pow(1-p.mean(over32), n)
	bytesAt := func(width float64) float64 { return setValue(n+1, width, n*p.mean(inTable)) }
	return shardSize{
		bytes:    in16*bytesAt(2) + (in32-in16)*bytesAt(4) + (1-in32)*bytesAt(8),
		promoted: oneIf(n+1 > compactEntries),
	}
}
