package main

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/measure"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

// A store is a contender's way to keep entries in Redis.
type store[V any] interface {
	SetMany(ctx context.Context, entries iter.Seq2[uint32, V]) error

	// fetch reads and decodes a batch. Its result gives the value of ids[i],
	// so that each contender can return the container that suits it.
	fetch(ctx context.Context, ids []uint32) (func(i int) V, error)
}

// singles is a store's calls for one entry.
type singles[V any] interface {
	Get(ctx context.Context, id uint32) (V, error)
	Set(ctx context.Context, id uint32, value V) error
}

// A preloader can reach the state that SetMany leaves by a quicker way.
type preloader[V any] interface {
	preload(ctx context.Context, entries iter.Seq2[uint32, V]) error
}

type opener[V any] func(context.Context, *redis.Client) (store[V], error)

// An entrant is a contender with its server.
type entrant[V any] struct {
	name   string
	open   opener[V]
	binary string // of its server, if not the usual one
	guest  string // the entrant whose server and data it reads, if it has none of its own

	rdb   *redis.Client
	store store[V] // nil unless it holds the whole dataset
	bytes float64  // an entry; 0 until measured
}

// A field is entrants that store the same dataset, each on a server of its own.
type field[V any] struct {
	dataset[V]
	config     config
	entrants   []*entrant[V]
	serverArgs []string
	weigh      bool // whether each entrant's first full load measures its memory
	stops      []func()
}

func (f *field[V]) suite(name, about string, works ...work) *suite {
	s := &suite{name: name, about: english.Sprintf(about, f.size), works: works, bytes: f.bytes, charted: true, stop: f.stop}
	for _, e := range f.entrants {
		if e.guest == "" {
			s.contenders = append(s.contenders, e.name)
		}
	}
	f.weigh = f.config.only.MatchString(s.tableName())
	return s
}

func (f *field[V]) entrant(who string) *entrant[V] {
	return f.entrants[slices.IndexFunc(f.entrants, func(e *entrant[V]) bool { return e.name == who })]
}

func (f *field[V]) stop() {
	for _, stop := range f.stops {
		stop()
	}
}

// empty gives e a server without data.
func (f *field[V]) empty(ctx context.Context, e *entrant[V]) error {
	e.store = nil
	if e.rdb != nil {
		return e.rdb.Do(ctx, "flushall", "sync").Err() // or Valkey would free the memory during the next work
	}
	addr, stop, err := redistest.Launch(cmp.Or(e.binary, f.config.server), f.serverArgs...)
	if err != nil {
		return err
	}
	// A connection for each goroutine, so that plain go-redis does not queue for its pool.
	rdb := redis.NewClient(&redis.Options{Addr: addr, PoolSize: goroutines, ReadTimeout: time.Minute})
	e.rdb = rdb
	f.stops = append(f.stops, func() { _ = rdb.Close(); stop() })
	return nil
}

// fill has write put the first n entries into an empty store, and checks a sample of them.
func (f *field[V]) fill(ctx context.Context, e *entrant[V], n int, write func(store[V]) error) error {
	if err := f.empty(ctx, e); err != nil {
		return err
	}
	var s store[V]
	load := func() (err error) {
		s, err = e.open(ctx, e.rdb)
		if err != nil {
			return err
		}
		return write(s)
	}
	if f.weigh && n == f.size && e.bytes == 0 {
		grown, err := measure.Growth(ctx, e.rdb, load)
		if err != nil {
			return err
		}
		e.bytes = float64(grown) / float64(n)
	} else if err := load(); err != nil {
		return err
	}
	if n == f.size {
		e.store = s
	}
	ids := []uint32{f.id(n - 1)}
	for i := 0; i < n; i += n/2000 + 1 {
		ids = append(ids, f.id(i))
	}
	return f.readBack(ctx, s, ids)
}

func (d dataset[V]) readBack(ctx context.Context, s store[V], ids []uint32) error {
	got, err := s.fetch(ctx, ids)
	if err != nil {
		return err
	}
	return d.verify(ids, got)
}

// loaded returns a contender's store, holding the whole dataset.
func (f *field[V]) loaded(ctx context.Context, who string) (store[V], error) {
	e := f.entrant(who)
	if e.store != nil {
		return e.store, nil
	}
	if e.guest != "" {
		_, err := f.loaded(ctx, e.guest)
		if err == nil {
			e.store, err = e.open(ctx, f.entrant(e.guest).rdb)
		}
		return e.store, err
	}
	err := f.fill(ctx, e, f.size, func(s store[V]) error {
		if p, ok := s.(preloader[V]); ok {
			return p.preload(ctx, f.first(f.size))
		}
		return s.SetMany(ctx, f.first(f.size))
	})
	return e.store, err
}

func (f *field[V]) bytes(ctx context.Context, who string) (float64, error) {
	e := f.entrant(who)
	if e.bytes != 0 {
		return e.bytes, nil
	}
	_, err := f.loaded(ctx, who)
	return e.bytes, err
}
