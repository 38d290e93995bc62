package failures

import (
	"testing"
	"time"
)

// eventually waits for what a deadline or another process brings about.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > 30*time.Second {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// outliveAMillisecond waits until the entries that were given that long have expired.
func outliveAMillisecond() {
	time.Sleep(20 * time.Millisecond) // A deadline is rounded up by at most 10 ms.
}

// untilInTime is for a test that must do some work before a real deadline, which no fixed time ensures
// on a busy machine. It calls attempt with twice the time until attempt reports that the time was enough.
// The test fails if none was, so it cannot pass without having reached its subject.
func untilInTime(t *testing.T, first time.Duration, attempt func(allowed time.Duration) (inTime bool)) {
	t.Helper()
	for allowed := first; !attempt(allowed) && !t.Failed(); allowed *= 2 {
		if allowed > 30*time.Second {
			t.Fatalf("the work did not fit into %v", allowed)
		}
		t.Logf("%v was too short; trying again", allowed)
	}
}
