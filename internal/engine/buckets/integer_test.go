package buckets

import (
	"math"
	"slices"
	"strings"
	"testing"
)

// lengthBounds holds the least number of each length from 2 to 9. These are stored, and must never change.
var lengthBounds = []uint64{
	0x80, 0x2080, 0x10_2080, 0x1010_2080, 0x10_1010_2080, 0x810_1010_2080, 0x20_0810_1010_2080, 0x720_0810_1010_2080,
}

// boundaryIntegers lists, in order, the numbers around each change of length and each power of two.
func boundaryIntegers() []uint64 {
	all := []uint64{math.MaxUint64 - 1, math.MaxUint64}
	for _, bound := range lengthBounds {
		all = append(all, bound-2, bound-1, bound, bound+1)
	}
	for bit := range 64 {
		all = append(all, 1<<bit-1, 1<<bit, 1<<bit+1)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func TestIntegersAtEveryBoundary(t *testing.T) {
	t.Parallel()
	previous := ""
	for _, n := range boundaryIntegers() {
		stored := string(appendInteger(nil, n))
		longerThanOne, _ := slices.BinarySearch(lengthBounds, min(n, math.MaxUint64-1)+1)
		if len(stored) != 1+longerThanOne || int(integerLengths[stored[0]]) != len(stored) {
			t.Fatalf("%#x is stored as %x, want %d bytes and a first byte that says so", n, stored, 1+longerThanOne)
		}
		if got, ok := parseInteger(stored); got != n || !ok {
			t.Errorf("%#x comes back as %#x, %t", n, got, ok)
		}
		if stored <= previous {
			t.Errorf("%#x is stored as %x, and a smaller number as %x", n, stored, previous)
		}
		previous = stored
	}
}

func TestEveryFirstByteStartsIntegers(t *testing.T) {
	t.Parallel()
	for first, length := range integerLengths {
		for _, fill := range []string{"\x00", "\xff"} {
			stored := string([]byte{byte(first)}) + strings.Repeat(fill, int(length)-1)
			n, ok := parseInteger(stored)
			tooLarge := length == longestInteger && fill == "\xff"
			if ok == tooLarge || ok && string(appendInteger(nil, n)) != stored {
				t.Errorf("%x is read as %#x, %t", stored, n, ok)
			}
		}
	}
}

func TestTheIntegerAfterTheGreatestIsRefused(t *testing.T) {
	t.Parallel()
	stored := appendInteger(nil, math.MaxUint64)
	stored[len(stored)-1]++
	if n, ok := parseInteger(string(stored)); ok {
		t.Errorf("%x is read as %#x", stored, n)
	}
}
