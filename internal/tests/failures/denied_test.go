package failures

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// connectAs creates a user from the arguments of ACL SETUSER, and returns a client that logs in as that user.
func connectAs(t *testing.T, rdb redis.UniversalClient, name, password string, rules ...string) redis.UniversalClient {
	t.Helper()
	check(t, redistest.EachMaster(t.Context(), rdb, func(ctx context.Context, node *redis.Client) error {
		return node.ACLSetUser(ctx, name, append([]string{"reset"}, rules...)...).Err()
	}))
	user := redis.NewUniversalClient(&redis.UniversalOptions{Addrs: addresses(rdb), Username: name, Password: password})
	t.Cleanup(func() {
		check(t, user.Close())
		check(t, redistest.EachMaster(context.Background(), rdb, func(ctx context.Context, node *redis.Client) error {
			return node.ACLDelUser(ctx, name).Err()
		}))
	})
	return user
}

// connectWithout returns a client that may send anything but some commands.
func connectWithout(t *testing.T, rdb redis.UniversalClient, commands ...string) redis.UniversalClient {
	t.Helper()
	rules := []string{"on", ">secret", "~*", "+@all"}
	for _, command := range commands {
		rules = append(rules, "-"+command)
	}
	return connectAs(t, rdb, "restricted", "secret", rules...)
}

// startWithout starts a server that does not know some commands.
func startWithout(t *testing.T, commands ...string) *redistest.Server {
	t.Helper()
	var args []string
	for _, command := range commands {
		args = append(args, "--rename-command", command, "")
	}
	return redistest.Start(t, args...)
}

// eachWithout runs test where some commands are denied by an ACL, and where they are unknown.
func eachWithout(t *testing.T, commands []string, test func(*testing.T, redis.UniversalClient)) {
	t.Helper()
	t.Run("denied", func(t *testing.T) {
		redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) { test(t, connectWithout(t, rdb, commands...)) })
	})
	t.Run("unknown", func(t *testing.T) { test(t, startWithout(t, commands...).Client()) })
}

func TestStatsSaysWhatTheServerDoesNotTell(t *testing.T) {
	t.Parallel()
	for _, commands := range [][]string{{"memory"}, {"object"}, {"memory", "object"}} {
		t.Run(strings.Join(commands, " and "), func(t *testing.T) {
			eachWithout(t, commands, func(t *testing.T, rdb redis.UniversalClient) {
				for _, spec := range slices.Concat(workloadSpecs(""), partitionedSpecs("-parts", monday, 0)[:1]) {
					w := spec.open(t, rdb)
					check(t, w.write(t.Context()))
					check(t, w.Maintain(t.Context()))
					stats, err := w.Stats(t.Context())
					check(t, err)
					if stats.Entries == 0 || stats.Shards == 0 || stats.BytesUnknown != (stats.Bytes == 0) ||
						stats.BytesUnknown != slices.Contains(commands, "memory") ||
						stats.PromotedUnknown != (slices.Contains(commands, "object") && stats.Storage != shard.Buckets) {
						t.Errorf("the %s has %+v", spec.Name, stats)
					}
				}
			})
		})
	}
}

func TestStatsGivesNoPartialSum(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		m := openMovable(t, connectWithout(t, rdb), movableSpec(layout.Map))
		check(t, m.put(t.Context(), evens))
		oneMaster := redis.NewClient(&redis.Options{Addr: addresses(rdb)[0]})
		defer oneMaster.Close()
		check(t, oneMaster.ACLSetUser(t.Context(), "restricted", "-memory").Err())
		if stats := m.expect(t, evens); stats.Bytes != 0 || !stats.BytesUnknown {
			t.Errorf("Stats gave %+v", stats)
		}
	})
}

func TestMaintainGrowsWithoutEncodings(t *testing.T) {
	t.Parallel()
	eachWithout(t, []string{"memory", "object"}, func(t *testing.T, rdb redis.UniversalClient) {
		keys := ids(2000, 1)
		for _, kind := range growingKinds {
			spec := movableSpec(kind)
			spec.Capacity, spec.ShardSize = 100, 0
			m := openMovable(t, rdb, spec, briefGrace)
			check(t, m.put(t.Context(), keys))
			check(t, m.Maintain(t.Context()))
			m.expectFit(t, keys)
		}

		// These are within their capacity, but their pieces overfill the shards.
		spec := *_Notes_spec
		spec.Capacity = 192
		notes, err := shard.OpenMap(t.Context(), rdb, &spec, shard.TextKeys[string](), _Notes_codec, briefGrace)
		check(t, err)
		check(t, notes.SetMany(t.Context(), each(tags(190), longNote+longNote)))
		check(t, notes.Maintain(t.Context()))
		if stats, err := notes.Stats(t.Context()); stats.Shards <= 2 || stats.Capacity != spec.Capacity || err != nil {
			t.Errorf("the notes have %+v, %v", stats, err)
		}
	})
}

// stopBefore is a hook that stops a server when the first command with some name is about to be sent.
type stopBefore struct {
	name   string
	server *redistest.Server
}

func (stopBefore) DialHook(next redis.DialHook) redis.DialHook { return next }

func (stopBefore) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

func (h stopBefore) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, commands []redis.Cmder) error {
		if slices.ContainsFunc(commands, func(c redis.Cmder) bool { return c.Name() == h.name }) {
			h.server.Stop()
		}
		return next(ctx, commands)
	}
}

func TestAnOutageIsNotAnUnknownFigure(t *testing.T) {
	t.Parallel()
	for name, call := range map[string]func(context.Context, movable) error{
		"Stats":    func(ctx context.Context, m movable) error { return errOf(m.Stats(ctx)) },
		"Maintain": func(ctx context.Context, m movable) error { return m.Maintain(ctx) },
	} {
		server := startWithout(t, "memory")
		rdb := redis.NewClient(&redis.Options{Addr: server.Addr, MaxRetries: -1, DialerRetries: 1})
		defer rdb.Close()
		m := openMovable(t, rdb, movableSpec(layout.Map), shard.WithRetryPeriod(time.Millisecond))
		check(t, m.put(t.Context(), evens))
		rdb.AddHook(stopBefore{"object", server})
		if err := call(t.Context(), m); err == nil {
			t.Errorf("%s succeeded although the server stopped", name)
		}
	}
}
