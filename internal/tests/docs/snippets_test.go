package docs

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
)

// A rule says how to check the one snippet of a page that holds some text.
type rule struct {
	page, holds string
	check       check
}

var rules = []rule{
	{"README.md", "collections:", in("readme", wholeSchema)},
	{"README.md", "geo.OpenCities(", statements("")},
	{"README.md", "cities.Reshard(", statements("cities *geo.Cities")},
	{"README.md", "//go:generate", writtenByInit("geo.go")},

	{"docs/api.md", "//go:generate", writtenByInit("geo.go")},
	{"docs/api.md", "shard.ReadOnly()", statements("")},
	{"docs/api.md", "var Cities", declarations("var _, _ = geo.OpenCities(nil, nil, Cities)")},
	{"docs/api.md", "users.GetProperties(", statements("users *large.Users, id large.UserID")},
	{"docs/api.md", "cities.Update(", statements("cities *geo.Cities, id geo.CityID")},
	{"docs/api.md", "cities.All(", statements("cities *geo.Cities")},
	{"docs/api.md", "active.Intersect(", statements("visitors *partitions.Visitors, active *partitions.Active, id uuid.UUID, monday, tuesday time.Time")},
	{"docs/api.md", "cities.SetMany(", statements("cities *geo.Cities, rows map[geo.CityID]geo.City")},
	{"docs/api.md", "shardtest.New(", declarations("")},
	{"docs/api.md", "type flakyCities", declarations("var _ geo.CitiesRepository = flakyCities{}")},
	{"docs/api.md", "type flakyVisitors", declarations(`
		type flakyDay struct{ partitions.VisitorsPartitionRepository }
		var _ partitions.VisitorsRepository = flakyVisitors{}`)},

	{"docs/cache.md", "collections:", in("cache", wholeSchema)},
	{"docs/cache.md", "pages.GetOrLoad(", in("cache", statements(`pages *Pages, path string, database interface {
		LoadPage(context.Context, string) (Page, error)
		SavePage(context.Context, string, Page) error
	}`))},

	{"docs/cli/init.md", "price:", fieldsOfARecord},
	{"docs/cli/init.md", "yaml-language-server", writtenByInit("geo.yaml")},

	{"docs/codebooks.md", "collections:", withCodebook("pages.codebook")},

	{"docs/documents.md", "collections:", in("documents", wholeSchema)},
	{"docs/documents.md", "json.Unmarshal(", in("documents", statements("packages *Packages"))},

	{"docs/evolution.md", "V1ToV2(old", conversion(citiesV1, citiesV2)},
	{"docs/evolution.md", "was: CityID", editOf(citiesBeforeRenaming)},

	{"docs/kinds.md", "collections:", in("kinds", wholeSchema)},
	{"docs/kinds.md", "visitors.In(", in("kinds", statements("visitors *Visitors, id uuid.UUID"))},

	{"docs/modelling.md", "collections:", in("modelling", wholeSchema)},
	{"docs/modelling.md", "profiles.Update(", in("modelling", statements("profiles *Profiles, user UserID"))},
	{"docs/modelling.md", "sessions.Set(", in("modelling", statements("sessions *Sessions, id uuid.UUID, user UserID, address netip.Addr"))},
	{"docs/modelling.md", "caps.IncrUpTo(", in("modelling", statements("caps *Caps, user UserID"))},
	{"docs/modelling.md", "viewed.Push(", in("modelling", statements("viewed *Viewed, user UserID, item ItemID"))},
	{"docs/modelling.md", "friends.Add(", in("modelling", statements("friends *Friends, user, other UserID"))},

	{"docs/moves.md", "cities.Reshard(", statements("cities *geo.Cities")},

	{"docs/observability.md", "shardotel.Option(", statements("")},
	{"docs/observability.md", "shard.WithObserver(", statements("")},
	{"docs/observability.md", "shard.WithTracer(", statements("")},

	// The tests of internal/tool/upkeep check the metrics in the first, and those of internal/cli run the second.
	{"docs/operations.md", "alert:", otherYAML},
	{"docs/operations.md", "kind: Deployment", otherYAML},

	// Package install also runs the tutorial's service.
	{"docs/tutorial.md", "collections:", in("users", wholeSchema)},
	{"docs/tutorial.md", "package main", wholeFile},
}

// The schemas that docs/evolution.md assumes and does not show.
const (
	citiesV1 = `
enums:
  Country: {bits: 8, values: [NO]}
records:
  City: {fields: {country: Country, name: {type: string, max: 200}, population: uint25}}
collections:
  Cities: {kind: map, version: 1, key: uint32, value: City, capacity: 1000}
`
	citiesV2 = `
enums:
  Country: {bits: 8, values: [NO]}
records:
  City: {fields: {country: Country, name: {type: string, max: 200}, thousands: {type: uint16, was: population}}}
collections:
  Cities: {kind: map, version: 2, key: uint32, value: City, capacity: 1000}
`
	citiesBeforeRenaming = `
keys:
  CityID: uint32
enums:
  Country: {bits: 8, values: [CA, Czech Republic]}
records:
  City: {fields: {country: Country}}
collections:
  Cities: {kind: map, version: 1, key: CityID, value: City, capacity: 400_000}
`
)

// packagesOf returns the packages that a page's Go may name.
func packagesOf(page string) map[string]string {
	packages := map[string]string{
		"context": "context", "errors": "errors", "fmt": "fmt", "log": "log", "maps": "maps", "testing": "testing", "time": "time",
		"json": "encoding/json", "netip": "net/netip", "trace": "runtime/trace",
		"redis": "github.com/redis/go-redis/v9", "uuid": "github.com/google/uuid",
		"shard": product + "runtime/shard", "shardtest": product + "runtime/shardtest",
		"shardotel": product + "runtime/shardotel", "redisotel": "github.com/redis/go-redis/extra/redisotel/v9",
		"geo": gotest.Path + "/readme",
	}
	if page == "docs/api.md" { // It links to these schemas, whose output package golden keeps current.
		for _, name := range []string{"geo", "large", "partitions"} {
			packages[name] = product + "golden/ok/" + name
		}
	}
	return packages
}

func TestEverySnippetWorks(t *testing.T) {
	app := application{t, gotest.New(t)}
	uses := make([]int, len(rules))
	for _, page := range pages(t) {
		for _, s := range snippets(t, page) {
			if s.language == "sh" || s.language == "text" {
				continue
			}
			s.folder = fmt.Sprintf("%s/line%d", strings.TrimSuffix(page, ".md"), s.line)
			i := slices.IndexFunc(rules, func(r rule) bool { return r.page == page && strings.Contains(s.text, r.holds) })
			switch {
			case s.language != "go" && s.language != "yaml":
				t.Errorf("%s: the block's language is %q; mark it go, yaml, sh or text", s, s.language)
			case i >= 0:
				uses[i]++
				app.report(s, rules[i].check(app, s))
			case s.language == "yaml":
				app.report(s, wholeSchema(app, s))
			default:
				t.Errorf("%s: nothing checks this Go; give it a rule in snippets_test.go", s)
			}
		}
	}
	for i, r := range rules {
		if uses[i] != 1 {
			t.Errorf("%s: the rule for %q was used for %d snippets, want 1", r.page, r.holds, uses[i])
		}
	}
	if err := app.Vet(); err != nil {
		t.Error(err)
	}
}
