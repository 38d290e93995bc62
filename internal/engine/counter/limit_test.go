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

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

const stepLua = `
local _, reply = require('apply_step')(unpack(ARGV))
return reply`

var stepScript = wire.Library{fstest.MapFS{"lua/step.lua": {Data: []byte(stepLua)}}, Lua}.Script("step")

// A limitedSum is an increment with a limit, and the record and the error that it should give.
type limitedSum struct {
	field        *layout.Field
	delta, limit int64
	record, want []byte
	wantErr      error
}

// withValue returns a copy of a record whose field has a value.
func withValue(record []byte, field *layout.Field, value *big.Int) []byte {
	record = slices.Clone(record)
	mask := new(big.Int).SetUint64(math.MaxUint64 >> (64 - field.Bits))
	layout.PutBits(record, field.Offset, field.Bits, mask.And(mask, value).Uint64())
	return record
}

// int64sAround returns the least and the greatest int64, and those within 1 of some numbers.
func int64sAround(numbers ...*big.Int) []int64 {
	all := []int64{math.MinInt64, math.MaxInt64}
	for _, n := range numbers {
		for _, offset := range []int64{-1, 0, 1} {
			if near := new(big.Int).Add(n, big.NewInt(offset)); near.IsInt64() {
				all = append(all, near.Int64())
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// limitedSums takes a field from each extreme to each other and just past it, with limits on either side of the sum.
func limitedSums(random *rand.Rand, field *layout.Field) (all []limitedSum) {
	least := new(big.Int)
	if field.Type == layout.Int {
		least.Lsh(big.NewInt(-1), uint(field.Bits-1))
	}
	greatest := new(big.Int).Add(least, new(big.Int).SetUint64(math.MaxUint64>>(64-field.Bits)))
	between := new(big.Int).Add(least, new(big.Int).SetUint64(random.Uint64()>>(64-field.Bits)))
	neighbours := make([]byte, recordSize)
	for i := range neighbours {
		neighbours[i] = byte(random.Uint32())
	}
	for _, value := range []*big.Int{least, between, greatest} {
		record := withValue(neighbours, field, value)
		for _, delta := range int64sAround(new(big.Int), new(big.Int).Sub(least, value), new(big.Int).Sub(greatest, value)) {
			sum := new(big.Int).Add(value, big.NewInt(delta))
			for _, limit := range int64sAround(sum) {
				s := limitedSum{field: field, delta: delta, limit: limit, record: record, want: record}
				switch {
				case sum.Cmp(big.NewInt(limit)) > 0:
					s.wantErr = ErrAtLimit
				case sum.Cmp(least) < 0 || sum.Cmp(greatest) > 0:
					s.wantErr = fault.ErrOutOfRange
				default:
					s.want = withValue(record, field, sum)
				}
				all = append(all, s)
			}
		}
	}
	return all
}

func (s limitedSum) expect(t *testing.T, where string, got []byte, err error) {
	t.Helper()
	if !errors.Is(err, s.wantErr) || !bytes.Equal(got, s.want) && !errors.Is(err, fault.ErrOutOfRange) {
		t.Fatalf("%s: %s%d at bit %d of %x plus %d up to %d gave %x, %v, want %x, %v",
			where, s.field.Type, s.field.Bits, s.field.Offset, s.record, s.delta, s.limit, got, err, s.want, s.wantErr)
	}
}

func expectLimitedSums(t *testing.T, client *wire.Client, all []limitedSum) {
	t.Helper()
	var commands []*wire.Command
	var checks []func()
	for _, s := range all {
		step, err := UpTo(s.field, s.delta, s.limit)
		if err != nil { // This is right only for a delta that can be added to no value.
			fits := big.NewInt(s.delta).BitLen() <= s.field.Bits
			if fits || !errors.Is(err, fault.ErrOutOfRange) {
				t.Fatalf("%+v refuses %d up to %d: %v", *s.field, s.delta, s.limit, err)
			}
			continue
		}
		applied := slices.Clone(s.record)
		s.expect(t, "the client", applied, step.Apply(applied))

		command := step.Args(stepScript.On("unused", append([]byte("key"), s.record...)), len("key"))
		commands = append(commands, command)
		checks = append(checks, func() {
			got, err := step.Result(command, recordSize)
			s.expect(t, "the server", got, err)
		})
	}
	if err := client.Do(t.Context(), commands...); err != nil {
		t.Fatal(err)
	}
	for _, check := range checks {
		check()
	}
}

func TestLimitsAtTheExtremesOfEveryWidth(t *testing.T) {
	t.Parallel()
	client, err := wire.New(wire.Wrap(redistest.Start(t).Client()))
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(2, 2))
	for bits := 1; bits <= 64; bits++ {
		for _, typ := range []layout.Type{layout.Uint, layout.Int} {
			expectLimitedSums(t, client, limitedSums(random, &layout.Field{Type: typ, Bits: bits, Offset: random.IntN(24)}))
		}
	}
}
