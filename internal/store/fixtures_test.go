package store_test

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/hashes"
	"github.com/shardgen/shardgen/internal/engine/keyed"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

func TestMain(m *testing.M) { redistest.MainParallel(m) }

const (
	population = 600

	// grace is short, since a move waits for a part of it.
	grace = 2 * time.Second
)

// twoForms is the engine of a map whose shards are hashes or lists.
type twoForms struct{ store *store.Store }

func (e twoForms) Capabilities() store.Capabilities {
	return store.Capabilities{Forms: []store.Form{hashes.New(e.store, 0).Form(), listsForm}}
}

// listsForm keeps a marker and then each key and its record in a LIST, so it freezes into a HASH.
var listsForm = store.Form{
	Name: store.ListsFeature, Live: store.RedisList, Frozen: store.RedisHash, Buried: store.RedisString,
	Fetch:  func(key string) *wire.Command { return wire.Plain("lrange", key, 0, -1) },
	Empty:  func(*store.Generation, uint64) []string { return []string{"RPUSH", "marker"} },
	Decode: decodeList,
	CountInClient: func(section *store.Section) (n int64, err error) {
		err = decodeList(section, func(store.Entry) bool {
			n++
			return true
		})
		return n, err
	},
	NewBuilder: func(*store.Generation, uint64) store.Builder { return &listBuilder{"RPUSH", "marker"} },
}

func decodeList(section *store.Section, yield func(store.Entry) bool) error {
	if section.Content[0] != "marker" {
		return store.Damaged(section.Key, "has no marker")
	}
	for i := 1; i < len(section.Content); i += 2 {
		key, err := keytype.Uint(32).Parse(section.Content[i])
		if err != nil {
			return err
		}
		if section.Contains(keytype.Uint(32), key) && !yield(store.Entry{Key: key, Value: []byte(section.Content[i+1])}) {
			break
		}
	}
	return nil
}

type listBuilder []string

func (b *listBuilder) Add(e store.Entry) {
	*b = append(*b, strconv.FormatUint(e.Key.Int, 10), string(e.Value))
}

func (b *listBuilder) Command() []string { return *b }

// scores declares a map from uint32 to uint16, with any parts for its partitions.
func scores(parts ...layout.Part) *layout.Collection {
	value := layout.Record{Fields: []layout.Field{{ID: 1, Name: "value", Type: layout.Uint, Bits: 16}}}
	return &layout.Collection{
		Name: "Scores", Prefix: "scores", Capacity: population, ShardSize: 40,
		Layout: &layout.Layout{Kind: layout.Map, Version: 1, Key: "uint32", Value: value, Partition: parts},
	}
}

var byTenant = layout.Part{Name: "tenant", Type: "string"}

func tenant(s *store.Store, name string) *store.Store { return s.In([]store.Part{{Text: name}}) }

func tryOpen(t *testing.T, rdb redis.UniversalClient, spec *layout.Collection) (*store.Store, error) {
	options := store.Options{Grace: grace}
	return store.Open(t.Context(), wire.Wrap(rdb), spec, func(s *store.Store) twoForms { return twoForms{s} }, options)
}

func open(t *testing.T, rdb redis.UniversalClient, spec *layout.Collection) *store.Store {
	t.Helper()
	s, err := tryOpen(t, rdb, spec)
	must(t, err)
	return s
}

// everyEntry maps each key below the population to its record, which is the key.
func everyEntry() (keys []keytype.Key, records [][]byte) {
	for id := range uint16(population) {
		keys = append(keys, keytype.Key{Int: uint64(id)})
		records = append(records, binary.BigEndian.AppendUint16(nil, id))
	}
	return keys, records
}

// fill writes every entry to a store of hashes.
func fill(t *testing.T, s *store.Store) {
	t.Helper()
	keys, records := everyEntry()
	for _, err := range keyed.NewTable(s).Put(t.Context(), keys, records) {
		t.Fatal(err)
	}
}

// wantEveryEntry reads a store of any form by its keys, by a walk and by counting.
func wantEveryEntry(t *testing.T, s *store.Store) {
	t.Helper()
	keys, want := everyEntry()
	if diff := cmp.Diff(want, readByKey(t, s, keys)); diff != "" {
		t.Errorf("by key (-want +got):\n%s", diff)
	}
	walked := make([][]byte, population)
	decode := func(section *store.Section, yield func(store.Entry) bool) error {
		return s.FormOf(section.Gen).Decode(section, yield)
	}
	for e, err := range store.Decoded(t.Context(), s, decode) {
		must(t, err)
		walked[e.Key.Int] = append(walked[e.Key.Int], e.Value...)
	}
	if diff := cmp.Diff(want, walked); diff != "" {
		t.Errorf("by a walk (-want +got):\n%s", diff)
	}
	if n, err := s.Len(t.Context()); n != population || err != nil {
		t.Errorf("Len is %d, %v", n, err)
	}
}

func readByKey(t *testing.T, s *store.Store, keys []keytype.Key) [][]byte {
	t.Helper()
	var mu sync.Mutex
	records := make([][]byte, len(keys))
	op := &store.Op{Keys: keys, Limit: len(keys)}
	op.Command = func(b store.Batch) *wire.Command { return s.FormOf(b.Gen).Fetch(b.Key) }
	op.Content = func(b store.Batch, section *store.Section) error {
		mu.Lock()
		defer mu.Unlock()
		return s.FormOf(b.Gen).Decode(section, func(e store.Entry) bool {
			if slices.Contains(b.Items, int(e.Key.Int)) {
				records[e.Key.Int] = e.Value
			}
			return true
		})
	}
	op.Reply = func(b store.Batch, reply *wire.Command) error {
		content := reply.Texts()
		if len(content) == 0 {
			return store.ErrAbsent
		}
		return op.Content(b, &store.Section{Gen: b.Gen, Shard: b.Shard, Content: content, Range: b.Gen.Range(b.Shard)})
	}
	for _, err := range s.Read(t.Context(), op) {
		t.Fatal(err)
	}
	return records
}

// startMove announces a move, and stops it after its first step.
func startMove(t *testing.T, s *store.Store, m store.Move) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m.Rate = 1000
	m.Progress = func(p store.Progress) {
		if !p.Trial {
			cancel()
		}
	}
	if err := s.Reshard(ctx, m); !errors.Is(err, context.Canceled) {
		t.Fatalf("the move was not stopped: %v", err)
	}
}

// header is the members of a manifest that say who can read it.
type header struct {
	Format   int      `json:"format"`
	Features []string `json:"features"`
}

func wantHeader(t *testing.T, rdb redis.UniversalClient, s *store.Store, want header) {
	t.Helper()
	var got header
	must(t, json.Unmarshal([]byte(manifestText(t, rdb, s)), &got))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", s.Name, diff)
	}
}

func manifestText(t *testing.T, rdb redis.UniversalClient, s *store.Store) string {
	t.Helper()
	text, err := rdb.Get(t.Context(), s.Name.Manifest()).Result()
	must(t, err)
	return text
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
