package records_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

func TestMain(m *testing.M) { redistest.MainParallel(m) }

// person has the fields of every version, each with its position here as its ID.
type person struct {
	Logins, Legacy, Score, Team uint64
	Name                        string
}

const (
	loginsID, scoreID, teamID = 1, 3, 4
	population                = 600 // people stored at the start, under the keys from 0
	capacity                  = 1000
)

// version returns a collection with the given bits for each of person's numbers, 0 for one that it
// lacks. A map has the name too.
func version(kind layout.Kind, n int, bits ...int) *layout.Collection {
	record, offset := layout.Record{Name: "Person"}, 0
	for i, name := range []string{"logins", "legacy", "score", "team"} {
		if bits[i] > 0 {
			record.Fields = append(record.Fields, layout.Field{ID: i + 1, Name: name, Type: layout.Uint, Offset: offset, Bits: bits[i]})
			offset += bits[i]
		}
	}
	if kind == layout.Map {
		record.Fields = append(record.Fields, layout.Field{ID: 5, Name: "name", Type: layout.String, Max: 300})
	}
	return &layout.Collection{
		Name: "People", Prefix: "people", Capacity: capacity, ShardSize: 32,
		Layout: &layout.Layout{Kind: kind, Version: n, Key: "uint32", Value: record},
	}
}

// versions returns two versions, of which the second widens logins, drops legacy and adds score.
func versions(kind layout.Kind) (v1, v2 *layout.Collection) {
	v1, v2 = version(kind, 1, 10, 3, 0, 2), version(kind, 2, 16, 0, 7, 2)
	v2.Earlier = []layout.Earlier{{Layout: v1.Layout}}
	return v1, v2
}

func codecOf(t *testing.T, spec *layout.Collection) shard.Codec[person] {
	t.Helper()
	codec, err := layout.NewCodec(&spec.Layout.Value)
	must(t, err)
	fields := spec.Layout.Value.Fields
	return shard.Codec[person]{
		Append: func(p person, dst []byte) ([]byte, error) {
			all := []layout.Value{1: {Uint: p.Logins}, {Uint: p.Legacy}, {Uint: p.Score}, {Uint: p.Team}, {Bytes: p.Name}}
			values := make([]layout.Value, len(fields))
			for i, f := range fields {
				values[i] = all[f.ID]
			}
			return codec.Append(dst, values)
		},
		Decode: func(src []byte) (person, error) {
			values, err := codec.Decode(src)
			var all [6]layout.Value
			for i, v := range values {
				all[fields[i].ID] = v
			}
			return person{all[1].Uint, all[2].Uint, all[3].Uint, all[4].Uint, all[5].Bytes}, err
		},
	}
}

// table is what maps and arrays share.
type table interface {
	Get(context.Context, uint32) (person, error)
	Set(context.Context, uint32, person) error
	SetMany(context.Context, iter.Seq2[uint32, person]) error
	Update(context.Context, uint32, func(*person) error) (person, error)
	Delete(context.Context, uint32) (bool, error)
	All(context.Context) iter.Seq2[shard.Entry[uint32, person], error]
	Stats(context.Context) (shard.Stats, error)
	Clear(context.Context) error
	Reshard(context.Context, ...shard.MoveOption) error
	Migrate(context.Context, ...shard.MoveOption) error
	Maintain(context.Context, ...shard.MoveOption) error
}

type (
	peopleMap   = *shard.Map[uint32, person]
	peopleArray = *shard.Array[uint32, person]
)

// site is one test's store, and the two versions of its collection, which the test may still change.
type site struct {
	t      *testing.T
	rdb    redis.UniversalClient
	v1, v2 *layout.Collection
}

// eachKind runs a test for each kind and storage on every real server.
func eachKind(t *testing.T, test func(*testing.T, site), kinds ...layout.Kind) {
	t.Helper()
	for _, kind := range kinds {
		storages := []layout.Storage{""}
		if kind == layout.Map {
			storages = []layout.Storage{layout.Hashes, layout.Buckets}
		}
		for _, storage := range storages {
			t.Run(strings.TrimSpace(fmt.Sprint(kind, " ", storage)), func(t *testing.T) {
				redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
					v1, v2 := versions(kind)
					v1.Storage, v2.Storage = storage, storage
					test(t, site{t, rdb, v1, v2})
				})
			})
		}
	}
}

func (s site) open(spec *layout.Collection, options ...shard.Option) table {
	s.t.Helper()
	options = append(options, shard.WithGracePeriod(800*time.Millisecond))
	if spec.Layout.Kind == layout.Map {
		m, err := shard.OpenMap(s.t.Context(), s.rdb, spec, shard.IntKeys[uint32](), codecOf(s.t, spec), options...)
		must(s.t, err)
		return m
	}
	a, err := shard.OpenArray(s.t.Context(), s.rdb, spec, shard.IntKeys[uint32](), codecOf(s.t, spec), options...)
	must(s.t, err)
	return a
}

// name has a length on either side of each boundary between a long value's fields, and is empty in an array.
func (s site) name(n int) string {
	if s.v1.Layout.Kind == layout.Array {
		return ""
	}
	return strings.Repeat(fmt.Sprint(n%10), n%200)
}

// fill stores the population through a v1 program, and returns it as v2 reads it.
func (s site) fill(older table) map[uint32]person {
	s.t.Helper()
	people := map[uint32]person{}
	must(s.t, older.SetMany(s.t.Context(), func(yield func(uint32, person) bool) {
		for key := range uint32(population) {
			p := person{Logins: uint64(key) + 1, Team: uint64(key % 4), Name: s.name(int(key))}
			people[key], p.Legacy = p, 5
			if !yield(key, p) {
				return
			}
		}
	}))
	return people
}

// stopHalfWay runs a migration until half of a store's, or of its first partition's, shards are moved.
func stopHalfWay(t *testing.T, newer table) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	wantError(t, newer.Migrate(ctx, shard.RateLimit(30_000), shard.OnProgress(func(p shard.Progress) {
		if !p.Trial && p.Entries >= population/2 {
			stop()
		}
	})), context.Canceled)
	want(t, "Moving", stats(t, newer).Moving, true)
}

func stats(t *testing.T, c table) shard.Stats {
	t.Helper()
	s, err := c.Stats(t.Context())
	must(t, err)
	return s
}

func wantAll(t *testing.T, c table, people map[uint32]person) {
	t.Helper()
	got := map[uint32]person{}
	for entry, err := range c.All(t.Context()) {
		must(t, err)
		if _, twice := got[entry.Key]; twice {
			t.Fatalf("All yields %d twice", entry.Key)
		}
		got[entry.Key] = entry.Value
	}
	want(t, "All", got, people)
	want(t, "Entries", stats(t, c).Entries, int64(len(people)))
}

func want[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func wantError(t *testing.T, err, target error, parts ...string) {
	t.Helper()
	if !errors.Is(err, target) {
		t.Fatalf("got %v, want %v", err, target)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("want %q in: %v", part, err)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
