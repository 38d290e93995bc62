package shard

import "testing"

func TestAnUnwatchedCallCostsNothing(t *testing.T) {
	c := collection[int]{watchers: new(settings).watchers()}
	caller := t.Context()
	allocations := testing.AllocsPerRun(10, func() {
		var err error
		ctx, w := c.watch(caller, "Get", 1)
		defer w.end(&err)
		if ctx != caller || !w.began.IsZero() {
			t.Error("the call has replaced its context, or read the clock")
		}
	})
	if allocations != 0 {
		t.Errorf("the call allocates %v times", allocations)
	}
}
