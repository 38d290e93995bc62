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

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
)

// limits are the stock settings that shards are sized for.
var limits = []struct {
	name  string
	least int64
}{
	{"hash-max-listpack-entries", 512},
	{"hash-max-listpack-value", route.FieldBytes},
	{"set-max-intset-entries", 512},
}

func (e *exam) checkServers(ctx context.Context) error {
	masters, err := wire.Masters(ctx, e.rdb)
	if err != nil {
		return err
	}
	for _, master := range masters {
		if err := e.checkServer(ctx, master); err != nil {
			return err
		}
	}
	return nil
}

// checkServer goes on with what it has if the server refuses CONFIG or INFO.
func (e *exam) checkServer(ctx context.Context, master *redis.Client) error {
	config, err := master.ConfigGet(ctx, "*max*").Result()
	if err != nil && !refused(err) {
		return err
	}
	info, err := master.InfoMap(ctx, "memory").Result()
	if err != nil && !refused(err) {
		return err
	}
	memory := info["Memory"]
	server := subject{exam: e, name: master.Options().Addr}
	server.checkEncodingLimits(config)
	server.checkEviction(cmp.Or(config["maxmemory-policy"], memory["maxmemory_policy"]))
	server.checkMemory(memory)
	return nil
}

// refused reports whether an error is the server's reply, and not a failure to reach the server.
func refused(err error) bool {
	_, ok := errors.AsType[redis.Error](err)
	return ok
}

func (s subject) checkEncodingLimits(config map[string]string) {
	for _, limit := range limits {
		value, err := strconv.ParseInt(config[limit.name], 10, 64)
		if err != nil {
			s.skip("the encoding limits: CONFIG GET is not available")
			continue
		}
		if value < limit.least {
			s.report("encoding-limit", fmt.Sprintf("%s is %d, so shards will not stay compact", limit.name, value),
				configSet(limit.name, strconv.FormatInt(limit.least, 10)))
		}
	}
}

func (s subject) checkEviction(policy string) {
	switch {
	case policy == "":
		s.skip("the eviction policy: neither CONFIG GET nor INFO is available")
	case strings.HasPrefix(policy, "allkeys") || strings.HasPrefix(policy, "volatile") && s.expiring:
		s.report("eviction", "maxmemory-policy is "+policy+", and a shard that is evicted reads as empty",
			configSet("maxmemory-policy", "noeviction"))
	}
}

func (s subject) checkMemory(info map[string]string) {
	used, err := strconv.ParseFloat(info["used_memory"], 64)
	if err != nil {
		s.skip("the memory in use: INFO is not available")
		return
	}
	limit, _ := strconv.ParseFloat(info["maxmemory"], 64) // 0, which is no limit, if it is missing
	if limit > 0 && used > 0.9*limit {
		s.report("memory", fmt.Sprintf("%.0f%% of maxmemory is in use; at 100%% writes and moves fail", 100*used/limit),
			configSet("maxmemory", strconv.FormatFloat(1.5*used, 'f', 0, 64)))
	}
}

// configSet is the remedy of changing a server's setting.
func configSet(name, value string) string {
	return "run on that server: CONFIG SET " + name + " " + value
}

// skip notes once that something could not be checked.
func (e *exam) skip(what string) {
	if !slices.Contains(e.Unchecked, what) {
		e.Unchecked = append(e.Unchecked, what)
	}
}
