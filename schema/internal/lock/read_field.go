package lock

import (
	"math"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// fields reads the lines of a value's fields. A line belongs to the last field before it whose depth is one less.
func (r *reader) fields(value *layout.Record, lines []*source.Node) {
	open := []*layout.Record{value} // by depth
	for _, n := range lines {
		o := object(n, "depth", "id", "name", "was", "type", "enum", "parent", "record", "added", "offset", "bits", "count", "optional", "min", "max", "places", "unit")
		depth := o.number(optional, "depth", 1, layout.MaxDepth)
		if depth >= len(open) {
			n.Errorf("the field before this one has no field within it")
			return
		}
		f := r.field(o)
		open[depth].Fields = append(open[depth].Fields, f)
		open = open[:depth+1]
		if f.Inner != nil {
			open = append(open, f.Inner)
		}
	}
}

func (r *reader) field(o mapping) layout.Field {
	small := func(key string) int { return o.number(optional, key, 1, maxNumber) }
	h := o.history()
	f := layout.Field{
		ID: small("id"), Name: h.Name, Was: h.Was, Type: layout.Type(o.text(required, "type")),
		Offset: small("offset"), Bits: small("bits"), Count: small("count"), Optional: o.Get("optional").IsTrue("optional"),
		Places: small("places"), Unit: o.text(optional, "unit"), Parent: small("parent"), Added: o.Get("added").IsTrue("added"),
	}
	f.Min, _ = o.Get("min").Int("min", math.MinInt64, math.MaxInt64)
	f.Max, _ = o.Get("max").Int("max", math.MinInt64, math.MaxInt64)
	if id := o.text(optional, "enum"); id != "" {
		f.Enum = &layout.Labels{Name: id}
		if e := r.enums[id]; r.intact() && (e == nil || (e.By == "") != (f.Parent == 0)) {
			o.Get("enum").Errorf("no enum of this form has the id %s", source.Quote(id))
		}
	}
	if id := o.text(optional, "record"); id != "" || f.Type.HasInner() {
		f.Inner = &layout.Record{Name: id}
		if r.intact() && f.Type == layout.Nested && !r.records[id] {
			o.node.Errorf("no record has the id %s", source.Quote(id))
		}
	}
	return f
}
