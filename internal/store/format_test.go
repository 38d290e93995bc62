package store_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/keyed"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
)

var (
	original  = header{Format: 1}
	withLists = header{Format: 2, Features: []string{store.ListsFeature}}
)

// editManifest replaces pairs of texts in a stored manifest, as a later release might.
func editManifest(t *testing.T, rdb redis.UniversalClient, s *store.Store, oldNew ...string) {
	t.Helper()
	text := manifestText(t, rdb, s)
	for pair := range slices.Chunk(oldNew, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("there is no %s in %s", pair[0], text)
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	must(t, rdb.Set(t.Context(), s.Name.Manifest(), text, 0).Err())
}

// widened is scores at version 2.
func widened(parts ...layout.Part) *layout.Collection {
	spec := scores(parts...)
	spec.Earlier = []layout.Earlier{{Layout: scores(parts...).Layout}}
	spec.Layout.Version = 2
	spec.Layout.Value.Fields[0].Bits = 24
	return spec
}

func TestAStoreThatUsesNothingNewStaysAtFormat1(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		s := open(t, rdb, scores(byTenant))
		fill(t, tenant(s, "first"))
		must(t, s.Reshard(ctx, store.Move{Capacity: 2 * population, Form: "hashes"}))
		fill(t, tenant(s, "later"))

		s = open(t, rdb, widened(byTenant))
		must(t, s.Migrate(ctx, store.Move{}))
		must(t, s.Maintain(ctx, store.Move{}))
		must(t, s.Clear(ctx))
		for _, s := range []*store.Store{s, tenant(s, "first"), tenant(s, "later")} {
			wantHeader(t, rdb, s, original)
			if text := manifestText(t, rdb, s); strings.Contains(text, `"form"`) || strings.Contains(text, `"features"`) {
				t.Errorf("format 1 has gained a member: %s", text)
			}
		}
	})
}

func TestAFeatureRaisesTheFormatForGood(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		s := open(t, rdb, scores())
		fill(t, s)
		backup := manifestText(t, rdb, s)
		must(t, s.Reshard(ctx, store.Move{Form: store.ListsFeature}))
		wantHeader(t, rdb, s, withLists)

		// A failover loses the announcement, and the running client writes it back.
		must(t, rdb.Set(ctx, s.Name.Manifest(), backup, 0).Err())
		must(t, s.Maintain(ctx, store.Move{}))
		wantHeader(t, rdb, s, withLists)
		wantForm(t, rdb, s, store.ListsFeature)

		must(t, s.Reshard(ctx, store.Move{Form: "hashes"}))
		wantHeader(t, rdb, s, withLists)
	})
}

func TestACollectionIsRaisedBeforeItsPartitions(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		recorder := redistest.Record(rdb)
		s := open(t, rdb, scores(byTenant))
		moved, other := tenant(s, "moved"), tenant(s, "other")
		fill(t, moved)
		fill(t, other)

		recorder.Take()
		must(t, moved.Reshard(ctx, store.Move{Form: store.ListsFeature}))
		commands := recorder.Take()
		first := slices.IndexFunc(commands, func(words []string) bool {
			return strings.Contains(strings.Join(words, " "), `{"format":2`)
		})
		if first < 0 || !slices.Contains(commands[first], s.Name.Manifest()) {
			t.Errorf("the first command at format 2, number %d, is not on the collection's manifest", first)
		}
		wantHeader(t, rdb, s, withLists)
		wantHeader(t, rdb, moved, withLists)
		wantHeader(t, rdb, other, original)

		// A partition that begins after a move of the whole collection has the new form from the start.
		must(t, s.Reshard(ctx, store.Move{Form: store.ListsFeature}))
		late := tenant(s, "late")
		g, err := late.Locate(ctx, store.Adding)
		must(t, err)
		if g.Form != store.ListsFeature {
			t.Errorf("a new partition has the form %q", g.Form)
		}
		wantHeader(t, rdb, late, withLists)
	})
}

// changes returns the number of writes that the servers have taken.
func changes(t *testing.T, rdb redis.UniversalClient) string {
	t.Helper()
	counts := make(chan string, 16)
	must(t, redistest.EachMaster(t.Context(), rdb, func(ctx context.Context, node *redis.Client) error {
		info, err := node.InfoMap(ctx, "persistence").Result()
		counts <- node.Options().Addr + "=" + info["Persistence"]["rdb_changes_since_last_save"]
		return err
	}))
	close(counts)
	var all []string
	for count := range counts {
		if strings.HasSuffix(count, "=") {
			t.Fatal("the server does not count its changes")
		}
		all = append(all, count)
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestAManifestFromALaterReleaseIsRefused(t *testing.T) {
	t.Parallel()
	for name, edits := range map[string][]string{
		"later format":          {`"format":1`, `"format":3`},
		"later format, retyped": {`"format":1`, `"format":12`, `"revision":`, `"revision":[],"x":`},
		"unknown feature":       {`"format":1`, `"format":2`, `"store":`, `"features":["lists","novel"],"store":`},
		"unknown feature and kind": {
			`"format":1`, `"format":2`, `"store":`, `"features":["novel"],"store":`, `"kind":"map"`, `"kind":"novel"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
				ctx := t.Context()
				running := open(t, rdb, scores())
				fill(t, running)
				editManifest(t, rdb, running, edits...)
				before := changes(t, rdb)

				_, openErr := tryOpen(t, rdb, scores())
				time.Sleep(grace / 16) // A running client trusts its view for this long.
				keys, records := everyEntry()
				_, lenErr := running.Len(ctx)
				for operation, err := range map[string]error{
					"Open":     openErr,
					"Len":      lenErr,
					"Put":      keyed.NewTable(running).Put(ctx, keys, records)[0],
					"Reshard":  running.Reshard(ctx, store.Move{Capacity: 4 * population}),
					"Maintain": running.Maintain(ctx, store.Move{}),
					"Clear":    running.Clear(ctx),
				} {
					if !errors.Is(err, fault.ErrLayoutMismatch) || !strings.HasSuffix(err.Error(), "upgrade shardgen") {
						t.Errorf("%s gave %v", operation, err)
					}
				}
				if after := changes(t, rdb); after != before {
					t.Errorf("the servers' changes went from %s to %s", before, after)
				}
			})
		})
	}
}

// later is what a later release has added to a manifest, at each depth. The members are all called x.
type later struct {
	X        json.RawMessage
	Current  struct{ X json.RawMessage }
	Retired  []struct{ X json.RawMessage }
	Settings struct {
		X        json.RawMessage
		Capacity int
	}
	Layouts []laterLayout
}

type laterLayout struct {
	X     json.RawMessage
	Value struct {
		Fields []struct {
			X    json.RawMessage
			Name string
		}
	}
}

func TestUnknownMembersOfFormat2Survive(t *testing.T) {
	t.Parallel()
	const top = `{"big":18446744073709551615,"list":[1.50,null,"é"]}`
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		s := open(t, rdb, scores())
		fill(t, s)
		editManifest(t, rdb, s,
			`"format":1`, `"format":2`,
			`"store":`, `"x":`+top+`,"floor":0,"store":`,
			`"current":{`, `"current":{"x":"generation",`,
			`"settings":{`, `"settings":{"x":"settings",`,
			`"kind":`, `"x":"layout","kind":`,
			`"id":1,`, `"id":1,"x":"field",`)

		// Opening rewrites the settings and the field's name. The migration retires the generation and adds a
		// layout. Then the manifest is lost, and written back.
		spec := widened()
		spec.Capacity = 2 * population
		renamed := &spec.Earlier[0].Layout.Value.Fields[0]
		renamed.Name, renamed.Was = "points", []string{"value"}
		s = open(t, rdb, spec)
		must(t, s.Migrate(ctx, store.Move{}))
		must(t, rdb.Del(ctx, s.Name.Manifest()).Err())
		_, err := s.Refresh(ctx)
		must(t, err)

		var got, want later
		must(t, json.Unmarshal([]byte(manifestText(t, rdb, s)), &got))
		must(t, json.Unmarshal([]byte(`{
			"x": `+top+`,
			"retired": [{"x": "generation"}],
			"settings": {"x": "settings", "capacity": 1200},
			"layouts": [
				{"x": "layout", "value": {"fields": [{"x": "field", "name": "points"}]}},
				{"value": {"fields": [{"name": "value"}]}}
			]}`), &want))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
		wantHeader(t, rdb, s, header{Format: 2})
		if n, err := open(t, rdb, spec).Len(ctx); n != population || err != nil {
			t.Errorf("Len is %d, %v", n, err)
		}
	})
}
