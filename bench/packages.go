package main

import (
	"context"
	"iter"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/examples/packages/debian"
)

const packagesABatch = 1000

func packageSuite(c config, p corpus) *suite {
	f := &field[debian.Package]{config: c, dataset: p.dataset()}
	f.entrants = append(packageRivals(p), &entrant[debian.Package]{name: shardgen, open: packageMap(p)()})
	s := f.suite("packages", "%d of Debian's packages, of which the rivals give each a key",
		f.setMany("Load", f.size), f.getBatch("GetMany", packagesABatch))
	s.charted = false
	return s
}

func packageMap(p corpus) generated[debian.Package] {
	return mapOf(debian.OpenPackages, debian.PackagesV1, p.name)
}

func packageRivals(p corpus) (rivals []*entrant[debian.Package]) {
	formats := packageFormats(p)
	for _, name := range rivalFormats {
		open := func(ctx context.Context, rdb *redis.Client) (store[debian.Package], error) {
			f, err := formats[name]()
			if err != nil {
				return nil, err
			}
			return f.keyEach(ctx, rdb, p)
		}
		rivals = append(rivals, &entrant[debian.Package]{name: name, open: open})
	}
	return rivals
}

// packageKeys keeps each package in a STRING of its own.
type packageKeys[T any] struct {
	format[T]
	rdb    *redis.Client
	corpus corpus
	values []T // by id
}

// keyEach keeps any dictionary in Redis, as shardgen keeps its codebook.
func (f format[T]) keyEach(ctx context.Context, rdb *redis.Client, p corpus) (store[debian.Package], error) {
	values, err := f.convert(p)
	if err == nil && f.dictionary != nil {
		err = rdb.Set(ctx, "dictionary", f.dictionary, 0).Err()
	}
	return packageKeys[T]{f, rdb, p, values}, err
}

// SetMany writes the corpus's package for each id, which it already has in its own type.
func (s packageKeys[T]) SetMany(ctx context.Context, entries iter.Seq2[uint32, debian.Package]) error {
	return pipelined(ctx, s.rdb, entries, func(pipe redis.Pipeliner, id uint32, _ debian.Package) error {
		encoded, err := s.encode(nil, s.values[id])
		pipe.Set(ctx, s.corpus.key(id), encoded, 0)
		return err
	})
}

func (s packageKeys[T]) fetch(ctx context.Context, ids []uint32) (func(int) debian.Package, error) {
	replies, err := s.rdb.MGet(ctx, keysOf(ids, s.corpus.key)...).Result()
	values := make([]T, len(replies))
	for i := 0; i < len(replies) && err == nil; i++ {
		values[i], err = s.decodeReply(replies[i])
	}
	return func(i int) debian.Package { return s.restore(values[i]) }, err
}

// restore gives the zero package for a value that is none, and that fails any comparison.
func (f format[T]) restore(value T) debian.Package {
	p, err := f.to(value)
	if err != nil {
		return debian.Package{}
	}
	return withNilLists(p)
}
