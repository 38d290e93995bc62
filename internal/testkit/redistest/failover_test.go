package redistest

import (
	"context"
	"testing"
)

func TestFailoverKeepsOnlyWhatWasReplicated(t *testing.T) {
	for name, start := range map[string]func(testing.TB) *Failover{
		"sentinel": StartSentinel,
		"cluster":  func(t testing.TB) *Failover { return StartReplicatedCluster(t, "key") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := start(t)
			set := func(value string) {
				if err := f.Client().Set(t.Context(), "key", value, 0).Err(); err != nil {
					t.Fatal(err)
				}
			}
			set("kept")
			f.Lag()
			set("lost")
			f.Kill()
			await(t, "the replica to serve", func(ctx context.Context) bool { return f.Client().Get(ctx, "key").Err() == nil })
			if got := f.Client().Get(t.Context(), "key").Val(); got != "kept" {
				t.Errorf("the new master holds %q, want the value from before the lag", got)
			}
		})
	}
}
