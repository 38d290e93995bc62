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
}{{"hash-max-listpack-entries", 512}, {"hash-max-listpack-value", route.FieldBytes}, {"set-max-intset-entries", 512}}

func (e *exam) servers(ctx context.Context) error {
	masters, err := wire.Masters(ctx, e.rdb)
	for i := 0; err == nil && i < len(masters); i++ {
		err = e.server(ctx, masters[i])
	}
	return err
}

func (e *exam) server(ctx context.Context, master *redis.Client) error {
	p := patient{exam: e, name: master.Options().Addr}
	set := func(name, value string) string { return "run on that server: CONFIG SET " + name + " " + value }

	config, configErr := master.ConfigGet(ctx, "*max*").Result()
	info, infoErr := master.InfoMap(ctx, "memory").Result()
	for _, err := range []error{configErr, infoErr} {
		if _, refused := errors.AsType[redis.Error](err); err != nil && !refused {
			return err
		}
	}
	for _, limit := range limits {
		if value, err := strconv.ParseInt(config[limit.name], 10, 64); err != nil {
			e.skip("the encoding limits: CONFIG GET is not available")
		} else if value < limit.least {
			p.find("encoding-limit", fmt.Sprintf("%s is %d, so shards will not stay compact", limit.name, value),
				set(limit.name, strconv.FormatInt(limit.least, 10)))
		}
	}
	memory := info["Memory"]
	switch policy := cmp.Or(config["maxmemory-policy"], memory["maxmemory_policy"]); {
	case policy == "":
		e.skip("the eviction policy: neither CONFIG GET nor INFO is available")
	case strings.HasPrefix(policy, "allkeys") || strings.HasPrefix(policy, "volatile") && e.expiring:
		p.find("eviction", "maxmemory-policy is "+policy+", and a shard that is evicted reads as empty", set("maxmemory-policy", "noeviction"))
	}
	used, err := strconv.ParseFloat(memory["used_memory"], 64)
	if limit, _ := strconv.ParseFloat(memory["maxmemory"], 64); err != nil {
		e.skip("the memory in use: INFO is not available")
	} else if limit > 0 && used > 0.9*limit {
		p.find("memory", fmt.Sprintf("%.0f%% of maxmemory is in use; at 100%% writes and moves fail", 100*used/limit),
			set("maxmemory", strconv.FormatFloat(1.5*used, 'f', 0, 64)))
	}
	return nil
}

func (e *exam) skip(what string) {
	if !slices.Contains(e.Unchecked, what) {
		e.Unchecked = append(e.Unchecked, what)
	}
}
