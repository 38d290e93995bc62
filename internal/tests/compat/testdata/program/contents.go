package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"example.com/app/app"
	"github.com/shardgen/shardgen/runtime/shard"
)

// contents says what a collection holds after a turn. Each id stands for a key, and its seed for a
// value. Every turn adds entries, overwrites one, and deletes one that the previous turn added.
func contents(turn int) map[int]int {
	seeds := map[int]int{}
	if turn == 0 {
		return seeds
	}
	seeds[0] = 100 + turn
	seeds[turn] = turn
	for id := firstLastingID; id < firstLastingID+idsPerTurn*turn; id++ {
		seeds[id] = id
	}
	return seeds
}

const (
	firstLastingID = 5 // The ids from 1 last for one turn, so there can be four turns.
	idsPerTurn     = 10
	idLimit        = 50 // No turn writes this id or a greater one.
)

func ids(turn int) []int { return slices.Sorted(maps.Keys(contents(turn))) }

// changes returns the ids to write and to delete, to get from one turn's contents to another's.
func changes(from, to int) (written, deleted []int) {
	before := contents(from)
	after := contents(to)
	for id := range idLimit {
		switch {
		case after[id] == before[id]:
		case after[id] == 0:
			deleted = append(deleted, id)
		default:
			written = append(written, id)
		}
	}
	return written, deleted
}

func each[T any](ids []int, convert func(int) T) []T {
	var converted []T
	for _, id := range ids {
		converted = append(converted, convert(id))
	}
	return converted
}

func number[N uint16 | uint32 | uint64](n int) N { return N(n) }

// signed is negative for small numbers.
func signed[N int32 | int64](n int) N { return N(n-9) * 1_000_003 }

// text is short for some numbers, and for others too long for a field of a compact HASH.
func text(n int) string { return fmt.Sprint(n, strings.Repeat(" blåbær, in pieces", n%3*4)) }

func identifier(n int) uuid.UUID { return uuid.NewSHA1(uuid.Nil, []byte{byte(n)}) }

// file takes from one to three chunks.
func file(n int) []byte { return []byte(strings.Repeat(fmt.Sprintf("%9d\n", n), 1+n%3*110)) }

func day(n int) time.Time { return time.Date(2025, time.March, n, 0, 0, 0, 0, time.UTC) }

func month(n int) time.Time { return time.Date(2025, time.Month(n), 1, 0, 0, 0, 0, time.UTC) }

func thing(n int) app.Thing {
	return app.Thing{
		Flag:    n%2 == 0,
		Count:   uint32(n) * 100_003,
		Delta:   int8(n - 64),
		Ratio:   float32(n) / 4,
		Mass:    float64(n) * -1.5e300,
		Lat:     -33.86785,
		Price:   float64(n) + 0.25,
		Seen:    day(n),
		ID:      identifier(n),
		Country: app.CountryUS,
		State:   app.StateUSNY,
		Code:    fmt.Sprint(n),
		Hash:    [2]byte{0xbe, byte(n)},
		Marks:   [3]uint8{7, 0, uint8(n % 8)},
		Rating:  shard.Some(int8(n%16 - 8)),
		Data:    []byte{0, 0xff, byte(n)},
		Name:    text(n),
	}
}

func account(n int) app.Account {
	return app.Account{Stars: uint8(n % 8), Sessions: uint16(n * 600), Country: app.CountryMyanmar}
}

func place(n int) app.Place {
	return app.Place{Visits: uint8(n), Country: app.CountryNO, State: app.StateNOOslo}
}

func user(n int) app.User {
	return app.User{Age: uint8(n), Country: app.CountryCA, Bio: text(n)}
}
