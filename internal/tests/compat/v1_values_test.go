package compat

import (
	"math"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/shardgen/shardgen/internal/tests/compat/testdata/v1/app"
	"github.com/shardgen/shardgen/internal/tests/compat/testdata/v1/older"
	"github.com/shardgen/shardgen/runtime/shard"
)

// These are the values in testdata/v1/store.txt. Whatever expires there does so in 2125 or later,
// but for the session of idGone, which expired as it was written.

const v1Store = "testdata/v1/store.txt"

// The namespaces, beside the empty one, are named for what has happened to their collections.
const (
	unmigrated = "old one" // Accounts and Places are still in layout 1
	migrated   = "migrated"
	setAside   = "aside"     // Places migrated, and left one entry behind
	resharded  = "resharded" // Accounts, Places and Numbers
	moving     = "moving"    // Accounts and Places are migrating, and Numbers is resharding
	cleared    = "cleared"   // Numbers was cleared, and filled again
)

var (
	idA    = uuid.MustParse("00112233-4455-6677-8899-aabbccddeeff")
	idB    = uuid.MustParse("2b3a0000-0000-4000-8000-00000000002b") // starts like the name of a piece
	idGone = uuid.MustParse("f81d4fae-7dec-11d0-a765-00a0c91e6bf6")

	march1  = time.Date(2025, 3, 1, 0, 0, 0, 0, time.UTC)
	april1  = time.Date(2025, 4, 1, 0, 0, 0, 0, time.UTC)
	morning = march1.Add(9 * time.Hour)

	longKey = strings.Repeat("a long key, ", 6)
	site    = "example.com/ø"

	things = map[int64]app.Thing{
		0: {},
		3143244: {
			Flag: true, Count: 1_082_575, Delta: -64, Ratio: 0.25, Mass: -1.5e300, Lat: -33.86785, Price: 19.99,
			Seen: morning, ID: idA, Country: app.CountryUS, State: app.StateUSNY, Code: "NY", Hash: [2]byte{0xbe, 0xef},
			Marks: [3]uint8{7, 0, 5}, Rating: shard.Some[int8](-8), Data: []byte{0, 0xff}, Name: "Tromsø",
		},
		-7:            {Name: strings.Repeat("in pieces ", 15)},
		math.MinInt64: {Name: strings.Repeat("x", 14), Rating: shard.Some[int8](0)}, // 64 bytes, so its last piece is empty
	}
	hits     = map[string]uint16{"": 1, "/home": 65535, longKey: 300}
	sessions = map[uuid.UUID]uint32{idA: 7, idB: 4_000_000_000}

	olderAccounts = map[uint32]older.Account{
		1: {Country: older.CountryUS, Logins: 4095, Trial: true},
		2: {Country: older.CountrySU, Logins: 2},
		3: {Country: older.CountryBurma, Logins: 3},
		4: {Country: older.CountryNO, Logins: 4},
		5: {Logins: 5},
		6: {Logins: 6},
	}
	accounts = map[uint32]app.Account{
		1: {Country: app.CountryUS, Sessions: 4095},
		2: {Country: 2, Sessions: 2}, // a retired label keeps its code
		3: {Country: app.CountryMyanmar, Sessions: 3},
		4: {Country: app.CountryNO, Sessions: 4},
		5: {Sessions: 5},
		6: {Sessions: 6},
	}
	olderPlaces = map[uint32]older.Place{
		0:  {Country: older.CountryUS, State: older.StateUSWA, Visits: 255},
		5:  {Country: older.CountryNO, State: older.StateNOOslo, Visits: 1},
		15: {Country: older.CountryUS, State: older.StateUSNY},
	}
	places = map[uint32]app.Place{
		0:  {Country: app.CountryUS, State: app.StateUSWA, Visits: 255},
		5:  {Country: app.CountryNO, State: app.StateNOOslo, Visits: 1},
		15: {Country: app.CountryUS, State: app.StateUSNY},
	}

	numbers  = []int64{math.MinInt64, -5, -1, 0, 1, 2, 70_000, math.MaxInt64}
	tags     = []string{"", longKey, "go", "blåbær"}
	devices  = []uuid.UUID{idA, idB}
	visitors = []string{"ada", "bo", longKey}
	active   = map[app.ActiveKey][]uint32{{Zone: -3, Hour: morning}: {0, 9, 199}, {Zone: 1, Hour: march1}: {9, 64}}
	seen     = []uint64{0, 42, math.MaxUint64}

	files  = map[string]string{"empty": "", "docs/read me.txt": strings.Repeat("two chunks ", 100)}
	draft  = "a draft"
	users  = map[uuid.UUID]app.User{idA: {Age: 36, Country: app.CountryCA, Bio: strings.Repeat("in pieces ", 8)}, idB: {}}
	scores = map[int32]int64{-2: 1 << 53, -1: 3_000_000_000, 1: 3_000_000_000, 2: 0, 3: -7, 4: -1 << 53}
	words  = map[string]int64{"the": 9, longKey: 1}
	jobs   = []string{"minus two", "minus one", "", "one", "two"}
)
