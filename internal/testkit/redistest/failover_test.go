package redistest_test

import (
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
)

func TestFailoverKeepsOnlyWhatWasReplicated(t *testing.T) {
	t.Parallel()
	t.Run("sentinel", func(t *testing.T) {
		t.Parallel()
		checkLaggingFailover(t, redistest.StartSentinel(t))
	})
	t.Run("cluster", func(t *testing.T) {
		slow.Test(t)
		t.Parallel()
		checkLaggingFailover(t, redistest.StartReplicatedCluster(t, "key"))
	})
}

func checkLaggingFailover(t *testing.T, f *redistest.Failover) {
	must(t, f.Client().Set(t.Context(), "key", "kept", 0))
	f.Lag()
	must(t, f.Client().Set(t.Context(), "key", "lost", 0))
	f.Kill()
	for began := time.Now(); f.Client().Get(t.Context(), "key").Err() != nil; time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			t.Fatal("gave up waiting for the replica to serve")
		}
	}
	if got := f.Client().Get(t.Context(), "key").Val(); got != "kept" {
		t.Errorf("the new master holds %q, want the value from before the lag", got)
	}
}
