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
	for period, stored := range map[time.Duration]bool{0: false, -time.Second: false, time.Nanosecond: true, time.Hour: true} {
		open(t, rdb, OpenTotals, shard.WithNamespace(period.String()), shard.WithGracePeriod(period))
		manifest, err := rdb.Get(t.Context(), period.String()+":totals::meta:manifest").Result()
		check(t, err)
		if strings.Contains(manifest, `"grace"`) != stored {
			t.Errorf("a period of %s gave the manifest %.150s", period, manifest)
		}
	}
}
