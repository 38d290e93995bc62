package schema

import (
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

const fieldsExample = "`fields: {user: uint64, page: string}`"

// readKeyParts reads the fields of a composite key. Every other key must have been read, since a part may
// name a later one.
func (c *checker) readKeyParts(k *keyDecl) {
	before := c.report.Len()
	defer c.trackProblems(&k.decl)()
	n := k.fields.Value
	if n.Type != source.Mapping && !n.Empty() {
		n.Errorf("fields gives each part a name and a type, as in %s", fieldsExample)
		return
	}
	pairs := n.Pairs("fields")
	switch {
	case c.report.Len() > before:
	case len(pairs) == 0:
		k.fields.Key.Errorf("%s has no parts; give it at least two, as in %s", k, fieldsExample)
	case len(pairs) < keytype.MinParts:
		k.fields.Key.Errorf("%s has only one part; add another, or give the key that part's type, as in `%s: uint64`", k, k.text)
	case len(pairs) > keytype.MaxParts:
		k.fields.Key.Errorf("%s has %d parts, and the limit is %d; join some in one string", k, len(pairs), keytype.MaxParts)
		return
	}
	for _, pair := range pairs {
		p := c.readKeyPart(pair)
		k.parts = append(k.parts, p)
		k.bad = k.bad || p.bad
	}
}

// readKeyPart reads `type` or `{type: type, was: name}`.
func (c *checker) readKeyPart(pair source.Pair) *partDecl {
	const flatten = "list its parts here, among the others"
	p := &partDecl{decl: c.declare("part", pair.Key)}
	defer c.trackProblems(&p.decl)()
	n := pair.Value
	if n.Type == source.Mapping {
		o := n.AdvisedObject(pair.Key, p.String(), map[string]string{"fields": flatten}, "type", "was")
		if hasFields(n) {
			return p
		}
		n = o.Need("type", "uint64")
		p.was = readWas(o.Get("was"))
	}
	switch key := c.keyOf(n, "the type of "+p.String()); {
	case key == nil:
		p.bad = true
	case key.Type == layout.Composite:
		n.Errorf("%s cannot be the composite key %s; %s", p, source.Quote(n.Text), flatten)
	default:
		p.key = key
		p.typ = string(key.Type)
	}
	return p
}

// hasFields reports whether n, which may be nil, is written as the declaration of a composite key.
func hasFields(n *source.Node) bool {
	isFields := func(setting source.Pair) bool { return setting.Key.Text == "fields" }
	return n != nil && n.Type == source.Mapping && slices.ContainsFunc(n.Pairs("a key"), isFields)
}

// nameKey claims the names of a composite key's fields.
func (c *checker) nameKey(_ *scope, k *keyDecl) *model.Key {
	if k.out.Type != layout.Composite {
		return k.out
	}
	k.out.PartsVar = model.Helper(k.goName, "parts")
	members := newScope(&c.report, k.goName, "String")
	for _, p := range k.parts {
		if p.goName != "" {
			k.out.Parts = append(k.out.Parts, model.KeyPart{Field: members.claim(&p.decl, p.goName), Doc: p.doc, Key: p.key})
		}
	}
	return k.out
}

// partsOfKey returns the parts of a collection's key, and nil unless that is composite.
func (c *checker) partsOfKey(d *collectionDecl) []*partDecl {
	for _, k := range c.keys.all {
		if k.out == d.key {
			return k.parts
		}
	}
	return nil
}
