package templates

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A site is a field as a generated codec sees it.
type site struct {
	*model.Field
	record *model.Record
	size   int // of the record's fixed-width part
}

// storedFields lists the fields in stored order.
func storedFields(r *model.Record) []site {
	byID := make(map[int]*model.Field, len(r.Fields))
	for _, f := range r.Fields {
		byID[f.Layout.ID] = f
	}
	sites, size := make([]site, len(r.Fields)), r.Layout.Size()
	for i := range r.Layout.Fields {
		sites[i] = site{byID[r.Layout.Fields[i].ID], r, size}
	}
	return sites
}

func fixedFields(r *model.Record) []site {
	return slices.DeleteFunc(storedFields(r), func(s site) bool { return s.Layout.Variable() })
}

func variableFields(r *model.Record) []site {
	return slices.DeleteFunc(storedFields(r), func(s site) bool { return !s.Layout.Variable() })
}

// scalarWords lists the words that hold any bit of a scalar field.
func scalarWords(fields []site) []word {
	var words []word
	for _, s := range fields {
		if s.scalar() {
			words = append(words, s.word(s.Layout.Offset), s.word(s.start()), s.word(s.start()+s.Layout.Bits-1))
		}
	}
	return slices.Compact(words)
}

func (s site) word(offset int) word { return word{offset / 64, min(8, s.size-offset/64*8)} }

func (s site) holdsBytes() bool {
	return s.Layout.Type == layout.String || s.Layout.Type == layout.Bytes || s.Layout.Type == layout.UUID
}

func (s site) scalar() bool { return s.Layout.Count == 0 && !s.holdsBytes() }

// start is the offset of the first element, past the presence bit.
func (s site) start() int {
	if s.Layout.Optional {
		return s.Layout.Offset + 1
	}
	return s.Layout.Offset
}

// position is the offset of the current element, counted in units of so many bits.
func (s site) position(unit int) *jen.Statement {
	if s.Layout.Count == 0 {
		return number(s.start() / unit)
	}
	index := jen.Id("i")
	if s.Layout.Bits != unit {
		index = number(s.Layout.Bits / unit).Op("*").Id("i")
	}
	if s.start() == 0 {
		return index
	}
	return number(s.start() / unit).Op("+").Add(index)
}

// aligned reports whether each element is a whole machine integer that starts on a byte.
func (s site) aligned() bool { return s.start()%8 == 0 && s.Layout.Bits == goBits(s.Layout.Bits) }

// presenceBit is the mask of an optional field's first bit within its byte.
func (s site) presenceBit() jen.Code { return jen.Id(fmt.Sprintf("%#x", 0x80>>(s.Layout.Offset%8))) }

func (s site) whole() *jen.Statement { return selectField(s.record, s.Field) }

// content is the field inside its Optional, if it has one.
func (s site) content() *jen.Statement {
	if s.Layout.Optional {
		return s.whole().Dot("Value")
	}
	return s.whole()
}

// element is the field's only element, or the one at index i.
func (s site) element() *jen.Statement {
	if s.Layout.Count > 0 {
		return s.content().Index(jen.Id("i"))
	}
	return s.content()
}

// each runs the code once for each element.
func (s site) each(code []jen.Code) []jen.Code {
	if s.Layout.Count == 0 {
		return code
	}
	return []jen.Code{jen.For(jen.Id("i").Op(":=").Range().Add(s.content())).Block(code...)}
}

// local names a variable that belongs to this field alone.
func (s site) local(role string) *jen.Statement { return jen.Id(role + s.Name) }

// path names the field in an error, as the descriptor-driven codec does.
func (s site) path() jen.Code {
	if s.record.Bare() {
		return jen.Lit(s.Layout.Name)
	}
	return jen.Lit(s.record.Name + "." + s.Layout.Name)
}

func recordPath(r *model.Record) jen.Code { return jen.Lit(cmp.Or(r.Name, "value")) }

func recordSize(r *model.Record) jen.Code {
	if r.SizeConst == "" {
		return jen.Lit(r.Layout.Size())
	}
	return jen.Id(r.SizeConst)
}

func (s site) scale() jen.Code { return jen.Id("1e" + strconv.Itoa(s.Layout.Places)) }

func (s site) tick() jen.Code {
	if s.Layout.Unit == "d" {
		return jen.Lit(24).Op("*").Qual("time", "Hour")
	}
	names := map[string]string{"ns": "Nanosecond", "us": "Microsecond", "ms": "Millisecond", "s": "Second", "m": "Minute", "h": "Hour"}
	return jen.Qual("time", names[s.Layout.Unit])
}

func inLayout(name string) *jen.Statement { return jen.Qual(layoutPath, name) }
