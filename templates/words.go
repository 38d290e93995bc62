package templates

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"
)

// A generated codec sees the fixed-width part of a record as big-endian words of 8 bytes, the last
// perhaps shorter, in the locals w0, w1 and so on. A scalar field lies in one word or two, and moves
// by constant shifts. The other fields, which have a count or hold bytes, go to and from the buffer.

// A word is one of those locals. Its value is in its low 8*size bits.
type word struct{ index, size int }

func (w word) id() *jen.Statement { return jen.Id("w" + strconv.Itoa(w.index)) }

// end is the offset of the first bit after the word.
func (w word) end() int { return 64*w.index + 8*w.size }

// scalarWords lists the words that hold any bit of a scalar field.
func scalarWords(fields []storedField) []word {
	var words []word
	for _, f := range fields {
		if f.isScalar() {
			words = append(words, f.wordAt(f.Layout.Offset), f.wordAt(f.start()), f.wordAt(f.start()+f.Layout.Bits-1))
		}
	}
	return slices.Compact(words)
}

// wordAt returns the word that holds the record's bit at offset.
func (f storedField) wordAt(offset int) word {
	index := offset / 64
	return word{index: index, size: min(8, f.recordSize-8*index)}
}

func declareWords(words []word) []jen.Code {
	if len(words) == 0 {
		return nil
	}
	names := make([]jen.Code, len(words))
	for i, w := range words {
		names[i] = w.id()
	}
	return []jen.Code{jen.Var().List(names...).Uint64()}
}

// A wordPart is 1, 2, 4 or 8 bytes of a word, which the processor moves at once.
type wordPart struct{ start, size, shift int }

func (w word) parts() []wordPart {
	var parts []wordPart
	left := w.size
	for size := 8; left > 0; size /= 2 {
		if size <= left {
			parts = append(parts, wordPart{start: 8*w.index + w.size - left, size: size, shift: 8 * (left - size)})
			left -= size
		}
	}
	return parts
}

func (w word) store() []jen.Code {
	var code []jen.Code
	for _, p := range w.parts() {
		code = append(code, storeBytes(number(p.start), p.size, shift(w.id(), ">>", p.shift)))
	}
	return code
}

func (w word) load() jen.Code {
	value := jen.Null()
	for i, p := range w.parts() {
		if i > 0 {
			value.Op("|")
		}
		value.Add(shift(loadBytes(number(p.start), p.size), "<<", p.shift))
	}
	return w.id().Op(":=").Add(value)
}

// storeBytes writes the low 1, 2, 4 or 8 bytes of a uint64 into b.
func storeBytes(start jen.Code, size int, value jen.Code) jen.Code {
	if size == 1 {
		return jen.Id("b").Index(start).Op("=").Byte().Call(value)
	}
	bits := strconv.Itoa(8 * size)
	if size < 8 {
		value = jen.Id("uint" + bits).Call(value)
	}
	return bigEndian("PutUint"+bits).Call(jen.Id("b").Index(start, jen.Empty()), value)
}

// loadBytes reads 1, 2, 4 or 8 bytes of src as a uint64.
func loadBytes(start jen.Code, size int) *jen.Statement {
	if size == 1 {
		return jen.Uint64().Call(jen.Id("src").Index(start))
	}
	value := bigEndian("Uint" + strconv.Itoa(8*size)).Call(jen.Id("src").Index(start, jen.Empty()))
	if size < 8 {
		return jen.Uint64().Call(value)
	}
	return value
}

func bigEndian(method string) *jen.Statement {
	return jen.Qual("encoding/binary", "BigEndian").Dot(method)
}

func shift(value jen.Code, op string, by int) *jen.Statement {
	if by == 0 {
		return jen.Add(value)
	}
	return jen.Add(value).Op(op).Lit(by)
}

func mask(bits int) *jen.Statement { return jen.Id(fmt.Sprintf("%#x", uint64(1)<<bits-1)) }
