package failures

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/buckets"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// callsOf counts the calls of a command on some servers, whether by scripts or by clients.
func callsOf(t *testing.T, rdb redis.UniversalClient, command string) (total int) {
	t.Helper()
	var mu sync.Mutex
	check(t, redistest.EachMaster(t.Context(), rdb, func(ctx context.Context, node *redis.Client) error {
		stats, err := node.Info(ctx, "commandstats").Result()
		_, line, _ := strings.Cut(stats, "cmdstat_"+command+":calls=")
		digits, _, _ := strings.Cut(line, ",")
		calls, _ := strconv.Atoi(digits) // There is no line before the first call.
		mu.Lock()
		defer mu.Unlock()
		total += calls
		return err
	}))
	return total
}

// A meter sends a client's commands one at a time, and asks the server how many list elements each has read.
type meter struct {
	t     *testing.T
	admin *redis.Client

	mu   sync.Mutex
	most int
}

func startMetered(t *testing.T) (*redis.Client, *meter) {
	t.Helper()
	server := redistest.Start(t)
	rdb := server.Client()
	m := &meter{t: t, admin: server.Client()}
	rdb.AddHook(m)
	return rdb, m
}

func (m *meter) DialHook(next redis.DialHook) redis.DialHook { return next }

func (m *meter) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		return m.measure(cmd, func() error { return next(ctx, cmd) })
	}
}

func (m *meter) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) (first error) {
		for i, cmd := range cmds {
			first = cmp.Or(first, m.measure(cmd, func() error { return next(ctx, cmds[i:i+1]) }))
		}
		return first
	}
}

func (m *meter) measure(cmd redis.Cmder, send func() error) error {
	if !strings.HasPrefix(cmd.Name(), "eval") {
		return send()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	before := callsOf(m.t, m.admin, "lindex")
	err := send()
	m.most = max(m.most, callsOf(m.t, m.admin, "lindex")-before)
	return err
}

// expectAtMost wants no script of a call to read more than some buckets.
func (m *meter) expectAtMost(buckets int, what string, call func()) {
	m.t.Helper()
	m.most = 0
	call()
	if m.most > buckets {
		m.t.Errorf("a script of %s read %d buckets, want at most %d", what, m.most, buckets)
	}
}

func TestNoScriptWalksManyFullBuckets(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb, meter := startMetered(t)
	m := openNumbers(t, rdb, numberSpec(layout.Buckets, 10))
	keys := currentOf(t, rdb).inBucket(0, buckets.MaxEntries)
	check(t, m.SetMany(ctx, recordsOf(keys)))
	some := keys[:100]
	meter.expectAtMost(25, "SetMany", func() { check(t, m.SetMany(ctx, each(some, int64(1)))) })
	meter.expectAtMost(25, "DeleteMany", func() {
		if n, err := m.DeleteMany(ctx, some); n != int64(len(some)) || err != nil {
			t.Errorf("DeleteMany gave %d, %v", n, err)
		}
	})
	expectEntries(t, m, numbersOf(keys[len(some):]), nil)
}

func TestNoScriptReadsALongBucketAgainAndAgain(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb, meter := startMetered(t)
	m := openTexts(t, rdb, expiring(textSpec(route.MaxBucketRecord, 10)))
	g := currentOf(t, rdb)
	keys := g.inBucket(0, 12)
	long, short := keys[:4], keys[4:]
	want := textsOf(long, route.MaxBucketRecord)
	check(t, m.SetMany(ctx, inOrder(long, want)))
	meter.expectAtMost(2, "SetMany", func() { check(t, m.SetMany(ctx, each(short, "short"))) })
	meter.expectAtMost(2, "GetMany", func() { check(t, errOf(m.GetMany(ctx, keys))) })
	meter.expectAtMost(2, "DeleteMany", func() { check(t, errOf(m.DeleteMany(ctx, short))) })
	expectEntries(t, m, want, keys[:1])

	check(t, rdb.LSet(ctx, g.firstShard(), 0, noiseBytes(1, 1<<20)).Err())
	meter.expectAtMost(2, "DeleteMany in a damaged bucket", func() {
		wantError(t, "DeleteMany", errOf(m.DeleteMany(ctx, keys)), shard.ErrCorrupt)
	})
}

func TestNoScriptPurgesAWholeOverfullShard(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb, meter := startMetered(t)
	m := openNumbers(t, rdb, expiring(numberSpec(layout.Buckets, 20_000)))
	g := currentOf(t, rdb)
	keys := g.inFirstShard(16_000)
	check(t, m.SetMany(ctx, recordsOf(keys)))
	lean := g.bucketLengths(t, rdb)
	setExpired(t, m, g.inBucket(g.Buckets-1, buckets.MaxEntries)[buckets.MaxEntries-1])
	meter.expectAtMost(g.Buckets/2, "Maintain", func() { check(t, m.Maintain(ctx)) })
	if !slices.Equal(g.bucketLengths(t, rdb), lean) {
		t.Error("the purge did not come to the last bucket")
	}
}
