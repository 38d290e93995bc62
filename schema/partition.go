package schema

import (
	"cmp"
	"maps"
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/lock"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// partDecl is one coordinate of a partition, or one part of a composite key.
type partDecl struct {
	decl
	typ string     // as in layout.Part
	key *model.Key // nil for a time part
}

var timeParts = []string{"hour", "day", "month"}

func (p *partDecl) isTime() bool { return slices.Contains(timeParts, p.typ) }

const partTypesInWords = "string, uint8 to uint64, int8 to int64, hour, day, month or a name under `keys:`"

// readPartition reads partition and retention, which every kind but the cache takes.
func (c *checker) readPartition(d *collectionDecl, o *source.Object) {
	before := c.report.Len()
	n := o.Get("partition")
	if n != nil && n.Type != source.Mapping && !n.Empty() {
		n.Errorf("partition gives each part a name and a type, as in `partition: {day: day}` or `partition: {site: string, day: day}`")
		return
	}
	pairs := n.Pairs("partition")
	switch {
	case len(pairs) > maxParts:
		o.Key("partition").Errorf("the partition has %d parts, and the limit is %d; join some in one string", len(pairs), maxParts)
		return
	case n != nil && len(pairs) == 0 && c.report.Len() == before:
		o.Key("partition").Errorf("the partition has no parts; give it one, such as `partition: {day: day}`, or leave it out")
	}
	var timePart *partDecl
	valid := o.Complete && c.report.Len() == before
	for _, pair := range pairs {
		p := c.readPart(pair)
		d.parts = append(d.parts, p)
		valid = valid && !p.bad
		d.bad = d.bad || p.bad
		if p.isTime() && timePart != nil {
			pair.Key.Errorf("%s is a second time part, after %q; keep only the shorter, which already tells the longer", p, timePart.text)
		} else if p.isTime() {
			timePart = p
		}
	}
	d.spec.Retention = readDuration(o.Get("retention"), "retention")
	if o.Get("retention") != nil && timePart == nil && valid {
		o.Key("retention").Errorf("retention counts from the end of a partition's hour, day or month; add such a part, as in `partition: {day: day}`")
	}
}

// readPart reads `type` or `{type: type, was: name}`.
func (c *checker) readPart(pair source.Pair) *partDecl {
	p := &partDecl{decl: c.declare("part", pair.Key)}
	n := pair.Value
	defer c.trackProblems(&p.decl)()
	if n.Type == source.Mapping {
		o := n.Object(pair.Key, p.String(), "type", "was")
		n = o.Need("type", "string")
		p.was = readWas(o.Get("was"))
	}
	c.resolvePart(p, n)
	p.bad = p.bad || p.typ == ""
	return p
}

func (c *checker) resolvePart(p *partDecl, n *source.Node) {
	name, ok := n.Word("the type of " + p.String())
	if !ok {
		return
	}
	switch named := c.keys.byName[name]; {
	case slices.Contains(timeParts, name):
		p.typ = name
	case slices.Contains(keyTypes, name) || named != nil:
		c.resolveKeyPart(p, n)
	case name == "time" || otherNames[name] == "time" || name == "week" || name == "year" || name == "minute":
		n.Errorf("%q is not a part type; time is split by hour, day or month", name)
	case !c.partial:
		advice := "use " + partTypesInWords
		if !isBuiltinType(name) {
			advice = c.report.Hint(name, concat(slices.Values(keyTypes), slices.Values(timeParts), maps.Keys(c.keys.byName)), advice)
		}
		n.Errorf("%s is not a part type; %s", source.Quote(name), cmp.Or(sizedKeyHint(name), advice))
	}
}

// resolveKeyPart resolves a part whose type is a key type, plain or named.
func (c *checker) resolveKeyPart(p *partDecl, n *source.Node) {
	p.key = c.keyOf(n, "the type of "+p.String())
	if p.key == nil {
		return
	}
	if p.key.Type == layout.Composite {
		n.Errorf("a part cannot be a composite key; give the partition a part for each field of %s", source.Quote(n.Text))
		return
	}
	switch keytype.Of(p.key.Type).Class {
	case keytype.Integer, keytype.Text:
		p.typ = string(p.key.Type)
	case keytype.UUID:
		n.Errorf("a part cannot be a uuid; use string, and pass the uuid's text")
	case keytype.None:
		panic("schema: a declared key has no type")
	}
}

// lockedParts gives each part of d's partition, or of its key, the history of the locked part with its name.
func (c *checker) lockedParts(d *collectionDecl, declared []*partDecl, locked []layout.Part) []layout.Part {
	defer c.trackProblems(&d.decl)()
	var entries []*lock.History
	for _, old := range locked {
		entries = append(entries, &lock.History{Name: old.Name, Was: slices.Clone(old.Was)})
	}
	found := match(&c.report, declared, entries)
	var parts []layout.Part
	for _, p := range declared {
		h := found[&p.decl]
		if h == nil {
			h = &lock.History{}
		}
		bind(h, &p.decl)
		parts = append(parts, layout.Part{Name: h.Name, Was: h.Was, Type: p.typ})
	}
	return parts
}
