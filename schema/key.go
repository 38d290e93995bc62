package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

var keyTypes = keytype.Names()

const keyTypesInWords = "uint8, uint16, uint32, uint64, int8 to int64, string or uuid"

// sizedKeyHint suggests a key type for an integer type without a width, because the nearest spelling
// would be the narrowest type. It is empty for any other name.
func sizedKeyHint(name string) string {
	if sized := cmp.Or(otherNames[name], name+"64"); slices.Contains(keyTypes, sized) {
		return fmt.Sprintf("did you mean %q?", sized)
	}
	return ""
}

type keyDecl struct {
	decl
	out *model.Key

	// These are set for a composite key.
	fields source.Pair
	parts  []*partDecl
}

func (c *checker) readKeys(pairs []source.Pair) {
	for _, pair := range pairs {
		c.keys.add(c.readKey(pair))
	}
	for _, k := range c.keys.all {
		if k.fields.Value != nil {
			c.readKeyParts(k)
			c.lock.Raise(model.FormatExtended) // The key's code needs that runtime, even if no collection has the key.
		}
	}
}

// readKey reads `Name: type` or `Name: {type: type, was: Old}`. Nothing stored depends on the name. It
// only notes the fields that a composite key has in place of a type.
func (c *checker) readKey(pair source.Pair) *keyDecl {
	k := &keyDecl{decl: c.declare("key", pair.Key)}
	defer c.trackProblems(&k.decl)()
	k.out = &model.Key{Name: k.goName, Doc: k.doc}
	n := pair.Value
	if n.Type == source.Mapping {
		o := n.Object(pair.Key, k.String(), "type", "fields", "was")
		k.was = readWas(o.Get("was"))
		if o.Get("fields") != nil {
			if o.Get("type") != nil {
				o.Key("fields").Errorf("%s has both type and fields; keep one", k)
			}
			k.fields = source.Pair{Key: o.Key("fields"), Value: o.Get("fields")}
			k.out.Type = layout.Composite
			return k
		}
		n = o.Need("type", "uint64")
	}
	name, ok := n.Word("the type of " + k.String())
	if ok && !slices.Contains(keyTypes, name) {
		n.Errorf("%s is not a key type; %s", source.Quote(name), cmp.Or(sizedKeyHint(name), "use "+keyTypesInWords))
	}
	k.out.Type = layout.KeyType(name)
	return k
}

// keyOf resolves the key type of what is described. It returns nil when the key has a problem.
func (c *checker) keyOf(n *source.Node, what string) *model.Key {
	if hasFields(n) {
		n.Errorf("a composite key needs a name; declare it under `keys:`, and write its name here")
		return nil
	}
	if n != nil && n.Type == source.List {
		n.Errorf("a key of several parts is declared under `keys:`, as in `Pair: {fields: {user: uint64, day: uint16}}`; write its name here")
		return nil
	}
	name, ok := n.Word(what)
	if !ok {
		return nil
	}
	switch k := c.keys.byName[name]; {
	case slices.Contains(keyTypes, name):
		return &model.Key{Type: layout.KeyType(name)}
	case k != nil && !k.bad:
		return k.out
	case k == nil && c.records.byName[name] != nil:
		n.Errorf("%s is a record, and cannot be a key; declare a key of several parts under `keys:`", source.Quote(name))
	case k == nil && !c.partial:
		advice := "use " + keyTypesInWords + ", or a name under `keys:`"
		if !isBuiltinType(name) {
			advice = c.report.Hint(name, concat(slices.Values(keyTypes), maps.Keys(c.keys.byName)), advice)
		}
		n.Errorf("%s is not a key type; %s", source.Quote(name), cmp.Or(sizedKeyHint(name), advice))
	}
	return nil
}
