package counter

import (
	"bytes"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

func TestMain(m *testing.M) { redistest.Main(m) }

const recordSize = 11

const addLua = `
local record, firstOfStep = ARGV[6], 1
local sum = require('add_to_field')(record, unpack(ARGV, firstOfStep, 5))
return sum and {sum} or 0`

var addScript = wire.Library{fstest.MapFS{"lua/add.lua": {Data: []byte(addLua)}}, Lua}.Script("add")

// A sum is an increment of one field of a record, and the record that it should give, or nil.
type sum struct {
	field        *layout.Field
	delta        int64
	record, want []byte
}

// sums tries a field at its limits and in between, among random neighbours.
func sums(random *rand.Rand, field *layout.Field) (all []sum) {
	mask := uint64(math.MaxUint64) >> (64 - field.Bits)
	least, span := new(big.Int), new(big.Int).SetUint64(mask)
	if field.Type == layout.Int {
		least.Lsh(big.NewInt(-1), uint(field.Bits-1))
	}
	for _, above := range []uint64{0, mask / 2, mask, random.Uint64() & mask} {
		some, room := int64(random.Uint64()&mask), int64(mask-above)
		for _, delta := range []int64{1, -1, some, -some, room, room + 1, -int64(above), -int64(above) - 1, math.MinInt64} {
			s := sum{field: field, delta: delta, record: make([]byte, recordSize)}
			for i := range s.record {
				s.record[i] = byte(random.Uint32())
			}
			layout.PutBits(s.record, field.Offset, field.Bits, (above+uint64(least.Int64()))&mask)
			after := new(big.Int).Add(new(big.Int).SetUint64(above), big.NewInt(delta))
			if after.Sign() >= 0 && after.Cmp(span) <= 0 {
				s.want = slices.Clone(s.record)
				layout.PutBits(s.want, field.Offset, field.Bits, after.And(after.Add(after, least), span).Uint64())
			}
			all = append(all, s)
		}
	}
	return all
}

func expectSums(t *testing.T, client *wire.Client, all []sum) {
	t.Helper()
	var commands []*wire.Command
	var steps []Step
	all = slices.DeleteFunc(all, func(s sum) bool {
		step, err := New(s.field, s.delta)
		if err == nil {
			skipped := bytes.Repeat([]byte("k"), len(steps)%3)
			steps = append(steps, step)
			commands = append(commands, step.Args(addScript.On("unused"), len(skipped)).Add(append(skipped, s.record...)))
		} else if s.want != nil || !errors.Is(err, fault.ErrOutOfRange) {
			t.Fatalf("%+v refuses %d: %v", *s.field, s.delta, err)
		}
		return err != nil
	})
	if err := client.Do(t.Context(), commands...); err != nil {
		t.Fatal(err)
	}
	for i, s := range all {
		got, err := steps[i].Result(commands[i], recordSize)
		if !bytes.Equal(got, s.want) || errors.Is(err, fault.ErrOutOfRange) != (s.want == nil) {
			t.Fatalf("%+v of %x plus %d gave %x, %v, want %x", *s.field, s.record, s.delta, got, err, s.want)
		}
	}
}

func TestEveryWidthAndOffset(t *testing.T) {
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		client, err := wire.New(wire.Wrap(rdb))
		if err != nil {
			t.Fatal(err)
		}
		random := rand.New(rand.NewPCG(1, 1))
		for bits := 1; bits <= 64; bits++ {
			var all []sum
			for lead := range 8 {
				for _, typ := range []layout.Type{layout.Uint, layout.Int} {
					all = append(all, sums(random, &layout.Field{Type: typ, Bits: bits, Offset: lead + 8*random.IntN(3)})...)
				}
			}
			expectSums(t, client, all)
		}
	})
}

func TestOnlySingleIntegersCount(t *testing.T) {
	for _, field := range []*layout.Field{
		nil, {Type: layout.Float, Bits: 32}, {Type: layout.Uint, Bits: 8, Count: 2}, {Type: layout.Int, Bits: 8, Optional: true},
	} {
		if _, err := New(field, 1); !errors.Is(err, fault.ErrOutOfRange) {
			t.Errorf("%+v gave %v", field, err)
		}
	}
}
