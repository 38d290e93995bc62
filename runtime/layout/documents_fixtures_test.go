package layout_test

import (
	"github.com/shardgen/shardgen/runtime/layout"
)

func named(name string, f layout.Field) layout.Field { f.Name = name; return f }

func added(f layout.Field) layout.Field { f.Added = true; return f }

func upTo(typ layout.Type, limit int64) layout.Field { return layout.Field{Type: typ, Max: limit} }

// recordOf gives fields the ids 1 and up, and packs them.
func recordOf(name string, fields ...layout.Field) *layout.Record {
	packed := make([]layout.Field, len(fields))
	for i, f := range fields {
		f.ID = i + 1
		packed[i] = f
	}
	return &layout.Record{Name: name, Fields: layout.Pack(packed)}
}

func extensible(r *layout.Record) *layout.Record { r.Extensible = true; return r }

func nested(r *layout.Record) layout.Field {
	return layout.Field{Type: layout.Nested, Bits: r.FixedWidth(), Inner: r}
}

func listOf(limit int64, item layout.Field) layout.Field {
	return layout.Field{Type: layout.ListOf, Max: limit, Inner: recordOf("", named("value", item))}
}

func setOf(limit int64, item layout.Field) layout.Field {
	set := listOf(limit, item)
	set.Type = layout.SetOf
	return set
}

func point() layout.Field {
	return nested(recordOf("Point", named("x", sized(layout.Uint, 3)), named("y", sized(layout.Int, 2))))
}

func dependency() layout.Field {
	country := layout.Field{Type: layout.Enum, Bits: 3, Enum: countries()}
	return nested(recordOf("Dependency", named("name", upTo(layout.String, 5)), named("from", country)))
}

// document has every type and shape that a flat record lacks.
func document() *layout.Record {
	return recordOf("Document",
		named("md5", optional(sized(layout.Hex, 17))),
		named("corners", times(2, point())),
		named("size", sized(layout.Varuint, 0)),
		named("delta", optional(sized(layout.Varint, 0))),
		named("address", optional(sized(layout.IP, 0))),
		named("depends", listOf(3, dependency())),
		named("grid", listOf(2, listOf(3, optional(point())))),
		named("ids", setOf(4, sized(layout.Int, 9))),
		named("main", optional(dependency())),
		named("photo", optional(upTo(layout.Bytes, 4))),
		named("extra", upTo(layout.JSON, 9)),
	)
}

func mapOf(r *layout.Record) *layout.Layout {
	return &layout.Layout{Kind: layout.Map, Version: 1, Key: "string", Value: *r}
}
