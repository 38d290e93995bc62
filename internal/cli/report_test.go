package cli

import (
	"context"
	"fmt"
	"testing"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/wire"
)

func TestOnlyAnOutageOrCtrlCGetsAdviceOnResuming(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	rdb.AddHook(&cutOff{part: "lost"})
	client, err := wire.New(wire.Wrap(rdb))
	if err != nil {
		t.Fatal(err)
	}
	outage := client.Do(t.Context(), wire.Plain("get", "lost"))
	ended, cancel := context.WithCancel(t.Context())
	cancel()

	for _, c := range []struct {
		ctx  context.Context
		err  error
		want string
	}{
		{t.Context(), outage, fmt.Sprint(outage) + "; run it again"},
		{t.Context(), fault.ErrCorrupt, fault.ErrCorrupt.Error()},
		{ended, outage, "interrupted; run it again"},
		{ended, nil, "<nil>"},
	} {
		if got := fmt.Sprint(cutShort(c.ctx, c.err, "run it again")); got != c.want {
			t.Errorf("for %v, got %q, want %q", c.err, got, c.want)
		}
	}
}
