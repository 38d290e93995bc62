package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// limits are the stock settings that shards are sized for.
var limits = []struct {
	name  string
	least int64
}{
	{"hash-max-listpack-entries", route.CompactEntries},
	{"hash-max-listpack-value", route.FieldBytes},
	{"set-max-intset-entries", route.CompactEntries},
}

// stockLimits lists those settings in words.
func stockLimits() string {
	settings := make([]string, len(limits))
	for i, limit := range limits {
		settings[i] = fmt.Sprint(limit.name, " ", limit.least)
	}
	return strings.Join(settings, ", ")
}

// A server is a master that findings are about.
type server struct {
	subject
	hasConfig bool // it answers CONFIG
}

func (e *exam) checkServers(ctx context.Context) error {
	masters, err := wire.Masters(ctx, e.rdb)
	if err != nil {
		return err
	}
	for _, master := range masters {
		if err := e.checkServer(ctx, master, len(masters)); err != nil {
			return err
		}
	}
	return nil
}

// checkServer goes on with what it has if the server refuses CONFIG or INFO.
func (e *exam) checkServer(ctx context.Context, master *redis.Client, masters int) error {
	config, err := master.ConfigGet(ctx, "*max*").Result()
	if err != nil && !refused(err) {
		return err
	}
	info, err := master.InfoMap(ctx, "memory").Result()
	if err != nil && !refused(err) {
		return err
	}
	memory := info["Memory"]
	s := server{subject{exam: e, name: master.Options().Addr}, len(config) > 0}
	s.checkEncodingLimits(config)
	s.checkEviction(cmp.Or(config["maxmemory-policy"], memory["maxmemory_policy"]))
	s.checkMemory(memory, masters)
	return nil
}

// refused reports whether an error is the server's reply, and not a failure to reach the server.
func refused(err error) bool {
	_, ok := errors.AsType[redis.Error](err)
	return ok
}

// noteStorage notes whether a store depends on the limits of the compact encodings.
func (e *exam) noteStorage(traits kind.Traits, storage layout.Storage) {
	if storage == layout.Buckets {
		e.hasBuckets = true
	} else if traits.Placement == kind.ByHash || traits.Placement == kind.OwnKey {
		e.needsCompact = true
	}
}

func (s server) checkEncodingLimits(config map[string]string) {
	if s.hasBuckets && !s.needsCompact {
		return
	}
	for _, limit := range limits {
		value, err := strconv.ParseInt(config[limit.name], 10, 64)
		if err != nil {
			s.skip("the encoding limits: CONFIG GET is not available")
			continue
		}
		if value < limit.least {
			s.report("encoding-limit", fmt.Sprintf("%s is %d, so shards will not stay compact", limit.name, value),
				s.change(limit.name, strconv.FormatInt(limit.least, 10)))
		}
	}
}

func (s server) checkMemory(info map[string]string, masters int) {
	used, err := strconv.ParseFloat(info["used_memory"], 64)
	if err != nil {
		s.skip("the memory in use: INFO is not available")
		return
	}
	limit, _ := strconv.ParseFloat(info["maxmemory"], 64) // 0, which is no limit, if it is missing
	if limit > 0 && used > 0.9*limit {
		needed := strconv.FormatFloat(1.5*used, 'f', 0, 64)
		s.report("memory", fmt.Sprintf("%.0f%% of maxmemory is in use; at 100%% writes and moves fail", 100*used/limit),
			"choose a larger size of the managed service, or set maxmemory to "+needed+" in the server's configuration"+
				s.orConfigSet("maxmemory", needed))
	}
	s.checkRoomForCaches(int64(used), int64(limit), masters)
}

// change is the remedy of changing a setting.
func (s server) change(name, value string) string {
	return "set " + name + " to " + value + " in the managed service's settings or the server's configuration" + s.orConfigSet(name, value)
}

// orConfigSet ends a remedy with the quicker way, where the server may allow that.
func (s server) orConfigSet(name, value string) string {
	if !s.hasConfig {
		return ""
	}
	return "; or, where it is allowed, run: CONFIG SET " + name + " " + value
}

// skip notes once that something could not be checked.
func (e *exam) skip(what string) {
	if !slices.Contains(e.Unchecked, what) {
		e.Unchecked = append(e.Unchecked, what)
	}
}
