package plan

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/engine/hashes"
	"github.com/shardgen/shardgen/internal/format/fields"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A measure is one thing that is known of an entry. All are in bytes, unless they say otherwise.
type measure int

const (
	slots       measure = iota // the number of hash fields, set members or Redis keys that it takes
	inCompact                  // in a listpack; for an object or a blob, its keys' names and values
	inTable                    // in a promoted shard
	over16                     // 1 if it needs an intset of more than 16 bits
	over32                     // likewise
	pieced                     // 1 if it is stored in pieces
	recordBytes                // of its value

	// Without shardgen:
	ownKey     // its name and value, as a STRING of its own
	keyLoose   // its key as a member of a hash table
	keyPacked  // or of a listpack
	textLoose  // its value as text, in a hash table
	textPacked // or in a listpack

	measures
)

// A weight is an entry's measures, or the sum or the mean of several entries'.
type weight [measures]float64

func (w *weight) add(other *weight, times float64) {
	for i := range w {
		w[i] += other[i] * times
	}
}

// A subject is a collection whose memory is being estimated.
type subject struct {
	*layout.Collection
	form     dynamic.EntryType
	geometry route.Geometry
	routed   keytype.Type
	stem     string // as long as the start of its keys' names
}

func newSubject(c *layout.Collection) (*subject, error) {
	form, err := dynamic.EntryTypeOf(c.Layout)
	examples := map[string]string{"string": "example.com", "hour": "2025-03-01T09", "day": "2025-03-01", "month": "2025-03"}
	var parts []string
	for _, part := range c.Layout.Partition {
		parts = append(parts, cmp.Or(examples[part.Type], "1000"))
	}
	return &subject{
		Collection: c, form: form, geometry: route.Plan(c.Layout, c.Capacity, c.ShardSize), routed: route.RoutedBy(c.Layout),
		stem: keyspace.Collection("", c.Prefix).In(strings.Join(parts, ",")).Key("tagtag", ""),
	}, err
}

func (s *subject) hashed() bool { return s.geometry.Bits > 0 }

func (s *subject) intsets() bool {
	return s.form.Kind == layout.Unique || s.form.Kind == layout.Set && s.routed.IsInteger()
}

// routedKey is what the shards hold for an application's key.
func (s *subject) routedKey(key keytype.Key) keytype.Key {
	if s.form.Kind == layout.Unique {
		return keytype.Key{Int: uint64(int64(route.Digest(s.form.Key, key)) >> (64 - s.routed.Bits))}
	}
	return key
}

// weigh measures an entry in the collection's form.
func (s *subject) weigh(e store.Entry) (w weight, err error) {
	key := s.form.Key.Format(e.Key)
	value, err := s.plainValue(e)
	if err != nil {
		return w, err
	}
	w[recordBytes] = float64(len(e.Value))
	w[ownKey] = text(float64(len(s.Prefix)+1+len(key))) + stringValue(value)
	w[keyLoose], w[keyPacked], w[textLoose], w[textPacked] = textOf(key), packed(key), textOf(value), packed(value)
	switch kind := s.form.Kind; {
	case s.intsets():
		rest := int64(route.Rest(s.routed, s.routedKey(e.Key).Int, s.geometry.Bits))
		w[slots], w[inTable] = 1, textOf(strconv.FormatInt(rest, 10))
		w[over16], w[over32] = one(intsetWidth(rest) > 2), one(intsetWidth(rest) > 4)
	case kind == layout.Ranking:
		w.addPairs(s.routed, s.geometry.Bits, e.Key, hashes.AppendNumber(nil, int64(binary.BigEndian.Uint64(e.Value))))
	case s.Layout.Expires:
		w.addPairs(s.routed, s.geometry.Bits, e.Key, append(make([]byte, route.DeadlineBytes), e.Value...))
	case s.hashed():
		w.addPairs(s.routed, s.geometry.Bits, e.Key, e.Value)
	case kind == layout.List:
		w[inCompact] = packed(e.Value)
	case kind == layout.Object:
		err = s.weighObject(&w, key, e.Value)
	case kind == layout.Blob:
		s.weighBlob(&w, key, float64(len(e.Value)))
	}
	return w, err
}

func one(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

func (w *weight) addPairs(t keytype.Type, bits int, key keytype.Key, record []byte) {
	for field, value := range hashes.Pairs(t, bits, key, record) {
		w[slots]++
		w[inCompact] += packed(field) + packed(value)
		w[inTable] += textOf(field) + textOf(value)
		w[pieced] = max(w[pieced], one(len(value) == route.FieldBytes))
	}
}

// markedHash is a shard or an object that holds w.
func markedHash(w *weight) float64 {
	return hashValue(w[slots]+1, w[inCompact]+packed("")+packed("0"), w[inTable]+2*text(1))
}

func (s *subject) weighObject(w *weight, key string, record []byte) error {
	parts, err := fields.Split(s.form.Record, record)
	for i, part := range parts {
		if len(part) > 0 {
			w.addPairs(keytype.Uint(64), 0, keytype.Key{Int: uint64(s.form.Record.Fields[i].ID)}, part)
		}
	}
	w[slots], w[inCompact] = 1, textOf(s.stem+keyspace.Escape(key))+markedHash(w)
	return err
}

func (s *subject) weighBlob(w *weight, key string, size float64) {
	const defaultChunk, reserved, checksum, chunkSuffix = 256 << 10, 40, 8, len(",twelveletter,0")
	name, payload := s.stem+keyspace.Escape(key), max(1, cmp.Or(s.ChunkSize, defaultChunk)-reserved)
	head := fmt.Sprintf("twelveletter 0 %.0f %d 0123456789abcdef", size, payload)
	w[slots] = 1 + math.Ceil(size/float64(payload))
	w[inCompact] = textOf(name) + hashValue(1, packed("")+packed(head), 0) + inRuns(size, float64(payload), func(n float64) float64 {
		return text(float64(len(name)+chunkSuffix)) + objectBytes + text(n+checksum)
	})
}

// plainValue is a value as it is commonly stored by hand: a record as a JSON object, and any other as text.
func (s *subject) plainValue(e store.Entry) ([]byte, error) {
	if s.form.Record == nil {
		return e.Value, nil
	}
	if s.form.Record.Name != "" {
		keyless := s.form
		keyless.Kind = layout.List
		return keyless.AppendJSON(nil, e)
	}
	texts, err := s.form.Texts(e.Value)
	if err == nil && s.form.Record.Fields[0].Type == layout.Bytes {
		return e.Value, nil
	}
	return []byte(strings.Join(texts, "")), err
}
