package route

import "github.com/shardgen/shardgen/runtime/layout"

const (
	// DeadlineBytes is what an entry that expires stores beside its record: a big-endian count of ticks since 1970.
	DeadlineBytes = 5
	// tick is in milliseconds.
	tick = 10
)

// AppendDeadline appends a time in Unix milliseconds, rounded up to a tick.
func AppendDeadline(dst []byte, deadline int64) []byte {
	var stored [DeadlineBytes]byte
	layout.PutBits(stored[:], 0, 8*DeadlineBytes, uint64((deadline+tick-1)/tick))
	return append(dst, stored[:]...)
}

// ParseDeadline returns the time, in Unix milliseconds, that some bytes start with.
func ParseDeadline(stored []byte) int64 {
	return tick * int64(layout.GetBits(stored, 0, 8*DeadlineBytes))
}
