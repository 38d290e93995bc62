package conformance

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

// retention is that of every partitioned collection in the schema.
const (
	day       = 24 * time.Hour
	retention = 7 * day
)

var (
	today   = time.Now().UTC().Truncate(day)
	longAgo = today.Add(-retention - day)
)

// siteDay is the underlying type of each generated partition key.
type siteDay = struct {
	Site string
	Day  time.Time
}

var (
	written = []siteDay{{"a", today}, {"a", today.Add(-day)}, {"a:b", today}, {"{}", today}, {"*", today}, {"", today}}
	idle    = siteDay{"idle", today} // only ever read
	expired = siteDay{"a", longAgo}
)

type dailyRepository[P, Key any] interface {
	collection
	In(site string, day time.Time) P
	Partitions(context.Context) ([]Key, error)
}

// partitions is a model for each partition, and one client's way to them.
type partitions struct {
	*run
	begun map[siteDay]bool
	in    func(siteDay) machine
}

// daily makes a subject of a collection that is partitioned by site and day.
func daily[V, P any, Key ~siteDay, R dailyRepository[P, Key]](open opener[V, R], version V, k kind[P]) subject {
	return func(r *run) func(...shard.Option) machine {
		begun, models := map[siteDay]bool{}, map[siteDay]func(P) machine{idle: k(r), expired: k(r)}
		for _, key := range written {
			models[key] = k(r)
		}
		return func(options ...shard.Option) machine {
			repo := got(open(r.ctx, r.rdb, version, options...)).must(r)
			p := partitions{run: r, begun: begun, in: func(key siteDay) machine {
				return models[key](repo.In(key.Site, momentOf(r, key.Day)))
			}}
			return p.machine(repo, func() (keys []siteDay) {
				for _, key := range got(repo.Partitions(r.ctx)).must(r) {
					keys = append(keys, siteDay(key))
				}
				return keys
			})
		}
	}
}

// momentOf returns some time of a UTC day, in some zone.
func momentOf(r *run, start time.Time) time.Time {
	return start.Add(pick(r, 0, day/2, day-1)).In(time.FixedZone("", pick(r, 0, -12*3600, 19800, 14*3600)))
}

func (p partitions) machine(repo collection, list func() []siteDay) machine {
	steps := map[string]func(){
		"Clear one":         func() { p.in(pick(p.run, idle, pick(p.run, written...))).clear() },
		"Maintain one":      func() { p.ok(p.in(pick(p.run, idle, expired, pick(p.run, written...))).repo.Maintain(p.ctx)) },
		"past the deadline": func() { p.fails(p.in(expired).write(), shard.ErrExpired) },
	}
	for name := range p.in(idle).steps {
		steps[name] = func() { p.begin(pick(p.run, written...)).steps[name]() }
	}
	return machine{
		steps: steps,
		compare: func() {
			listed := list()
			seen := map[siteDay]bool{}
			for _, key := range listed {
				seen[key] = true
			}
			got(seen, nil).is(p.run, p.begun)
			got(len(listed), nil).is(p.run, len(p.begun))
			p.compare(got(repo.Stats(p.ctx)).must(p.run))
			p.checkDeadlines()
		},
		write: func() error { return p.in(pick(p.run, idle, written[0])).write() },
		clear: func() {
			p.ok(repo.Clear(p.ctx))
			got(got(repo.Stats(p.ctx)).must(p.run).Shards, nil).is(p.run, 0)
			for _, key := range written {
				p.in(key).clear() // for the model
			}
		},
		repo:      repo,
		lastID:    p.in(idle).lastID,
		partition: func() machine { return p.in(pick(p.run, append([]siteDay{idle, expired}, written...)...)) },
	}
}

// begin takes steps in a new partition until it has an entry, from when on it must be listed.
func (p partitions) begin(key siteDay) machine {
	m := p.in(key)
	for tries := 0; !p.begun[key]; tries++ {
		if tries == 200 {
			p.Fatalf("%s: the partition %v stays empty", p.step, key)
		}
		m.steps[pick(p.run, slices.Sorted(maps.Keys(m.steps))...)]()
		if got(m.repo.Stats(p.ctx)).must(p.run).Entries > 0 {
			p.begun[key] = true
		}
	}
	return m
}

// compare checks every partition, and that the collection's figures are the sums of theirs.
func (p partitions) compare(all shard.Stats) {
	var entries, shards int64
	for _, key := range append([]siteDay{idle, expired}, written...) {
		m := p.in(key)
		m.compare()
		stats := got(m.repo.Stats(p.ctx)).must(p.run)
		entries, shards = entries+stats.Entries, shards+stats.Shards
		got(stats.Partitions == 1, nil).is(p.run, p.begun[key])
	}
	got([]int64{all.Entries, all.Shards, all.Partitions}, nil).is(p.run, []int64{entries, shards, int64(len(p.begun))})
}

// checkDeadlines expects each key of a partition to expire with it, and the collection's own never.
// What a blob has replaced may go sooner.
func (p partitions) checkDeadlines() {
	for key, deadline := range p.deadlines() {
		segments := strings.Split(key, ":")
		site, date, ok := strings.Cut(segments[len(segments)-3], ",")
		want := int64(-1)
		if ok {
			want = got(time.Parse(time.DateOnly, date)).must(p.run).Add(day + retention).UnixMilli()
		} else if !strings.HasSuffix(key, "::meta:manifest") && !strings.HasSuffix(key, "::meta:partitions") {
			p.Fatalf("%s: %s is in no partition", p.step, key)
		}
		sooner := ok && strings.Contains(key, "files:") && !strings.Contains(key, ":meta:") && deadline != -1 && deadline < want
		if deadline != want && !sooner || site == idle.Site {
			p.Fatalf("%s: %s expires at %d; want %d, and no key of an idle partition", p.step, key, deadline, want)
		}
	}
}

// deadlines returns every key of the servers with its PEXPIRETIME.
func (r *run) deadlines() map[string]int64 {
	var mu sync.Mutex
	deadlines := map[string]int64{}
	r.ok(redistest.EachMaster(r.ctx, r.rdb, func(ctx context.Context, node *redis.Client) error {
		mu.Lock()
		defer mu.Unlock()
		keys, err := node.Keys(ctx, "*").Result()
		for i := 0; i < len(keys) && err == nil; i++ {
			deadlines[keys[i]], err = node.Do(ctx, "PEXPIRETIME", keys[i]).Int64()
		}
		return err
	}))
	return deadlines
}
