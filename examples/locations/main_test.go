package main

import (
	"maps"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/examples/locations/users"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

func TestCountsMatchATally(t *testing.T) {
	const n = 40_000 // more than one shard
	all := maps.Collect(everyone(n))
	all[0] = users.Location{Country: users.CountryCA, State: users.StateCAQC}
	countries, states, followed := map[users.Country]int64{}, map[users.State]int64{}, map[users.State]int64{}
	for _, at := range all {
		countries[at.Country]++
		states[at.State]++
	}
	for _, id := range followers(n) {
		followed[all[id].State]++
	}
	var want strings.Builder
	want.WriteString("User 0 moved to CA/QC, so their country is CA.\n")
	printTop(&want, "Everyone, by country", countries)
	printTop(&want, "Everyone, by state", states)
	printTop(&want, "1000 followers, by state", followed)
	if len(countries) != 249 || len(states) != 57+13 {
		t.Errorf("the tables have %d countries and %d states", len(countries), len(states))
	}

	check := func(t *testing.T, url string) {
		var out strings.Builder
		if err := run(t.Context(), &out, url, n); err != nil {
			t.Fatal(err)
		}
		if _, got, _ := strings.Cut(out.String(), "\n"); got != want.String() {
			t.Errorf("got\n%s\nwant\n%s", got, &want)
		}
	}
	t.Run("embedded", func(t *testing.T) { check(t, "") })
	t.Run("redis", func(t *testing.T) {
		srv := redistest.Start(t)
		check(t, "redis://"+srv.Addr)
		if left, err := srv.Client().DBSize(t.Context()).Result(); left != 0 || err != nil {
			t.Errorf("%d keys are left, %v", left, err)
		}
	})
}

func TestUsersMustFitTheCapacity(t *testing.T) {
	for _, n := range []users.UserID{0, capacity + 1} {
		if err := run(t.Context(), t.Output(), "", n); err == nil || !strings.Contains(err.Error(), "from 1 to 750000000") {
			t.Errorf("%d users: got %v", n, err)
		}
	}
}
