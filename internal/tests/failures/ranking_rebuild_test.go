package failures

import (
	"context"
	"fmt"
	"maps"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

// startsScan matches the first command of a scan of a ranking's shards.
func startsScan(args []string) bool { return args[0] == "HGETALL" && strings.HasSuffix(args[1], ":0") }

// wantScans checks the number of scans that a client has begun since the last check.
func wantScans(t *testing.T, sent *redistest.Recorder, least, most int) {
	t.Helper()
	scans := slices.DeleteFunc(sent.Take(), func(args []string) bool { return !startsScan(args) })
	if len(scans) < least || len(scans) > most {
		t.Errorf("there were %d scans, want %d to %d", len(scans), least, most)
	}
}

// watchedPodium is a second client of a podium, whose commands are counted and can be held up.
type watchedPodium struct {
	*Podium
	rdb   redis.UniversalClient
	proxy *redistest.Proxy
	sent  *redistest.Recorder
}

func watchPodium(t *testing.T, rdb redis.UniversalClient, options ...shard.Option) watchedPodium {
	t.Helper()
	proxy := redistest.NewProxy(t)
	client := proxy.Client(rdb)
	sent := redistest.Record(client)
	return watchedPodium{open(t, client, OpenPodium, options...), client, proxy, sent}
}

// goTop asks for the top in another goroutine, and compares it with the model as that is at the call.
func (s scores) goTop(ctx context.Context, group *errgroup.Group, r ranked) {
	want := s.sorted(highestFirst)[:podiumKeep]
	group.Go(func() error {
		got, err := r.Top(ctx, podiumKeep)
		if err == nil && !slices.Equal(got, want) {
			return fmt.Errorf("the top is %v, want %v", got, want)
		}
		return err
	})
}

// removeLeaders removes the n highest scores.
func (s scores) removeLeaders(t *testing.T, r ranked, n int) {
	t.Helper()
	for _, leader := range s.sorted(highestFirst)[:n] {
		check(t, errOf(r.Remove(t.Context(), leader.Key)))
		delete(s, leader.Key)
	}
}

// timeToJoin is time enough for callers to reach a rebuild that is held up.
const timeToJoin = 300 * time.Millisecond

func TestConcurrentCallsShareARebuild(t *testing.T) {
	t.Parallel()
	const callers = 50
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		podium, model := fillPodium(t, rdb)
		askTogether := func(p watchedPodium) {
			held := p.proxy.Hold(startsScan)
			var group errgroup.Group
			for range callers {
				model.goTop(t.Context(), &group, p)
			}
			<-held.Applied()
			time.Sleep(timeToJoin)
			held.Release()
			check(t, group.Wait())
		}
		model.removeLeaders(t, podium, 2*podiumKeep)

		// A reader can use only a scan that began after its call, so it takes two if all arrive in time.
		reader := watchPodium(t, rdb, shard.ReadOnly())
		askTogether(reader)
		wantScans(t, reader.sent, 2, callers/3)

		writer := watchPodium(t, rdb)
		askTogether(writer)
		wantScans(t, writer.sent, 1, 1)
	})
}

func TestACallThatJoinsARebuildSeesEarlierWrites(t *testing.T) {
	t.Parallel()
	for name, options := range map[string][]shard.Option{"writer": nil, "reader": {shard.ReadOnly()}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rdb := redistest.Start(t).Client()
			podium, model := fillPodium(t, rdb)
			deleteLike(t, rdb, "podium::??????:[1-9]*")
			for id := range model {
				if _, err := podium.Score(t.Context(), id); err != nil {
					delete(model, id)
				}
			}
			deleteLike(t, rdb, "podium:*:top")
			p := watchPodium(t, rdb, options...)
			held := p.proxy.Hold(startsScan)
			var group errgroup.Group
			group.Go(func() error { return errOf(p.Top(t.Context(), podiumKeep)) })
			<-held.Applied()
			// The scan has read the first shard, which is the only one with entries.
			for id := range model {
				model[id] += 1000
			}
			check(t, podium.SetMany(t.Context(), maps.All(model)))
			model.goTop(t.Context(), &group, p)
			time.Sleep(timeToJoin)
			held.Release()
			check(t, group.Wait())
		})
	}
}

func TestAnEndRecoversThoughItsCallersGiveUp(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		podium, model := fillPodium(t, rdb)
		model.removeLeaders(t, podium, 2*podiumKeep)
		p := watchPodium(t, rdb)
		held := p.proxy.Hold(startsScan)
		ctx, cancel := context.WithCancel(t.Context())
		var group errgroup.Group
		model.goTop(ctx, &group, p)
		<-held.Applied()
		cancel()
		release := time.AfterFunc(5*time.Second, held.Release)
		wantError(t, "Top", group.Wait(), context.Canceled)
		if !release.Stop() {
			t.Error("Top waited for the scan after its context had ended")
		}
		held.Release()
		model.expect(t, p)
		wantScans(t, p.sent, 1, 1)
	})
}

func TestAnEndStaysUsableWhileItIsRebuilt(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		podium, model := fillPodium(t, rdb)
		model.removeLeaders(t, podium, 2*podiumKeep-2)
		builder := watchPodium(t, rdb)
		held := builder.proxy.Hold(startsScan)
		var group errgroup.Group
		group.Go(func() error { return errOf(builder.Top(ctx, podiumKeep)) })
		<-held.Applied()

		// The end takes the low score, but must not pass it off as one of the highest.
		model[1], model[2] = 5000, 3
		check(t, podium.SetMany(ctx, maps.All(scores{1: model[1], 2: model[2]})))
		reader := watchPodium(t, rdb, shard.ReadOnly())
		model.expectEnd(t, reader.Top, highestFirst, 3)
		wantScans(t, reader.sent, 0, 0)
		model.expectEnd(t, reader.Top, highestFirst, 4)
		wantScans(t, reader.sent, 1, 1)

		held.Release()
		check(t, group.Wait())
		model.expect(t, reader)
		wantScans(t, reader.sent, 0, 0)
	})
}

func TestARebuildEndsWithItsClient(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		_, model := fillPodium(t, rdb)
		deleteLike(t, rdb, "podium:*:top")
		p := watchPodium(t, rdb)
		held := p.proxy.Hold(startsScan)
		ctx, cancel := context.WithCancel(t.Context())
		var group errgroup.Group
		// Goroutines inherit the label, which tells them from those of other tests.
		pprof.Do(ctx, pprof.Labels("test", t.Name()), func(ctx context.Context) { model.goTop(ctx, &group, p) })
		<-held.Applied()
		cancel()
		if !rebuilding(t) {
			t.Error("no goroutine is rebuilding")
		}
		check(t, p.rdb.Close())
		_ = group.Wait() // Either the context or the client ended first.
		for began := time.Now(); rebuilding(t); time.Sleep(10 * time.Millisecond) {
			if time.Since(began) > 30*time.Second {
				t.Fatal("the rebuild outlives its client")
			}
		}
	})
}

// rebuilding reports whether a goroutine that has the test's name as a label is in a ranking's engine.
func rebuilding(t *testing.T) bool {
	t.Helper()
	var profile strings.Builder
	check(t, pprof.Lookup("goroutine").WriteTo(&profile, 1))
	return slices.ContainsFunc(strings.Split(profile.String(), "\n\n"), func(stack string) bool {
		return strings.Contains(stack, t.Name()+`"`) && strings.Contains(stack, "engine/ranking.")
	})
}

func TestADamagedEndIsRebuilt(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		sent := redistest.Record(rdb)
		podium, model := fillPodium(t, rdb)
		top := keysLike(t, rdb, "podium:*:top")[0]
		for _, damage := range []func(){
			func() { check(t, rdb.ZRemRangeByRank(ctx, top, 0, 0).Err()) },
			func() { check(t, rdb.ZAdd(ctx, top, redis.Z{Score: -1000, Member: "foreign"}).Err()) },
			func() { model.removeLeaders(t, podium, 2*podiumKeep-2) },
		} {
			damage()
			model.expect(t, podium)
			model.expect(t, podium)
			wantScans(t, sent, 1, 1)
		}
	})
}
