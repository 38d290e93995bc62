package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A record with `json: true` marshals by way of a second struct, which has the schema's names as tags, pointers for
// optional fields, and such a struct for each record within it. So nothing changes for any other type.

func emitJSON(f *jen.File, r *model.Record) {
	if r.HasJSON {
		emitJSONMethods(f, r)
	}
	if r.JSONType == "" {
		return
	}
	f.Type().Id(r.JSONType).StructFunc(func(g *jen.Group) {
		for _, field := range r.Fields {
			g.Id(field.Name).Add(jsonOf(field).typ).Tag(map[string]string{"json": field.Layout.Name})
		}
	}).Line()
	for _, d := range []direction{toJSON, fromJSON} {
		from, to := d.ends(jen.Id(r.Name), jen.Id(r.JSONType))
		var members []jen.Code
		for _, field := range r.Fields {
			members = append(members, member(field.Name, jsonOf(field).apply(d, jen.Id("v").Dot(field.Name))))
		}
		f.Func().Add(d.converter(r)).Params(jen.Id("v").Add(from)).Add(to).Block(jen.Return(jen.Add(to).Add(onePerLine(members...)))).Line()
	}
}

func emitJSONMethods(f *jen.File, r *model.Record) {
	data := jen.Index().Byte()
	declare(f, "MarshalJSON writes v under the names that the schema has. An absent field is null.",
		jen.Func().Params(jen.Id("v").Id(r.Name)).Id("MarshalJSON").Params().Params(data, jen.Error()).Block(
			jen.Return(jen.Qual("encoding/json", "Marshal").Call(toJSON.converter(r).Call(jen.Id("v"))))))
	declare(f, "UnmarshalJSON reads what MarshalJSON writes. A field that the JSON lacks keeps its value.",
		jen.Func().Params(jen.Id("v").Op("*").Id(r.Name)).Id("UnmarshalJSON").Params(jen.Id("text").Add(data)).Error().Block(
			jen.Id("tagged").Op(":=").Add(toJSON.converter(r)).Call(jen.Op("*").Id("v")),
			jen.Err().Op(":=").Qual("encoding/json", "Unmarshal").Call(jen.Id("text"), jen.Op("&").Id("tagged")),
			jen.Op("*").Id("v").Op("=").Add(fromJSON.converter(r)).Call(jen.Id("tagged")),
			jen.Return(jen.Qual(shardimplPath, "NameStruct").Call(jen.Err(), jen.Lit(r.Name)))))
}

// A direction is toward the struct with tags, or back. Its text starts the names of the runtime's functions.
type direction string

const (
	toJSON   direction = "To"
	fromJSON direction = "From"
)

// ends orders a field's own type and its type for JSON.
func (d direction) ends(own, tagged jen.Code) (from, to jen.Code) {
	if d == toJSON {
		return own, tagged
	}
	return tagged, own
}

func (d direction) converter(r *model.Record) *jen.Statement { return jen.Id(r.JSONType + string(d)) }

// A jsonValue is how one Go type appears in the struct with tags.
type jsonValue struct {
	own, typ jen.Code
	// convert returns an expression for a value on the other side. It is nil if the two sides are the same.
	convert func(d direction, v jen.Code) jen.Code
	// named returns a function that does the same. It is nil if there is none.
	named func(d direction) jen.Code
}

func (j jsonValue) apply(d direction, v jen.Code) jen.Code {
	switch {
	case j.named != nil:
		return jen.Add(j.named(d)).Call(v)
	case j.convert != nil:
		return j.convert(d, v)
	}
	return v
}

func (j jsonValue) isSame() bool { return j.convert == nil && j.named == nil }

// function is an expression for a function that converts one value.
func (j jsonValue) function(d direction) jen.Code {
	switch {
	case j.named != nil:
		return j.named(d)
	case j.isSame():
		return inImpl("Same")
	}
	from, to := d.ends(j.own, j.typ)
	return jen.Func().Params(jen.Id("v").Add(from)).Add(to).Values(jen.Return(j.convert(d, jen.Id("v"))))
}

// wrap is the value that holds j, and that a pair of the runtime's functions converts.
func (j jsonValue) wrap(own, typ jen.Code, function string) jsonValue {
	return jsonValue{own: own, typ: typ, convert: func(d direction, v jen.Code) jen.Code {
		return inImpl(string(d)+function).Call(v, j.function(d))
	}}
}

// jsonOf describes a whole field.
func jsonOf(f *model.Field) jsonValue {
	j := jsonOfElement(f)
	if f.Layout.Shape() == layout.FixedArray {
		j = j.repeated(f.Layout.Count)
	}
	if f.Layout.Optional {
		j = j.wrap(fieldType(f), jen.Op("*").Add(j.typ), "Pointer")
	}
	return j
}

func (j jsonValue) repeated(count int) jsonValue {
	array := jsonValue{own: jen.Index(jen.Lit(count)).Add(j.own), typ: jen.Index(jen.Lit(count)).Add(j.typ)}
	if j.isSame() {
		return array
	}
	array.convert = func(d direction, v jen.Code) jen.Code {
		_, to := d.ends(array.own, array.typ)
		return jen.Add(to).Call(inImpl("ToArray").Call(jen.Add(v).Index(jen.Op(":")), j.function(d)))
	}
	return array
}

func jsonOfElement(f *model.Field) jsonValue {
	own := elementType(f)
	switch {
	case f.Layout.Item() != nil:
		item := jsonOfItem(f.Inner.Fields[0])
		return item.wrap(own, jen.Index().Add(item.typ), "Array")
	case f.Inner != nil:
		return jsonValue{own: own, typ: jen.Id(f.Inner.JSONType), named: func(d direction) jen.Code { return d.converter(f.Inner) }}
	case f.Layout.Type == layout.JSON:
		return jsonValue{own: own, typ: own, named: func(direction) jen.Code { return inImpl("NilForNull") }}
	case f.Layout.Type == layout.Bytes && f.Layout.Variable() && f.Layout.Optional:
		return jsonValue{own: own, typ: own, named: func(d direction) jen.Code { return inImpl(string(d) + "Base64") }}
	}
	return jsonValue{own: own, typ: own}
}

// jsonOfItem keeps a list of small numbers from being written in base64.
func jsonOfItem(item *model.Field) jsonValue {
	if l := item.Layout; l.Type != layout.Uint || l.Bits > 8 || l.Count > 0 || l.Optional {
		return jsonOf(item)
	}
	j := jsonValue{own: elementType(item), typ: inImpl("Uint8")}
	j.convert = func(d direction, v jen.Code) jen.Code {
		_, to := d.ends(j.own, j.typ)
		return jen.Add(to).Call(v)
	}
	return j
}
