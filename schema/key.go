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
}

// readKey reads `Name: type` or `Name: {type: type, was: Old}`. Nothing stored depends on the name.
func (c *checker) readKey(pair source.Pair) *keyDecl {
	k := &keyDecl{decl: c.declare("key", pair.Key)}
	defer c.trackProblems(&k.decl)()
	n := pair.Value
	if n.Type == source.Mapping {
		o := n.Object(pair.Key, k.String(), "type", "was")
		n = o.Need("type", "uint64")
		k.was = readWas(o.Get("was"))
	}
	name, ok := n.Word("the type of " + k.String())
	if ok && !slices.Contains(keyTypes, name) {
		n.Errorf("%s is not a key type; %s", source.Quote(name), cmp.Or(sizedKeyHint(name), "use "+keyTypesInWords))
	}
	k.out = &model.Key{Name: k.goName, Doc: k.doc, Type: layout.KeyType(name)}
	return k
}

// keyOf resolves a collection's key. It returns nil when the key has a problem.
func (c *checker) keyOf(n *source.Node) *model.Key {
	name, ok := n.Word("key")
	if !ok {
		return nil
	}
	switch k := c.keys.byName[name]; {
	case slices.Contains(keyTypes, name):
		return &model.Key{Type: layout.KeyType(name)}
	case k != nil && !k.bad:
		return k.out
	case k == nil && !c.partial:
		advice := "use " + keyTypesInWords + ", or a name under `keys:`"
		if !isBuiltinType(name) {
			advice = c.report.Hint(name, concat(slices.Values(keyTypes), maps.Keys(c.keys.byName)), advice)
		}
		n.Errorf("%s is not a key type; %s", source.Quote(name), cmp.Or(sizedKeyHint(name), advice))
	}
	return nil
}
