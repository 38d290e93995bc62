package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/google/uuid"

	"github.com/shardgen/shardgen/bench/data"
	"github.com/shardgen/shardgen/bench/sizes"
)

// A subject is one sort of entry, with each way to store it.
type subject[V comparable] struct {
	name     string
	capacity int // as in the schema
	dataset  func(size int) dataset[V]

	keyEach opener[V]
	buckets generated[V]
	hashes  generated[V] // nil if the values are too long for them
	tenfold generated[V] // buckets with ten times the capacity; nil unless it has a memory target
}

// measurable is a subject with any type of value.
type measurable interface {
	String() string
	weigh(ctx context.Context, c config) (weights, error)
	ladder(c config) [2]rung
}

func (s subject[V]) String() string { return s.name }

var denseIDs = subject[uint32]{
	name: "dense ids, uint24", capacity: 1_000_000, dataset: counts,
	keyEach: aKeyEach(threeBytes, func(id uint32) string { return "count:" + decimal(id) }),
	buckets: mapOf(sizes.OpenCounts, sizes.CountsV1, sameID),
	hashes:  mapOf(sizes.OpenHashCounts, sizes.HashCountsV1, sameID),
	tenfold: mapOf(sizes.OpenTenfoldCounts, sizes.TenfoldCountsV1, sameID),
}

var randomIDs = subject[string]{
	name: "random 64-bit ids, 8 bytes", capacity: 250_000, dataset: texts(8),
	keyEach: aKeyEach(asIs, func(id uint32) string { return "token:" + strconv.FormatUint(randomID(id), 10) }),
	buckets: mapOf(sizes.OpenTokens, sizes.TokensV1, randomID),
	hashes:  mapOf(sizes.OpenHashTokens, sizes.HashTokensV1, randomID),
	tenfold: mapOf(sizes.OpenTenfoldTokens, sizes.TenfoldTokensV1, randomID),
}

var places = subject[data.City]{
	name: "cities", capacity: 135_000, dataset: cities,
	keyEach: aKeyEach(cityBinary, cityKey),
	buckets: mapOf(data.OpenPlaces, data.PlacesV1, sameID),
	hashes:  mapOf(data.OpenHashPlaces, data.HashPlacesV1, sameID),
	tenfold: mapOf(data.OpenTenfoldPlaces, data.TenfoldPlacesV1, sameID),
}

var visitors = subject[bool]{
	name: "a set of UUIDs", capacity: 250_000, dataset: firstIDs,
	keyEach: aKeyEach(presence, uuidKey),
	buckets: setOf(sizes.OpenVisitors, sizes.VisitorsV1),
	hashes:  setOf(sizes.OpenHashVisitors, sizes.HashVisitorsV1),
	tenfold: setOf(sizes.OpenTenfoldVisitors, sizes.TenfoldVisitorsV1),
}

// textSubjects are the maps from UUIDs to text, by the mean length of a value.
var textSubjects = map[int]subject[string]{
	3:  text(3, 100_000, byUUID(sizes.OpenText3, sizes.Text3V1), byUUID(sizes.OpenHashText3, sizes.HashText3V1), nil),
	8:  text(8, 100_000, byUUID(sizes.OpenText8, sizes.Text8V1), byUUID(sizes.OpenHashText8, sizes.HashText8V1), nil),
	20: text(20, 100_000, byUUID(sizes.OpenText20, sizes.Text20V1), byUUID(sizes.OpenHashText20, sizes.HashText20V1), nil),
	50: text(50, 100_000, byUUID(sizes.OpenText50, sizes.Text50V1), byUUID(sizes.OpenHashText50, sizes.HashText50V1), nil),
	100: text(100, 100_000, byUUID(sizes.OpenText100, sizes.Text100V1), byUUID(sizes.OpenHashText100, sizes.HashText100V1),
		byUUID(sizes.OpenTenfoldText100, sizes.TenfoldText100V1)),
	300: text(300, 100_000, byUUID(sizes.OpenText300, sizes.Text300V1), byUUID(sizes.OpenHashText300, sizes.HashText300V1),
		byUUID(sizes.OpenTenfoldText300, sizes.TenfoldText300V1)),
	1000: text(1000, 100_000, byUUID(sizes.OpenText1000, sizes.Text1000V1), byUUID(sizes.OpenHashText1000, sizes.HashText1000V1),
		byUUID(sizes.OpenTenfoldText1000, sizes.TenfoldText1000V1)),
	2 << 10:  text(2<<10, 50_000, byUUID(sizes.OpenText2K, sizes.Text2KV1), byUUID(sizes.OpenHashText2K, sizes.HashText2KV1), nil),
	4 << 10:  text(4<<10, 20_000, byUUID(sizes.OpenText4K, sizes.Text4KV1), byUUID(sizes.OpenHashText4K, sizes.HashText4KV1), nil),
	8 << 10:  text(8<<10, 20_000, byUUID(sizes.OpenText8K, sizes.Text8KV1), byUUID(sizes.OpenHashText8K, sizes.HashText8KV1), nil),
	16 << 10: text(16<<10, 40_000, byUUID(sizes.OpenText16K, sizes.Text16KV1), nil, nil),
}

func text(length, capacity int, buckets, hashes, tenfold generated[string]) subject[string] {
	return subject[string]{
		name: "UUID, " + byteCount(length), capacity: capacity, dataset: texts(length),
		keyEach: aKeyEach(asIs, uuidKey), buckets: buckets, hashes: hashes, tenfold: tenfold,
	}
}

func byUUID[P any, R mapRepository[uuid.UUID, string]](open openFunc[P, R], pin P) generated[string] {
	return mapOf(open, pin, randomUUID)
}

func byteCount(n int) string {
	if n%1024 == 0 {
		return fmt.Sprint(n/1024, " KiB")
	}
	return english.Sprintf("%d bytes", n)
}

// textSuite times a map from UUIDs to text of that length.
func textSuite(c config, length int) *suite {
	s := textSubjects[length]
	f := &field[string]{config: c, dataset: s.dataset(c.scaled(s.capacity)), entrants: []*entrant[string]{
		{name: plainKeys, open: s.keyEach},
		{name: onHashes, open: s.hashes()},
		{name: onBuckets, open: s.buckets()},
	}}
	name := fmt.Sprint(length, "-byte values")
	timed := f.suite(name, "%d UUIDs with "+name, f.setMany("Load", f.size), f.getMany("GetMany"), f.overwrite(), f.get(), f.set())
	timed.charted = false // the curve shows these
	return timed
}
