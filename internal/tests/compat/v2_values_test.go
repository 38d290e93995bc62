package compat

import (
	"encoding/json"
	"math"
	"net/netip"
	"strings"

	"github.com/google/uuid"

	app2 "github.com/shardgen/shardgen/internal/tests/compat/testdata/v2/app"
	older2 "github.com/shardgen/shardgen/internal/tests/compat/testdata/v2/older"
	"github.com/shardgen/shardgen/runtime/shard"
)

// These are the values in testdata/v2/store.txt. Whatever expires there does so in 2125 or later.

const v2Store = "testdata/v2/store.txt"

// These namespaces add to those of version 1.
const (
	toBuckets = "to buckets" // Notes is moving there from hashes
	toHashes  = "to hashes"  // Counts is moving there from buckets
	onHashes  = "on hashes"  // Counts has finished that move
)

var (
	documents = map[string]app2.Package{
		"": {},
		"jq": {
			Summary: "lightweight and flexible command-line JSON processor", Homepage: shard.Some("https://www.example.net/jq.html"),
			Owner: 1 << 63, Size: app2.Size{Download: 63984, InstalledKib: shard.Some[uint64](0)}, Corner: shard.Some(app2.Point{X: -16, Y: 15}),
			Change: -300, Md5: "b9aca00e056b5365d65597df4b338cee", Mirror: netip.MustParseAddr("192.0.2.7"),
			Depends: []app2.Dependency{{Name: "libc6", Op: app2.OperatorAtLeast}, {Name: "fonts-client-core"}},
			Tags:    []string{"role::program", ""}, Votes: []uint8{7, 0, 5},
			Operators: []app2.Operator{app2.OperatorBefore, app2.OperatorAtLeast}, Offsets: []int32{math.MinInt32, -1, 0, 300},
			Extra: json.RawMessage(`{"stars":[1,null]}`),
		},
		longKey: {
			Summary: strings.Repeat("Ø", 150), Homepage: shard.Some(""), Size: app2.Size{Download: math.MaxUint64},
			Change: math.MinInt64, Mirror: netip.MustParseAddr("2001:db8::1"),
		},
	}

	// Package older wrote the first profile, and package app the second.
	olderProfiles = map[uint32]older2.Profile{1: {Age: 36, Name: "Ada"}, 2: {Age: 85, Name: "Grace Brewster Hopper"}}
	profiles      = map[uint32]app2.Profile{
		1: {Age: 36, Name: "Ada"},
		2: {Age: 85, Name: "Grace Brewster Hopper", Visits: 300, Verified: true},
	}

	notes = map[uint32]string{
		1: "", 2: "mail client for the science app", 3: strings.Repeat("Ж", 50), 4: "four", 5: "five", 6: "six",
	}
	counts = map[int64]uint16{math.MinInt64: 1, -7: 2, 0: 0, 1: 65535, 2: 5, 3: 6, 4: 7, 1 << 40: 8}

	capA = app2.Cap{User: 7, Campaign: 12}
	capB = app2.Cap{User: math.MaxUint64, Campaign: -70000}
	caps = map[app2.Cap]uint8{capA: 3, capB: 255}

	viewed  = map[uuid.UUID][]uint32{idA: {1<<20 - 1, 0, 5}, idB: {9}}
	friends = map[app2.UserID][]app2.UserID{1: {2, 3, 1000, math.MaxUint64}, 2: {1}}
	lines   = map[uint32]app2.Line{0: {Ends: [2]app2.Point{{X: -1, Y: 2}, {X: 3, Y: -4}}}, 15: {Ends: [2]app2.Point{{}, {Y: 1}}}}

	pathA = app2.Path{Site: "a,\"b\"\x00\x01", Device: idA, Page: "/home\x00"}
	paths = []app2.Path{pathA, {}}

	capScores = map[app2.Cap]int64{capA: 10, capB: -3, {}: 10}
	size      = app2.Size{Download: 300, InstalledKib: shard.Some[uint64](0)}
)

// Each version of Pages has cached one page.
const (
	olderPage = "a page of version 1"
	page      = "a page for the mail client"
)
