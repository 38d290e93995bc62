package keyed

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

func TestMain(m *testing.M) { redistest.MainParallel(m) }

const population = 400

type engine struct{ *Table }

func (e engine) Capabilities() store.Capabilities { return store.Capabilities{Forms: e.Forms()} }

// model holds a table to a Go map.
type model struct {
	*testing.T
	table   *Table
	r       *rand.Rand
	keys    []keytype.Key
	records map[keytype.Key][]byte
}

var values = map[string]layout.Field{
	"fixed":    {ID: 1, Name: "value", Type: layout.Uint, Bits: 24},
	"variable": {ID: 1, Name: "value", Type: layout.Bytes, Max: 16 << 10},
}

func newModel(t *testing.T, rdb redis.UniversalClient, key layout.KeyType, value layout.Field, ttl time.Duration) *model {
	t.Helper()
	l := &layout.Layout{Kind: layout.Map, Version: 1, Key: key, Value: layout.Record{Fields: []layout.Field{value}}, Expires: ttl > 0}
	spec := &layout.Collection{
		Name: "M", Prefix: strings.ReplaceAll(t.Name(), "/", "."), Layout: l,
		Capacity: population, ShardSize: 100, TTL: ttl, Storage: layout.Buckets,
	}
	s, err := store.Open(t.Context(), wire.Wrap(rdb), spec, func(s *store.Store) engine { return engine{NewTable(s)} },
		store.Options{Grace: 400 * time.Millisecond})
	m := &model{T: t, table: NewTable(s), r: rand.New(rand.NewPCG(3, 4)), records: map[keytype.Key][]byte{}}
	m.must(err)
	for range population {
		m.keys = append(m.keys, m.newKey())
	}
	return m
}

// newKey gives integers of every length and sign, and texts on either side of each length's boundary.
func (m *model) newKey() keytype.Key {
	switch t := m.table.store.KeyType; {
	case t.Signed:
		return keytype.Key{Int: uint64(int64(m.r.Uint64()) >> (64 - 1 - m.r.IntN(t.Bits)))}
	case t.IsInteger():
		return keytype.Key{Int: m.r.Uint64() >> (64 - 1 - m.r.IntN(t.Bits))}
	case t.Class == keytype.UUID:
		return keytype.Key{Text: string(m.bytes(16))}
	}
	return keytype.Key{Text: string(m.bytes(m.length()))}
}

func (m *model) length() int {
	if m.r.IntN(100) == 0 {
		return 16<<10 - m.r.IntN(20)
	}
	return []int{0, 56, 110}[m.r.IntN(3)] + m.r.IntN(20)
}

// bytes are few enough in kind that one entry's bytes often occur inside another.
func (m *model) bytes(n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = "\x00\x01\x80\xff"[m.r.IntN(4)]
	}
	return b
}

func (m *model) record() []byte {
	if size := m.table.store.Spec.Layout.Value.Size(); size > 0 {
		return m.bytes(size)
	}
	return m.bytes(m.length())
}

// batch is one key, a few, or enough to replace whole shards. Keys may repeat.
func (m *model) batch() (keys []keytype.Key, records [][]byte) {
	for range []int{1, 1, 1, 7, 150}[m.r.IntN(5)] {
		keys = append(keys, m.keys[m.r.IntN(population)])
		records = append(records, m.record())
	}
	return keys, records
}

func (m *model) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *model) succeeded(failures store.Failures) {
	m.Helper()
	for _, err := range failures {
		m.must(err)
	}
}

func (m *model) expect(what string, key keytype.Key, got, want bool) {
	m.Helper()
	if got != want {
		m.Fatalf("%s of %s gave %t", what, m.table.store.KeyType.Quote(key), got)
	}
}

func (m *model) expectRecord(what string, key keytype.Key, got []byte) {
	m.Helper()
	want, present := m.records[key]
	if (got != nil) != present || !bytes.Equal(got, want) {
		m.Fatalf("%s of %s gave %x, want %x", what, m.table.store.KeyType.Quote(key), got, want)
	}
}

func (m *model) put(keys []keytype.Key, records [][]byte) {
	m.succeeded(m.table.Put(m.Context(), keys, records))
	for i, key := range keys {
		m.records[key] = records[i]
	}
}

func (m *model) insert(keys []keytype.Key, records [][]byte) {
	seen := map[keytype.Key]bool{}
	var firsts []int
	for i, key := range keys {
		if !seen[key] {
			firsts = append(firsts, i)
		}
		seen[key] = true
	}
	added, failures := m.table.put(m.Context(), &store.Put{Keys: keys, Records: records, Only: store.IfAbsent}, firsts)
	m.succeeded(failures)
	for i, key := range keys {
		m.expect("an insert", key, added[i], m.records[key] == nil)
		if added[i] {
			m.records[key] = records[i]
		}
	}
}

func (m *model) replace(keys []keytype.Key, records [][]byte) {
	replaced, err := m.table.Replace(m.Context(), keys[0], records[0])
	m.must(err)
	m.expect("Replace", keys[0], replaced, m.records[keys[0]] != nil)
	if replaced {
		m.records[keys[0]] = records[0]
	}
}

func (m *model) swap(keys []keytype.Key, records [][]byte) {
	from := make([][]byte, len(keys))
	for i, key := range keys {
		from[i] = [][]byte{m.records[key], nil, m.record()}[m.r.IntN(3)]
	}
	swapped, failures := m.table.Swap(m.Context(), keys, store.Swap{From: from, To: records})
	m.succeeded(failures)
	for i, key := range keys {
		old := m.records[key]
		matches := (old == nil) == (from[i] == nil) && bytes.Equal(old, from[i])
		m.expect("Swap", key, swapped[i], matches && slices.Index(keys, key) == i)
		if swapped[i] {
			m.records[key] = records[i]
		}
	}
}

func (m *model) delete(keys []keytype.Key, _ [][]byte) {
	deleted, failures := m.table.Delete(m.Context(), keys)
	m.succeeded(failures)
	for i, key := range keys {
		m.expect("Delete", key, deleted[i], m.records[key] != nil)
		delete(m.records, key)
	}
}

func (m *model) load(keys []keytype.Key, _ [][]byte) {
	got := make([][]byte, len(keys))
	m.succeeded(m.table.Load(m.Context(), keys, func(item int, _ *store.Generation, record []byte) error {
		got[item] = record
		return nil
	}))
	for i, key := range keys {
		m.expectRecord("Load", key, got[i])
	}
}

func (m *model) touch(keys []keytype.Key, _ [][]byte) {
	record, err := m.table.Touch(m.Context(), keys[0])
	m.must(err)
	m.expectRecord("Touch", keys[0], record)
	if ttl := m.table.store.Spec.TTL; ttl > 0 {
		left, err := m.table.TimeLeft(m.Context(), keys[0])
		m.must(err)
		m.expect("TimeLeft", keys[0], left > ttl/2 && left < 2*ttl, record != nil)
	}
}

// expire stores entries whose deadlines have passed.
func (m *model) expire(keys []keytype.Key, records [][]byte) {
	if m.table.store.Spec.TTL == 0 {
		return
	}
	entries := make([]store.Entry, len(keys))
	for i, key := range keys {
		entries[i] = store.Entry{Key: key, Value: records[i], Deadline: 1000}
		delete(m.records, key)
	}
	m.succeeded(m.table.PutUntil(m.Context(), entries, 0))
}

func (m *model) steps(n int) {
	operations := []func([]keytype.Key, [][]byte){m.put, m.put, m.insert, m.replace, m.swap, m.delete, m.load, m.load, m.touch, m.expire}
	for range n {
		operations[m.r.IntN(len(operations))](m.batch())
	}
	all := map[keytype.Key][]byte{}
	for e, err := range m.table.All(m.Context()) {
		m.must(err)
		all[e.Key] = e.Value
	}
	count, err := m.table.store.Len(m.Context())
	m.must(err)
	if !maps.EqualFunc(all, m.records, bytes.Equal) || count != int64(len(m.records)) {
		m.Fatalf("All gave %d entries and Len %d, which differ from the %d written", len(all), count, len(m.records))
	}
}

func TestBothStoragesAgreeWithAMap(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		for i, key := range []layout.KeyType{"int64", "uint64", "uuid", "string", "int8"} {
			for j, shape := range []string{"fixed", "variable"} {
				ttl := time.Duration((i+j)%2) * time.Hour
				t.Run(fmt.Sprint(key, "-", shape, "-", ttl), func(t *testing.T) {
					m := newModel(t, rdb, key, values[shape], ttl)
					m.steps(60)
					for _, storage := range []layout.Storage{layout.Hashes, layout.Buckets} {
						m.must(m.table.store.Maintain(t.Context(), store.Move{}))
						m.must(m.table.store.Reshard(t.Context(), store.Move{Form: string(storage)}))
						m.steps(30)
					}
				})
			}
		}
	})
}
