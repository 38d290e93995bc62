package main

import (
	"fmt"
	"io"
	"slices"
)

// The contenders.
const (
	shardgen      = "shardgen"
	onBuckets     = "shardgen, buckets"
	onHashes      = "shardgen, hashes"
	keyEach       = "a key each, JSON"
	plainKeys     = "a key each"
	oneHash       = "one HASH, JSON"
	oneSet        = "one SET"
	oneKey        = "one key, a GETBIT a bit"
	byHand        = "sharded by hand"
	raw           = "raw go-redis, same layout"
	bareGets      = "bare GETs"
	redisArray    = "Redis 8.8 array"
	stdJSON       = "encoding/json"
	protobuf      = "protobuf"
	msgp          = "msgp"
	zstdJSON      = "JSON, zstd"
	zstdProtobuf  = "protobuf, zstd"
	listEach      = "a LIST each"
	setEach       = "a SET each"
	trainCommand  = "train"
	importCommand = "import of the whole file"
	bareScript    = "a key each, read by a script"
	aTenth        = "a tenth of the schema"

	autoPipelined    = "shardgen with WithAutoPipeline"
	pipelinedHashes  = "shardgen, hashes, WithAutoPipeline"
	pipelinedBuckets = "shardgen, buckets, WithAutoPipeline"
)

// A target is a promise about two contenders in one work.
type target struct {
	name, suite, work string
	ours, baseline    string
	goal              goal
}

// A goal judges a target's timings.
type goal func(t timings, ours, baseline string) (ratio, want string, holds bool)

var targets = []target{
	{"Buckets Get, 20 bytes", "20-byte values", "Get", onBuckets, plainKeys, speed(0.85)},
	{"Buckets Get, 300 bytes", "300-byte values", "Get", onBuckets, plainKeys, speed(0.85)},
	{"Buckets Set, 20 bytes", "20-byte values", "Set", onBuckets, plainKeys, speed(0.65)},
	{"Buckets Set, 300 bytes", "300-byte values", "Set", onBuckets, plainKeys, speed(0.65)},
	{"Buckets SetMany, cities", "maps", "SetMany", onBuckets, byHand, speed(2.5)},
	{"Buckets GetMany, cities", "maps", "GetMany", onBuckets, byHand, speed(1.4)},
	{"Buckets GetMany, 300 bytes", "300-byte values", "GetMany", onBuckets, onHashes, speed(4)},
	{"Buckets SetMany, 300 bytes", "300-byte values", "SetMany", onBuckets, onHashes, speed(2)},
	{"Hashes Get", "maps", "Get", onHashes, raw, speed(0.9)},
	{"Array Get", "arrays", "Get", shardgen, raw, speed(0.9)},
	{"Hashes Set", "maps", "Set", onHashes, raw, speed(0.75)},
	{"Array Set", "arrays", "Set", shardgen, raw, speed(0.75)},
	{"Hashes SetMany", "maps", "SetMany", onHashes, byHand, speed(1.7)},
	{"Hashes GetMany", "maps", "GetMany", onHashes, byHand, speed(2)},
	{"Array GetMany", "arrays", "GetMany", shardgen, byHand, speed(2.2)},
	{"Array SetMany", "arrays", "SetMany", shardgen, byHand, speed(20)},
	{"Array SetMany", "arrays", "SetMany", shardgen, raw, speed(0.5)},
	{"Array CountBy", "arrays", "CountBy", shardgen, byHand, speed(15)},
	{"Array CountBy", "arrays", "CountBy", shardgen, bareGets, speed(0.6)},
	{"64 goroutines, hashes", "maps", "Concurrent Get", pipelinedHashes, raw, speedWithin(3, 12)},
	{"64 goroutines, buckets", "maps", "Concurrent Get", pipelinedBuckets, raw, speedWithin(3, 12)},
	{"Bloom AddMany", "Bloom filters", "AddMany", shardgen, oneKey, speed(0.8)},
	{"Bloom AddMany, 100 keys a call", "Bloom filters", "Short AddMany", shardgen, oneKey, speed(0.8)},
	{"Bloom HasMany", "Bloom filters", "HasMany", shardgen, oneKey, speed(3)},
	{"Codec encode", "codecs", "Encode", shardgen, stdJSON, speed(10)},
	{"Codec encode", "codecs", "Encode", shardgen, protobuf, aheadWithoutAllocating},
	{"Codec encode", "codecs", "Encode", shardgen, msgp, aheadWithoutAllocating},
	{"Codec decode", "codecs", "Decode", shardgen, stdJSON, speed(10)},
	{"Codec decode", "codecs", "Decode", shardgen, protobuf, aheadWithoutAllocating},
	{"Codec decode", "codecs", "Decode", shardgen, msgp, aheadWithoutAllocating},
	{"Generate", "the generator", "Generate", shardgen, aTenth, linearAndQuick},
	{"Packages decode", "package codecs", "Decode", shardgen, stdJSON, speed(3)},
	{"Packages encode", "package codecs", "Encode", shardgen, stdJSON, timeUnder(3)},
	{"Packages encode", "package codecs", "Encode", shardgen, zstdJSON, speed(1)},
	{"Packages GetMany", "packages", "GetMany", shardgen, stdJSON, speed(1.5)},
	{"Cache hit, max 150", "a cache of short values", "Get", shardgen, plainKeys, speed(0.7)},
	{"Cache hit, max 250KiB", "a cache of any values", "Get", shardgen, plainKeys, speed(0.7)},
	{"Packages train", "training", "Run", trainCommand, importCommand, timeUnder(10)},
}

func (t timings) speedup(ours, baseline string) float64 {
	return t.nanos(baseline).median() / t.nanos(ours).median()
}

func speed(atLeast float64) goal {
	return func(t timings, ours, baseline string) (string, string, bool) {
		ratio := t.speedup(ours, baseline)
		return fmt.Sprintf("%.2f", ratio), fmt.Sprint(atLeast), ratio >= atLeast
	}
}

// speedWithin also limits the allocations of each call.
func speedWithin(atLeast, allocations float64) goal {
	return func(t timings, ours, baseline string) (string, string, bool) {
		ratio, want, holds := speed(atLeast)(t, ours, baseline)
		allocs := t.allocs(ours).median()
		return fmt.Sprintf("%s, %.0f allocations", ratio, allocs), fmt.Sprintf("%s, at most %.0f", want, allocations), holds && allocs <= allocations
	}
}

func timeUnder(limit float64) goal {
	return func(t timings, ours, baseline string) (string, string, bool) {
		times := 1 / t.speedup(ours, baseline)
		return fmt.Sprintf("%.2f times the time", times), fmt.Sprint("under ", limit), times < limit
	}
}

func aheadWithoutAllocating(t timings, ours, baseline string) (string, string, bool) {
	ratio := t.speedup(ours, baseline)
	allocs := t.allocs(ours).median()
	return fmt.Sprintf("%.2f, %.0f allocations", ratio, allocs), "over 1, no allocation", ratio > 1 && allocs == 0
}

func linearAndQuick(t timings, ours, baseline string) (string, string, bool) {
	times := 1 / t.speedup(ours, baseline)
	return fmt.Sprintf("%.1f times the time", times), "at most 12, under 2 s", times <= 12 && t.nanos(ours).median() < 2e9
}

func printTargets(out io.Writer, picked []target, outcomes []outcome) {
	if len(picked) == 0 {
		return
	}
	fmt.Fprint(out, "\n### Speed targets\n\nThe ratio is shardgen's speed over the baseline's.\n\n")
	header(out, 2, "Work", "Baseline", "shardgen's time", "Baseline's time", "Ratio", "Target", "Holds")
	for _, t := range picked {
		times := outcomes[slices.IndexFunc(outcomes, func(o outcome) bool { return o.name == t.suite })].timings[t.work]
		ratio, want, holds := t.goal(times, t.ours, t.baseline)
		row(out, t.name, t.baseline, times.nanos(t.ours).duration(), times.nanos(t.baseline).duration(), ratio, want, verdict(holds))
	}
}
