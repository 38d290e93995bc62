package layout_test

import (
	"bytes"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/shardgen/shardgen/runtime/layout"
)

func TestBitsAgreeWithABigInteger(t *testing.T) {
	const size = 12
	rng := rand.NewChaCha8([32]byte{})
	for width := 1; width <= 64; width++ {
		for offset := 0; offset+width <= 8*size; offset++ {
			buf, v := make([]byte, size), rng.Uint64()
			_, _ = rng.Read(buf)
			model := new(big.Int).SetBytes(buf)
			for bit := range width {
				model.SetBit(model, 8*size-offset-width+bit, uint(v>>bit&1))
			}
			layout.PutBits(buf, offset, width, v)
			if want := model.FillBytes(make([]byte, size)); !bytes.Equal(buf, want) {
				t.Fatalf("%d bits of %x at %d gave %x; want %x", width, v, offset, buf, want)
			}
			if got, want := layout.GetBits(buf, offset, width), v&(1<<width-1); got != want {
				t.Fatalf("%d bits at %d of %x are %x; want %x", width, offset, buf, got, want)
			}
		}
	}
}
