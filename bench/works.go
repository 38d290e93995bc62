package main

import (
	"context"
	"iter"

	"golang.org/x/sync/errgroup"
)

const (
	goroutines = 64
	callsEach  = 200
	batchKeys  = 10_000
)

// setMany writes the first n entries to an empty server. It must be its suite's
// first work, since guests do not notice that their data was replaced.
func (f *field[V]) setMany(name string, n int) work {
	return work{name: name, rounds: 1, attempt: func(ctx context.Context, who string) (cost sample, err error) {
		err = f.fill(ctx, f.entrant(who), n, func(s store[V]) (err error) {
			cost, err = timed(ctx, n, func() error { return s.SetMany(ctx, f.first(n)) })
			return err
		})
		return cost, err
	}}
}

// onLoaded makes a work of an attempt that needs the whole dataset.
func (f *field[V]) onLoaded(name string, rounds int, attempt func(context.Context, store[V]) (sample, error)) work {
	return work{name: name, rounds: rounds, attempt: func(ctx context.Context, who string) (sample, error) {
		s, err := f.loaded(ctx, who)
		if err != nil {
			return sample{}, err
		}
		return attempt(ctx, s)
	}}
}

func (f *field[V]) getMany(name string) work { return f.getBatch(name, batchKeys) }

func (f *field[V]) getBatch(name string, keys int) work {
	return f.onLoaded(name, brief, func(ctx context.Context, s store[V]) (sample, error) {
		ids := f.probes(f.config.scaled(keys))
		var got func(int) V
		cost, err := timed(ctx, len(ids), func() (err error) {
			got, err = s.fetch(ctx, ids)
			return err
		})
		if err != nil {
			return cost, err
		}
		return cost, f.verify(ids, got)
	})
}

func (f *field[V]) get() work { return f.gets("Get", 1, fleeting) }

func (f *field[V]) concurrentGet() work {
	w := f.gets("Concurrent Get", goroutines, brief)
	w.hidden = true
	return w
}

// gets has each of the callers read entries, one after another.
func (f *field[V]) gets(name string, callers, rounds int) work {
	calls := f.config.scaled(callsEach)
	return f.onLoaded(name, rounds, func(ctx context.Context, s store[V]) (sample, error) {
		one := s.(singles[V])
		ids := f.probes(callers * calls)
		got := make([]V, callers*calls)
		cost, err := timed(ctx, len(ids), func() error {
			var g errgroup.Group
			for caller := range callers {
				g.Go(func() (err error) {
					for i := caller * calls; i < (caller+1)*calls && err == nil; i++ {
						got[i], err = one.Get(ctx, ids[i])
					}
					return err
				})
			}
			return g.Wait()
		})
		if err != nil {
			return cost, err
		}
		return cost, f.verify(ids, at(got))
	})
}

// set overwrites entries one after another.
func (f *field[V]) set() work {
	return f.changes("Set", fleeting, callsEach, func(ctx context.Context, s store[V], entries iter.Seq2[uint32, V]) error {
		one := s.(singles[V])
		for id, value := range entries {
			if err := one.Set(ctx, id, value); err != nil {
				return err
			}
		}
		return nil
	})
}

// overwrite overwrites a batch of entries.
func (f *field[V]) overwrite() work {
	return f.changes("SetMany", brief, batchKeys, func(ctx context.Context, s store[V], entries iter.Seq2[uint32, V]) error {
		return s.SetMany(ctx, entries)
	})
}

// changes has write give n entries other values, and afterwards puts the dataset's back.
func (f *field[V]) changes(name string, rounds, n int, write func(context.Context, store[V], iter.Seq2[uint32, V]) error) work {
	changed := f.dataset
	changed.value = func(id uint32) V { return f.value(^id) }
	return f.onLoaded(name, rounds, func(ctx context.Context, s store[V]) (sample, error) {
		ids := f.probes(f.config.scaled(n))
		cost, err := timed(ctx, len(ids), func() error { return write(ctx, s, changed.entries(ids)) })
		if err == nil {
			err = changed.readBack(ctx, s, ids)
		}
		if err != nil {
			return cost, err
		}
		return cost, s.SetMany(ctx, f.entries(ids))
	})
}

func at[V any](values []V) func(int) V { return func(i int) V { return values[i] } }
