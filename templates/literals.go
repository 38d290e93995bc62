package templates

import (
	"slices"

	"github.com/dave/jennifer/jen"
)

func member(name string, value jen.Code) jen.Code { return jen.Id(name).Op(":").Add(value) }

// The five functions below return nil for a zero value, which jennifer leaves out of a list.

func flagMember(name string, value bool) jen.Code {
	if !value {
		return nil
	}
	return member(name, jen.True())
}

func textMember(name, value string) jen.Code {
	if value == "" {
		return nil
	}
	return member(name, jen.Lit(value))
}

func numberMember[T int | int64 | uint32](name string, value T) jen.Code {
	if value == 0 {
		return nil
	}
	return member(name, number(value))
}

func textsMember(name string, values []string) jen.Code {
	if len(values) == 0 {
		return nil
	}
	return member(name, jen.Index().String().Add(texts(values)))
}

func listMember(name, typ string, items []jen.Code) jen.Code {
	if len(items) == 0 {
		return nil
	}
	return member(name, jen.Index().Add(inLayout(typ)).Add(onePerLine(items...)))
}

// texts prints a long list ten to a line, so that a reader can count to a code.
func texts(values []string) jen.Code {
	var rows []jen.Code
	for row := range slices.Chunk(values, 10) {
		rows = append(rows, jen.ListFunc(func(g *jen.Group) {
			for _, value := range row {
				g.Lit(value)
			}
		}))
	}
	if len(rows) == 1 {
		return jen.Values(rows...)
	}
	return onePerLine(rows...)
}

// onePerLine is the braced part of a composite literal.
func onePerLine(items ...jen.Code) jen.Code {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, items...)
}
