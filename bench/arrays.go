package main

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/bench/data"
)

const (
	arrayRecords = 8_000_000

	// arrayBatch is what SetMany writes. A SETRANGE for each of all the records would take most of a minute.
	arrayBatch = 500_000
)

func arraySuite(c config) *suite {
	size := c.scaled(arrayRecords)
	f := &field[data.Location]{config: c, dataset: locations(size), entrants: []*entrant[data.Location]{
		{name: byHand, open: handArrays(size)},
		{name: raw, open: rawArrays(size)},
		{name: bareGets, open: rawArrays(size), guest: raw},
	}}
	if c.server8 != "" {
		f.entrants = append(f.entrants, &entrant[data.Location]{name: redisArray, open: nativeArrays(size), binary: c.server8})
	}
	f.entrants = append(f.entrants, &entrant[data.Location]{name: shardgen, open: openGeneratedArray})
	return f.suite("arrays", "%d records of two bytes, a country and a state",
		f.setMany("SetMany", c.scaled(arrayBatch)), f.getMany("GetMany"), f.get(), f.set(), countBy(f))
}

type generatedArray struct{ *data.Locations }

func openGeneratedArray(ctx context.Context, rdb *redis.Client) (store[data.Location], error) {
	locations, err := data.OpenLocations(ctx, rdb, data.LocationsV1)
	return generatedArray{locations}, err
}

func (a generatedArray) fetch(ctx context.Context, ids []uint32) (func(int) data.Location, error) {
	values, err := a.GetMany(ctx, ids)
	return at(values), err
}

func (a generatedArray) count(ctx context.Context) (census, error) {
	counts, err := a.CountByState(ctx)
	c := newCensus()
	for state, n := range counts {
		c.add(state, n)
	}
	return c, err
}

// A census counts records by the label of their country, and by that of their state within it.
type census struct {
	countries map[string]int64
	states    map[string]map[string]int64
}

// A counter is a store that can take a census.
type counter interface {
	count(context.Context) (census, error)
}

// The labels by code, so that counting by hand pays for its maps and nothing else.
var countryLabels, stateLabels = func() (countries [1 << 8]string, within [1 << 16]string) {
	for _, s := range states {
		countries[s.Parent()], within[s], _ = strings.Cut(s.String(), "/")
	}
	return countries, within
}()

func newCensus() census {
	c := census{countries: map[string]int64{}, states: map[string]map[string]int64{}}
	for _, s := range states {
		c.states[countryLabels[s.Parent()]] = map[string]int64{}
	}
	return c
}

func (c census) add(s data.State, n int64) {
	country := countryLabels[s>>8]
	c.countries[country] += n
	c.states[country][stateLabels[s]] += n
}

// A tally counts by code, in a flat table.
type tally [1 << 16]int64

func (t *tally) census() census {
	c := newCensus()
	for _, s := range states {
		if t[s] > 0 {
			c.add(s, t[s])
		}
	}
	return c
}

func countBy(f *field[data.Location]) work {
	var want *tally
	w := f.onLoaded("CountBy", 2, func(ctx context.Context, s store[data.Location]) (sample, error) {
		var got census
		cost, err := timed(ctx, f.size, func() (err error) {
			got, err = s.(counter).count(ctx)
			return err
		})
		if err != nil {
			return cost, err
		}
		if want == nil {
			want = new(tally)
			for _, l := range f.first(f.size) {
				want[l.State]++
			}
		}
		if c := want.census(); !maps.Equal(got.countries, c.countries) || !maps.EqualFunc(got.states, c.states, maps.Equal) {
			return cost, fmt.Errorf("counted %v, not %v", got, c)
		}
		return cost, nil
	})
	counting, fetching := w.attempt, f.onLoaded("", 0, func(ctx context.Context, s store[data.Location]) (sample, error) {
		return timed(ctx, f.size, func() error { return s.(*rawArray).scan(ctx, func(string) {}) })
	}).attempt
	w.attempt = func(ctx context.Context, who string) (sample, error) {
		if who == bareGets {
			return fetching(ctx, who)
		}
		return counting(ctx, who)
	}
	return w
}
