package hll

import (
	"fmt"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

func TestMain(m *testing.M) { redistest.Main(m) }

const (
	denseHeader  = "HYLL\x00-----------"
	sparseHeader = "HYLL\x01-----------"
	allZeros     = "\x7f\xff" // one sparse run of every register
)

// fill makes a counter of n elements, some of which the other counters have too.
func fill(t *testing.T, rdb redis.UniversalClient, n int) (key, stored string) {
	t.Helper()
	key = fmt.Sprint("{one slot}", n)
	elements := make([]any, n)
	for i := range elements {
		elements[i] = n/2 + i
	}
	if err := rdb.Do(t.Context(), append([]any{"PFADD", key}, elements...)...).Err(); err != nil {
		t.Fatal(err)
	}
	return key, rdb.Get(t.Context(), key).Val()
}

func TestEstimateEqualsPFCOUNT(t *testing.T) {
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		stored, encodings := map[string]string{}, map[byte]bool{}
		var keys []string
		for _, n := range []int{0, 1, 2, 100, 1000, 1500, 3000, 16_000, 45_000, 300_000} {
			key, value := fill(t, rdb, n)
			keys, stored[key], encodings[value[4]] = append(keys, key), value, true
		}
		if len(encodings) != 2 {
			t.Fatalf("the counters have the encodings %v, want sparse and dense", encodings)
		}
		check := func(keys ...string) {
			union := new(registers)
			for _, key := range keys {
				if !union.merge(stored[key]) {
					t.Fatalf("%s was refused", key)
				}
			}
			if want, err := rdb.PFCount(t.Context(), keys...).Result(); err != nil || union.estimate() != want {
				t.Errorf("%v: estimate = %d, PFCOUNT = %d, %v", keys, union.estimate(), want, err)
			}
		}
		for i, key := range keys {
			check(keys[:i+1]...)
			check(key)
			for _, earlier := range keys[:i] {
				check(key, earlier)
			}
		}
	})
}

var malformed = map[string]string{
	"empty":              "",
	"short header":       sparseHeader[:headerBytes-1],
	"other magic":        "HULL" + sparseHeader[4:] + allZeros,
	"other encoding":     "HYLL\x02-----------" + allZeros,
	"no register":        sparseHeader,
	"one too few":        sparseHeader + "\x7f\xfe",
	"one too many":       sparseHeader + allZeros + "\x00",
	"half a run":         sparseHeader + "\x7f",
	"value past the end": sparseHeader + "\x7f\xfe\x81",
	"dense and short":    denseHeader + strings.Repeat("\x00", size/4*3-1),
	"dense and long":     denseHeader + strings.Repeat("\x00", size/4*3+1),
	"impossible rank":    denseHeader + "\x34" + strings.Repeat("\x00", size/4*3-1),
}

func TestMalformedCountersAreRefused(t *testing.T) {
	for name, stored := range malformed {
		if new(registers).merge(stored) {
			t.Errorf("%s: accepted", name)
		}
	}
}

func FuzzMerge(f *testing.F) {
	for _, stored := range malformed {
		f.Add(stored)
	}
	f.Add(sparseHeader + allZeros)
	f.Add(sparseHeader + "\x7f\xfe\x80")
	f.Add(denseHeader + strings.Repeat("\x41\x10\x04", size/4))
	f.Add(denseHeader + strings.Repeat("\xf3\x3c\xcf", size/4)) // every register at its limit
	f.Fuzz(func(t *testing.T, stored string) {
		r := new(registers)
		if !r.merge(stored) {
			return
		}
		once := *r
		if !r.merge(stored) || *r != once {
			t.Error("merging a counter with itself changed it")
		}
		if n := r.estimate(); n < 0 || (n == 0) != (once == registers{}) {
			t.Errorf("estimate = %d", n)
		}
	})
}
