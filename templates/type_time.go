package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

type timeCoder struct{ fixedOnly }

func (timeCoder) goType(*model.Field) *jen.Statement { return jen.Qual("time", "Time") }

func (c timeCoder) zero(f *model.Field) jen.Code { return c.goType(f).Values() }

func (timeCoder) hasCode() bool { return true }

func (timeCoder) encode(f storedField) []jen.Code {
	return f.encodeScaled("TimeCode", timeUnit(f.Layout))
}

func (timeCoder) decode(f storedField) []jen.Code {
	value := inLayout("TimeOf").Call(f.local("code"), timeUnit(f.Layout), number(f.Layout.Min))
	return append(f.loadCode(), f.assign(value))
}

func (timeCoder) build(_ storedField, target, in *jen.Statement) jen.Code {
	return target.Op("=").Add(in.Dot("Time"))
}

// durationConstants names the constant of package time for each unit except the day, which has none.
var durationConstants = map[string]string{
	"ns": "Nanosecond", "us": "Microsecond", "ms": "Millisecond", "s": "Second", "m": "Minute", "h": "Hour",
}

func timeUnit(l *layout.Field) jen.Code {
	if l.Unit == "d" {
		return jen.Lit(24).Op("*").Qual("time", "Hour")
	}
	return jen.Qual("time", durationConstants[l.Unit])
}
