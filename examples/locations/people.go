package main

import (
	"iter"
	"math/rand/v2"

	"github.com/shardgen/shardgen/examples/locations/users"
)

// everyone makes up users 0 to n-1, the same on every run: about half anywhere in
// the world, and the rest in a state or a province.
func everyone(n users.UserID) iter.Seq2[users.UserID, users.Location] {
	var countries, states []users.Location
	for c := range 1 << 8 {
		if country := users.Country(c); country != 0 && country.Known() {
			countries = append(countries, users.Location{Country: country})
			for s := 1; s < 1<<8; s++ {
				if state := users.State(c<<8 | s); state.Known() {
					states = append(states, users.Location{Country: country, State: state})
				}
			}
		}
	}
	return func(yield func(users.UserID, users.Location) bool) {
		random := rand.New(rand.NewPCG(1, 2))
		for id := range n {
			from := [][]users.Location{countries, states}[random.IntN(2)]
			if !yield(id, from[random.IntN(len(from))]) {
				return
			}
		}
	}
}

// followers makes up a list of at most 1,000 ids, spread over the n users.
func followers(n users.UserID) (ids []users.UserID) {
	for id := users.UserID(0); id < n; id += (n + 999) / 1000 {
		ids = append(ids, id)
	}
	return ids
}
