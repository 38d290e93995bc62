package templates

import (
	"math"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// testKeys lists distinct keys at the edges of what the collection takes. Integers ascend.
func testKeys(c *model.Collection) []jen.Code {
	if c.Key == nil {
		return nil
	}
	if c.Key.Type == layout.Composite && traitsOf(c).Key == kind.Digest {
		return edgeKeys(c.Key)[:1] // For some types of parts, the hashes of the others would collide with its own.
	}
	if traitsOf(c).Key != kind.DenseID {
		return edgeKeys(c.Key)
	}
	var ids []jen.Code
	for _, id := range slices.Compact([]int64{0, min(1, c.Spec.Capacity-1), c.Spec.Capacity - 1}) {
		ids = append(ids, number(id))
	}
	return ids
}

// edgeKeys lists three distinct values of a key type. Unless that is composite, their hashes collide in no
// unique, hll or Bloom filter, however small, which the generated tests rely on.
func edgeKeys(k *model.Key) []jen.Code {
	if k.Type == layout.Composite {
		return edgeComposites(k)
	}
	t := keytype.Of(k.Type)
	switch t.Class {
	case keytype.Integer:
		return edgeIntegers(t)
	case keytype.Text:
		return []jen.Code{jen.Lit(""), jen.Lit("a:{b}*\x00"), jen.Lit("a key that is longer than the 64 bytes that a compact hash allows a field")}
	case keytype.UUID:
		return []jen.Code{keyType(k).Values(), keyType(k).Values(jen.Id("15: 1")), keyType(k).Values(jen.Id("0: 255"))}
	case keytype.None:
	}
	panic(unsupportedKey(k))
}

// edgeComposites gives each part each of its edge values once, and neighbouring parts different ones.
func edgeComposites(k *model.Key) []jen.Code {
	keys := make([]jen.Code, 3)
	for n := range keys {
		keys[n] = keyType(k).ValuesFunc(func(g *jen.Group) {
			for i, p := range k.Parts {
				g.Add(member(p.Field, edgeKeys(p.Key)[(i+n)%len(keys)]))
			}
		})
	}
	return keys
}

func edgeIntegers(t keytype.Type) []jen.Code {
	spare := 64 - t.Bits
	if t.Signed {
		return []jen.Code{number(int64(math.MinInt64) >> spare), number(0), number(int64(math.MaxInt64) >> spare)}
	}
	return []jen.Code{number(0), number(1), number(uint64(math.MaxUint64) >> spare)}
}
