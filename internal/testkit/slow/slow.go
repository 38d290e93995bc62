// Package slow is the one switch between the quick run of this module's tests and the whole of them:
//
//	go test ./...                          every suite, some at a smaller size or in part
//	SHARDGEN_SLOW_TESTS=1 go test ./...    everything, at full size
//
// CI does both.
package slow

import (
	"os"
	"testing"
)

// Variable is the environment variable that enables the slow tests when it is "1".
const Variable = "SHARDGEN_SLOW_TESTS"

// Enabled reports whether the slow tests run. Call it from a test, and not from a package variable's
// initializer: go test's result cache notices only the variables that are read while tests run.
func Enabled() bool { return os.Getenv(Variable) == "1" }

// Test marks t as slow, and so skips it unless the slow tests run.
func Test(t testing.TB) {
	t.Helper()
	if !Enabled() {
		t.Skipf("this test is slow: set %s=1 to run it", Variable)
	}
}

// Size returns full if the slow tests run, and quick otherwise.
func Size[N any](quick, full N) N {
	if Enabled() {
		return full
	}
	return quick
}
