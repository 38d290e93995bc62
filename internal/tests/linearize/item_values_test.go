package linearize

import (
	"math/bits"
	"slices"
)

// A history has an integer for each value, and 0 for no entry. This file numbers the lists and the sets.

const (
	maxItems   = 5
	greatest   = 2000 // of a list's items, of which the least is 1
	maxMembers = 4    // which are the numbers below it, so that calls meet and Remove often takes the last
)

// listOf takes the digits of a number in a base that has no zero digit. So each list has one number.
func listOf(number int64) (list []uint16) {
	for ; number > 0; number = (number - 1) / greatest {
		list = append(list, uint16((number-1)%greatest+1))
	}
	slices.Reverse(list)
	return list
}

func numberOfList(list []uint16) (number int64) {
	for _, item := range list {
		number = number*greatest + int64(item)
	}
	return number
}

// itemsToPush gives each call one or two items, which no call near it has.
func itemsToPush(arg int64) []uint16 {
	first := uint16(2*arg%greatest + 1)
	return []uint16{first, first + 1}[:1+arg%2]
}

func push(value, arg int64) (next, answer int64) {
	list := append(listOf(value), itemsToPush(arg)...)
	return numberOfList(list[max(0, len(list)-maxItems):]), 0
}

// setOf has a member for each bit that is set in a number.
func setOf(number int64) (set []uint16) {
	for member := range uint16(maxMembers) {
		if number>>member&1 == 1 {
			set = append(set, member)
		}
	}
	return set
}

func numberOfSet(set []uint16) (number int64) {
	for _, member := range set {
		number |= 1 << member
	}
	return number
}

// writeSet stores a set that is not empty.
func writeSet(_, arg int64) (next, answer int64) { return arg%(1<<maxMembers-1) + 1, 0 }

// membersFor gives a call two members, which may be the same.
func membersFor(arg int64) []uint16 {
	return []uint16{uint16(arg % maxMembers), uint16(arg / maxMembers % maxMembers)}
}

func addMembers(value, arg int64) (next, answer int64) {
	added := numberOfSet(membersFor(arg)) &^ value
	return value | added, int64(bits.OnesCount64(uint64(added)))
}

func removeMembers(value, arg int64) (next, answer int64) {
	removed := numberOfSet(membersFor(arg)) & value
	return value &^ removed, int64(bits.OnesCount64(uint64(removed)))
}

func contains(value, arg int64) (next, answer int64) { return value, value >> membersFor(arg)[0] & 1 }
