package records_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

var errUnlucky = errors.New("legacy is 7")

// byHand makes the step one with no reverse, which fails where legacy is 7.
func (s site) byHand() {
	step := &s.v2.Earlier[0]
	step.Manual, step.Up = true, shard.Conversion(codecOf(s.t, s.v1), codecOf(s.t, s.v2), func(p person) (person, error) {
		if p.Legacy == 7 {
			return p, errUnlucky
		}
		return p, nil
	})
}

// dump is every key and its serialized value.
func (s site) dump() map[string]string {
	var mu sync.Mutex
	all := map[string]string{}
	must(s.t, redistest.EachMaster(s.t.Context(), s.rdb, func(ctx context.Context, node *redis.Client) error {
		mu.Lock()
		defer mu.Unlock()
		keys, err := node.Keys(ctx, "*").Result()
		for i := 0; err == nil && i < len(keys); i++ {
			all[keys[i]], err = node.Dump(ctx, keys[i]).Result()
		}
		return err
	}))
	return all
}

func TestWritesKeepADroppedFieldUntilOlderProgramsAreShutOut(t *testing.T) {
	t.Parallel()
	eachKind(t, func(t *testing.T, s site) {
		ctx, older := t.Context(), s.open(s.v1)
		s.fill(older)
		newer, p := s.open(s.v2), person{Logins: 900, Team: 1, Name: s.name(150)}
		must(t, newer.Set(ctx, 1, p))
		must(t, newer.SetMany(ctx, maps.All(map[uint32]person{2: p})))
		_, err := newer.Update(ctx, 3, func(stored *person) error { *stored = p; return nil })
		must(t, err)
		p.Legacy = 5
		for key := range uint32(3) {
			got, err := older.Get(ctx, key+1)
			must(t, err)
			want(t, "what v1 reads", got, p)
		}

		must(t, newer.Migrate(ctx))
		for _, key := range []uint32{1, capacity - 1} {
			_, err = older.Get(ctx, key)
			wantError(t, err, shard.ErrLayoutMismatch)
			wantError(t, older.Set(ctx, key, p), shard.ErrLayoutMismatch)
		}
		wantError(t, older.Clear(ctx), shard.ErrLayoutMismatch)
	}, layout.Map, layout.Array)
}

func TestClearKeepsTheOlderLayout(t *testing.T) {
	t.Parallel()
	eachKind(t, func(t *testing.T, s site) {
		older := s.open(s.v1)
		s.fill(older)
		must(t, s.open(s.v2).Clear(t.Context()))
		wantAll(t, older, map[uint32]person{})
		people := s.fill(older)
		wantAll(t, s.open(s.v2), people)
	}, layout.Map, layout.Array)
}

func TestMigrateCrossesVersionsAndChangesCapacity(t *testing.T) {
	t.Parallel()
	eachKind(t, func(t *testing.T, s site) {
		people, v3 := s.fill(s.open(s.v1)), version(s.v1.Layout.Kind, 3, 40, 0, 30, 9)
		v3.Earlier = []layout.Earlier{{Layout: s.v1.Layout}, {Layout: s.v2.Layout}}
		must(t, s.open(v3).Migrate(t.Context(), shard.Capacity(10*capacity), shard.ShardSize(50)))

		v3.Earlier = nil
		newest := s.open(v3)
		people[9999] = person{Logins: 1 << 39}
		must(t, newest.Set(t.Context(), 9999, people[9999]))
		wantAll(t, newest, people)
	}, layout.Map, layout.Array)
}

func TestTrialAndDryRunWriteNothing(t *testing.T) {
	t.Parallel()
	eachKind(t, func(t *testing.T, s site) {
		s.byHand()
		ctx, older := t.Context(), s.open(s.v1)
		people, newer := s.fill(older), s.open(s.v2)
		wantError(t, newer.Set(ctx, 1, people[2]), shard.ErrMigrationPending, "no reverse")

		var last shard.Progress
		before := s.dump()
		must(t, s.open(s.v2, shard.ReadOnly()).Migrate(ctx, shard.DryRun(), shard.OnProgress(func(p shard.Progress) { last = p })))
		must(t, newer.Migrate(ctx, shard.DryRun()))
		want(t, "the last progress", last, shard.Progress{Trial: true, Done: 1, Entries: population})
		want(t, "the keys after DryRun", s.dump(), before)

		must(t, older.Set(ctx, 417, person{Legacy: 7}))
		before = s.dump()
		wantError(t, newer.Migrate(ctx, shard.DryRun()), errUnlucky, "key 417")
		wantError(t, newer.Migrate(ctx), errUnlucky, "key 417", "nothing was changed")
		_, err := newer.Get(ctx, 417)
		wantError(t, err, errUnlucky, "key 417")
		want(t, "the keys after a failed trial", s.dump(), before)

		_, err = newer.Delete(ctx, 417)
		must(t, errors.Join(err, newer.Migrate(ctx)))
		delete(people, 417)
		wantAll(t, newer, people)
	}, layout.Map, layout.Array)
}

func TestEntryThatFailsAfterTheTrialIsSetAside(t *testing.T) {
	t.Parallel()
	for _, finisher := range []string{"Migrate", "Maintain"} {
		t.Run(finisher, func(t *testing.T) {
			eachKind(t, func(t *testing.T, s site) {
				s.byHand()
				older, late := s.open(s.v1), person{Logins: 3, Legacy: 7, Name: s.name(170)}
				people, newer := s.fill(older), s.open(s.v2)
				ctx, stop := context.WithCancel(t.Context())
				defer stop()
				err := newer.Migrate(ctx, shard.RateLimit(30_000), shard.OnProgress(func(p shard.Progress) {
					if p.Trial && p.Entries == population {
						must(t, older.Set(ctx, 417, late))
					} else if !p.Trial && finisher == "Maintain" {
						stop()
					}
				}))
				if finisher == "Maintain" {
					wantError(t, err, context.Canceled)
					err = newer.Maintain(t.Context())
				}

				field := convert.ID(s.v1.Layout) + " 417"
				if err == nil || !strings.Contains(err.Error(), field) {
					t.Fatalf("want an error that names %q, got %v", field, err)
				}
				aside := strings.Fields(strings.SplitN(err.Error(), "the HASH ", 2)[1])[0]
				record, err := codecOf(t, s.v1).Append(late, nil)
				must(t, err)
				want(t, "what is set aside", s.rdb.HGetAll(t.Context(), aside).Val(), map[string]string{field: string(record)})
				want(t, "SetAside", stats(t, newer).SetAside, 1)
				delete(people, 417)
				wantAll(t, newer, people)
			}, layout.Map, layout.Array)
		})
	}
}

func TestPartitionsMigrateTogether(t *testing.T) {
	t.Parallel()
	in := func(c table, n int) table {
		if m, ok := c.(peopleMap); ok {
			return m.In(shard.Part{Text: fmt.Sprint(n)})
		}
		return c.(peopleArray).In(shard.Part{Text: fmt.Sprint(n)})
	}
	for name, finish := range map[string]func(table, context.Context, ...shard.MoveOption) error{"Migrate": table.Migrate, "Maintain": table.Maintain} {
		t.Run(name, func(t *testing.T) {
			eachKind(t, func(t *testing.T, s site) {
				s.byHand()
				s.v1.Layout.Partition = []layout.Part{{Name: "site", Type: "string"}}
				s.v2.Layout.Partition = s.v1.Layout.Partition
				ctx, older, newer := t.Context(), s.open(s.v1), s.open(s.v2)
				people, scored := s.fill(in(older, 0)), person{Score: 1}
				s.fill(in(older, 1))
				wantError(t, in(newer, 2).Set(ctx, 1, scored), shard.ErrMigrationPending)

				must(t, in(older, 1).Set(ctx, 999, person{Legacy: 7}))
				before := s.dump()
				wantError(t, newer.Migrate(ctx), errUnlucky, "key 999")
				want(t, "the keys after a failed trial", s.dump(), before)
				_, err := in(older, 1).Delete(ctx, 999)
				must(t, err)

				stopHalfWay(t, newer)
				_, err = in(older, 1).Get(ctx, 1)
				wantError(t, err, shard.ErrLayoutMismatch)
				wantAll(t, in(newer, 0), people)
				wantAll(t, in(newer, 1), people)
				must(t, in(newer, 3).Set(ctx, 1, scored))

				must(t, finish(newer, ctx))
				s.v2.Earlier = nil
				people[1] = scored
				for n := range 2 {
					must(t, in(newer, n).Set(ctx, 1, scored))
					wantAll(t, in(s.open(s.v2), n), people)
				}
			}, layout.Map, layout.Array)
		})
	}
}

func TestIncrementsOfBothVersionsAllCount(t *testing.T) {
	t.Parallel()
	eachKind(t, func(t *testing.T, s site) {
		s.v1.Layout.Value.Fields, s.v2.Layout.Value.Fields = s.v1.Layout.Value.Fields[:1], s.v2.Layout.Value.Fields[:1]
		ctx, older, newer := t.Context(), s.open(s.v1).(peopleMap), s.open(s.v2).(peopleMap)
		var writers sync.WaitGroup
		for _, m := range []peopleMap{older, newer, newer} {
			writers.Go(func() {
				for range 50 {
					if _, err := m.Incr(ctx, 1, 1); err != nil {
						t.Error(err)
					}
				}
			})
		}
		writers.Wait()
		_, err := newer.Incr(ctx, 1, 1000)
		wantError(t, err, shard.ErrMigrationPending)
		_, err = newer.Incr(ctx, 1, -151)
		wantError(t, err, shard.ErrOutOfRange)
		must(t, newer.Migrate(ctx))
		got, err := newer.Incr(ctx, 1, 1000)
		must(t, err)
		want(t, "the sum", got.Logins, 1150)
	}, layout.Map)
}

// gone waits for a key to expire.
func gone(t *testing.T, m peopleMap, key uint32) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		has, err := m.Has(t.Context(), key)
		must(t, err)
		if !has {
			return
		}
	}
	t.Fatalf("key %d does not expire", key)
}

func TestTimeToLiveAdded(t *testing.T) {
	t.Parallel()
	eachKind(t, func(t *testing.T, s site) {
		s.v2.Layout.Expires, s.v2.TTL = true, time.Hour
		ctx, people, newer := t.Context(), s.fill(s.open(s.v1)), s.open(s.v2).(peopleMap)
		must(t, newer.Set(ctx, 1, people[1]))
		wantError(t, newer.SetFor(ctx, 1, people[1], time.Minute), shard.ErrMigrationPending)
		stopHalfWay(t, newer)
		must(t, newer.SetFor(ctx, 1, people[1], time.Millisecond))
		gone(t, newer, 1)
		delete(people, 1)
		wantAll(t, newer, people)

		// The entries that are still to move get the time to live of the program that moves them.
		brief := *s.v2
		brief.TTL = time.Millisecond
		must(t, s.open(&brief).Migrate(ctx))
		time.Sleep(30 * time.Millisecond)
		if left := stats(t, newer).Entries; left < population/3 || left > 2*population/3 {
			t.Errorf("%d of %d entries are left, want about half", left, population)
		}
	}, layout.Map)
}

func TestTimeToLiveDropped(t *testing.T) {
	t.Parallel()
	eachKind(t, func(t *testing.T, s site) {
		s.v1.Layout.Expires, s.v1.TTL = true, time.Hour
		ctx, older := t.Context(), s.open(s.v1).(peopleMap)
		people, newer := s.fill(older), s.open(s.v2).(peopleMap)
		must(t, newer.Set(ctx, 2, people[2]))
		must(t, older.SetFor(ctx, 1, people[1], time.Millisecond))
		gone(t, newer, 1)
		delete(people, 1)
		wantAll(t, newer, people)
		stopHalfWay(t, newer)
		wantAll(t, newer, people)
		must(t, newer.Migrate(ctx))
		wantAll(t, newer, people)
	}, layout.Map)
}

func TestDeadlinesOutliveAMigration(t *testing.T) {
	t.Parallel()
	eachKind(t, func(t *testing.T, s site) {
		s.v1.Layout.Expires, s.v1.TTL, s.v2.Layout.Expires, s.v2.TTL = true, time.Hour, true, time.Hour
		ctx, older, newer := t.Context(), s.open(s.v1).(peopleMap), s.open(s.v2).(peopleMap)
		for key := range uint32(3) {
			must(t, older.SetFor(ctx, key, person{Name: s.name(100)}, time.Second))
		}
		must(t, newer.Set(ctx, 0, person{Logins: 1}))
		_, err := newer.Update(ctx, 1, func(p *person) error { p.Logins++; return nil })
		must(t, errors.Join(err, newer.Migrate(ctx)))
		gone(t, newer, 2)
		wantAll(t, newer, map[uint32]person{0: {Logins: 1}})
	}, layout.Map)
}
