package schema

import (
	"fmt"
	"math/bits"
	"strconv"

	"github.com/shardgen/shardgen/runtime/layout"
)

type uintCoder struct{ noSettings }

func (uintCoder) traits() typeTraits {
	return typeTraits{names: integerNames("uint", 1), anyWidth: true, counter: true}
}

func (uintCoder) describe(f *layout.Field, _ lockNames) string { return fmt.Sprint("uint", f.Bits) }

func (uintCoder) goType(f *layout.Field, _ goNames) string { return goUint(f.Bits) }

// integerNames lists a name for each width from minBits to 64, such as uint25.
func integerNames(prefix string, minBits int) map[string]int {
	names := map[string]int{}
	for width := minBits; width <= 64; width++ {
		names[prefix+strconv.Itoa(width)] = width
	}
	return names
}

// goUint is the smallest unsigned Go type that holds so many bits.
func goUint(width int) string { return fmt.Sprint("uint", goBits(width)) }

// goBits is the size of the smallest Go integer that holds so many bits.
func goBits(width int) int { return max(8, 1<<bits.Len(uint(width-1))) }
