package route

import (
	"math"
	"testing"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/runtime/layout"
)

func bloomOf(capacity int64, errorRate float64) Geometry {
	return Plan(&layout.Layout{Kind: layout.Bloom, Key: "string", Capacity: capacity, ErrorRate: errorRate}, capacity, 0)
}

// A filter whose manifest is lost is found again by its plan, so these numbers must never change.
func TestFrozenBloomPlans(t *testing.T) {
	for _, c := range []struct {
		capacity  int64
		errorRate float64
		bits      int64
		hashes    int
	}{
		{1, 0.5, 2048, 1},
		{1000, 0.01, 10_240, 7},
		{10_000_000, 0.01, 96_710_656, 7},
		{10_000_000, 0.001, 146_612_224, 10},
		{1_000_000_000, 0.0001, 19_871_920_128, 13},
		{1 << 40, 1e-9, 56_806_251_608_064, 26},
	} {
		if got := bloomOf(c.capacity, c.errorRate); got != (Geometry{Capacity: c.bits, Span: 522_240, Hashes: c.hashes}) {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestBloomPlansMeetTheirRateInLittleMoreThanTheTextbookSize(t *testing.T) {
	const capacity = 10_000_000
	for rate := 0.5; rate >= 1e-9; rate /= 1.7 {
		g := bloomOf(capacity, rate)
		if g.Capacity%BlockBits != 0 || g.Span%BlockBits != 0 || g.Hashes < 1 || g.Hashes > MaxHashes {
			t.Fatalf("%g: %+v", rate, g)
		}
		if got := falsePositives(capacity/float64(g.Capacity/BlockBits), g.Hashes); got > rate {
			t.Errorf("%g: a full filter errs at %g", rate, got)
		}
		limit := 1.06
		if rate < 1e-4 {
			limit = 1.2
		}
		if ratio := float64(g.Capacity) / (-capacity * math.Log(rate) / (math.Ln2 * math.Ln2)); ratio < 1 || ratio > limit {
			t.Errorf("%g: %.3f times the textbook size", rate, ratio)
		}
	}
}

// Unique counters and Bloom filters store these, so they must never change.
func TestFrozenDigests(t *testing.T) {
	for _, c := range []struct {
		keyType layout.KeyType
		key     keytype.Key
		want    uint64
	}{
		{"uint64", keytype.Key{}, 0xe220a8397b1dcdaf},
		{"int32", keytype.Key{Int: 1234567}, 6457827717110365317},
		{"int8", keytype.Key{Int: math.MaxUint64}, 0xe4d971771b652c20},
		{"string", keytype.Key{}, 0xef46db3751d8e999},
		{"string", keytype.Key{Text: "asdf"}, 0x415872f599cea71e},
		{"uuid", keytype.Key{Text: string(make([]byte, 16))}, 0xaf09f71516247c32},
	} {
		if got := Digest(keytype.Of(c.keyType), c.key); got != c.want {
			t.Errorf("%+v: digest = %#x", c, got)
		}
	}
	for i, want := range []uint64{0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f} {
		if got := Stream(0, i); got != want {
			t.Errorf("Stream(0, %d) = %#x", i, got)
		}
	}
}
