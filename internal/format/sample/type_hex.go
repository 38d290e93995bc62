package sample

import (
	"encoding/hex"
	"math/rand/v2"
	"strings"

	"github.com/shardgen/shardgen/runtime/layout"
)

// hexCoder makes up all of a field's digits, or none.
type hexCoder struct{ stringCoder }

func digitsOf(v layout.Value) layout.Value {
	return layout.Value{Bytes: hex.EncodeToString([]byte(v.Bytes))}
}

func (c hexCoder) pick(f *layout.Field, p picker) layout.Value {
	return digitsOf(c.bytesCoder.pick(f, p))
}

func (hexCoder) bounds(f *layout.Field) []layout.Value {
	return []layout.Value{{}, {Bytes: strings.Repeat("00", maxLength(f))}, {Bytes: strings.Repeat("ff", maxLength(f))}}
}

func (hexCoder) pastBounds(f *layout.Field) []layout.Value {
	rest := strings.Repeat("0", 2*maxLength(f)-1)
	return []layout.Value{{Bytes: rest}, {Bytes: rest + "000"}, {Bytes: rest + "A"}, {Bytes: rest + "g"}}
}

func (c hexCoder) random(f *layout.Field, rng *rand.Rand) layout.Value {
	return digitsOf(c.bytesCoder.random(f, rng))
}

func (c hexCoder) typical(f *layout.Field) layout.Value { return digitsOf(c.bytesCoder.typical(f)) }
