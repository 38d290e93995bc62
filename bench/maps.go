package main

import (
	"context"
	"encoding/json"
	"iter"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/bench/data"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/runtime/shard"
)

const mapEntries = 1_000_000

func mapSuite(c config) *suite {
	size := c.scaled(mapEntries)
	large := size > 2*mapEntries
	f := &field[data.City]{config: c, dataset: cities(size), entrants: []*entrant[data.City]{
		{name: keyEach, open: aKeyEach(cityJSON, cityKey)},
		{name: oneHash, open: jsonHashes(func(id uint32) (string, string) { return "cities", decimal(id) })},
		{name: byHand, open: jsonHashes(func(id uint32) (string, string) { return "cities:" + decimal(id/1024), decimal(id) })},
		{name: raw, open: rawMaps(large)},
		{name: onHashes, open: generatedMaps(large)},
		{name: onBuckets, open: mapOf(data.OpenBucketCities, data.BucketCitiesV1, sameID)()},
		{name: pipelinedHashes, open: generatedMaps(large, shard.WithAutoPipeline()), guest: onHashes},
		{name: pipelinedBuckets, open: mapOf(data.OpenBucketCities, data.BucketCitiesV1, sameID)(shard.WithAutoPipeline()), guest: onBuckets},
	}}
	return f.suite("maps", "%d cities, each with a name, a region and a country",
		f.setMany("SetMany", size), f.getMany("GetMany"), f.get(), f.set(), f.concurrentGet())
}

// cityRepository is what data.Cities and data.Towns share.
type cityRepository interface {
	singles[data.City]
	SetMany(context.Context, iter.Seq2[uint32, data.City]) error
	GetMany(context.Context, []uint32) (map[uint32]data.City, error)
	All(context.Context) iter.Seq2[shard.Entry[uint32, data.City], error]
}

type generatedMap struct{ cityRepository }

// generatedMaps opens the collection on hashes that is sized for 1M entries, or the large one for 10M.
func generatedMaps(large bool, opts ...shard.Option) opener[data.City] {
	return func(ctx context.Context, rdb *redis.Client) (store[data.City], error) {
		if large {
			towns, err := data.OpenTowns(ctx, rdb, data.TownsV1, opts...)
			return generatedMap{towns}, err
		}
		cities, err := data.OpenCities(ctx, rdb, data.CitiesV1, opts...)
		return generatedMap{cities}, err
	}
}

func (m generatedMap) fetch(ctx context.Context, ids []uint32) (func(int) data.City, error) {
	found, err := m.GetMany(ctx, ids)
	return func(i int) data.City { return found[ids[i]] }, err
}

// cityJSON is an array, which spends no bytes on the names of fields and so
// stays under a listpack's limit.
var cityJSON = codec[data.City]{
	encode: func(_ []byte, c data.City) ([]byte, error) {
		return json.Marshal([3]string{c.Name, c.Admin, c.Country.String()})
	},
	decode: func(src []byte) (data.City, error) {
		var cells [3]string
		if err := json.Unmarshal(src, &cells); err != nil {
			return data.City{}, err
		}
		country, err := data.ParseCountry(cells[2])
		return data.City{Name: cells[0], Admin: cells[1], Country: country}, err
	},
}

var cityBinary = codec[data.City]{
	encode: func(dst []byte, c data.City) ([]byte, error) { return c.AppendBinary(dst) },
	decode: func(src []byte) (c data.City, err error) {
		err = c.UnmarshalBinary(src)
		return c, err
	},
}

// A place says where in which HASH an id is.
type place func(id uint32) (key, field string)

func inHashes(rdb *redis.Client, codec codec[data.City], where place) plain[data.City] {
	return plain[data.City]{
		codec: codec, rdb: rdb,
		read: func(ctx context.Context, c redis.Cmdable, id uint32) *redis.StringCmd {
			key, field := where(id)
			return c.HGet(ctx, key, field)
		},
		write: func(ctx context.Context, c redis.Cmdable, id uint32, value []byte) error {
			key, field := where(id)
			return c.HSet(ctx, key, field, value).Err()
		},
	}
}

func jsonHashes(where place) opener[data.City] {
	return func(_ context.Context, rdb *redis.Client) (store[data.City], error) {
		return inHashes(rdb, cityJSON, where), nil
	}
}

// rawMap has the routing and records of shardgen's hashes, without its markers, scripts and
// manifest. A batch takes one command a shard.
type rawMap struct {
	plain[data.City]
	geometry route.Geometry
	keys     []string
}

func rawMaps(large bool) opener[data.City] {
	bits := 13 // as data.Cities has
	if large {
		bits = 16
	}
	return func(_ context.Context, rdb *redis.Client) (store[data.City], error) {
		m := &rawMap{geometry: route.Geometry{Bits: bits}, keys: shardKeys("cities", 1<<bits)}
		m.plain = inHashes(rdb, cityBinary, func(id uint32) (string, string) { return m.keys[m.shard(id)], m.field(id) })
		return m, nil
	}
}

func (m *rawMap) shard(id uint32) uint32 {
	shard, _ := m.geometry.Shard(keytype.Uint(32), keytype.Key{Int: uint64(id)}) // only a text can be refused
	return uint32(shard)
}

func (m *rawMap) field(id uint32) string { return decimal(id >> m.geometry.Bits) }

func (m *rawMap) SetMany(ctx context.Context, entries iter.Seq2[uint32, data.City]) error {
	for ids, values := range chunks(entries, 1<<18) {
		groups := group(ids, len(m.keys), m.shard)
		err := pipelined(ctx, m.rdb, slices.All(groups), func(pipe redis.Pipeliner, shard int, items []int) (err error) {
			if len(items) == 0 {
				return nil
			}
			args := append(make([]any, 0, 2+2*len(items)), "hset", m.keys[shard])
			records := make([]byte, 0, 24*len(items))
			for _, i := range items {
				start := len(records)
				records, err = m.encode(records, values[i])
				if err != nil {
					return err
				}
				args = append(args, ids[i]>>m.geometry.Bits, records[start:])
			}
			return pipe.Do(ctx, args...).Err()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *rawMap) fetch(ctx context.Context, ids []uint32) (func(int) data.City, error) {
	groups := group(ids, len(m.keys), m.shard)
	cmds := make([]*redis.SliceCmd, len(m.keys))
	err := pipelined(ctx, m.rdb, slices.All(groups), func(pipe redis.Pipeliner, shard int, items []int) error {
		if len(items) == 0 {
			return nil
		}
		args := append(make([]any, 0, 2+len(items)), "hmget", m.keys[shard])
		for _, i := range items {
			args = append(args, ids[i]>>m.geometry.Bits)
		}
		cmds[shard] = redis.NewSliceCmd(ctx, args...)
		return pipe.Process(ctx, cmds[shard])
	})
	values := make([]data.City, len(ids))
	for shard, items := range groups {
		for j := 0; j < len(items) && err == nil; j++ {
			values[items[j]], err = m.decodeReply(cmds[shard].Val()[j])
		}
	}
	return at(values), err
}
