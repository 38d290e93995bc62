package sample

import (
	"math"
	"math/rand/v2"
	"net/netip"

	"github.com/shardgen/shardgen/runtime/layout"
)

// ipCoder makes up the bytes of an address.
type ipCoder struct{ bytesCoder }

var addressLengths = []int{0, 4, 16}

func address(text string) layout.Value {
	return layout.Value{Bytes: string(netip.MustParseAddr(text).AsSlice())}
}

func (ipCoder) pick(_ *layout.Field, p picker) layout.Value {
	return pickBytes(p, uint64(addressLengths[p.upTo(2)]), 0, math.MaxUint8)
}

func (ipCoder) bounds(*layout.Field) []layout.Value {
	return []layout.Value{{}, address("0.0.0.0"), address("::"), address("::ffff:192.0.2.1"), address("2001:db8::1")}
}

func (ipCoder) pastBounds(*layout.Field) []layout.Value { return nil }

func (ipCoder) random(_ *layout.Field, rng *rand.Rand) layout.Value {
	return layout.Value{Bytes: string(randomBytes(rng, addressLengths[rng.IntN(3)]))}
}

func (ipCoder) typical(*layout.Field) layout.Value { return address("192.0.2.1") }
