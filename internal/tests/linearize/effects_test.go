package linearize

import "cmp"

// An effect is what an operation does to a key's value, and what it answers. Zero is no entry.
type effect func(value, arg int64) (next, answer int64)

func read(value, _ int64) (next, answer int64)   { return value, value }
func write(_, arg int64) (next, answer int64)    { return arg, 0 }
func erase(_, _ int64) (next, answer int64)      { return 0, 0 }
func remove(value, _ int64) (next, answer int64) { return 0, number(value != 0) }
func add(value, arg int64) (next, answer int64)  { return value + arg, value + arg }

func insert(value, arg int64) (next, answer int64) {
	return cmp.Or(value, arg), number(value == 0)
}

// scramble commutes with nothing, so an update that ran on a stale value shows.
func scramble(value, arg int64) (next, answer int64) {
	next = (value*31+arg)%1_000_003 + 1
	return next, next
}

func scrambleIfPresent(value, arg int64) (next, answer int64) {
	if value == 0 {
		return 0, 0
	}
	return scramble(value, arg)
}

func number(flag bool) int64 {
	if flag {
		return 1
	}
	return 0
}
