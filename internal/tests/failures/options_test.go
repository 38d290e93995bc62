package failures

import (
	"strings"
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

func TestAGracePeriodOfZeroOrLessIsTheDefault(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	for _, period := range []time.Duration{-time.Second, 0, time.Nanosecond, time.Hour} {
		open(t, rdb, OpenTotals, shard.WithNamespace(period.String()), shard.WithGracePeriod(period))
		manifest, err := rdb.Get(t.Context(), period.String()+":totals::meta:manifest").Result()
		check(t, err)
		if strings.Contains(manifest, `"grace"`) != (period > 0) {
			t.Errorf("a period of %s gave the manifest %.150s", period, manifest)
		}
	}
}
