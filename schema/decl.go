package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// word is text from the user, and where it stands.
type word struct {
	text string
	pos  source.Pos
}

// decl is what all named things have: keys, enums, labels, records, fields and collections.
type decl struct {
	word
	noun   string // "enum", "field" and so on
	goName string // empty when the name has none
	doc    []string
	was    []word
	bad    bool // it has a problem, or depends on something that has
}

func (d *decl) head() *decl { return d }

func (d *decl) String() string { return d.noun + " " + source.Quote(d.text) }

// declared is anything that embeds a decl.
type declared interface{ head() *decl }

// section holds the declarations under one top-level key.
type section[D declared] struct {
	all    []D
	byName map[string]D
}

func (s *section[D]) add(d D) {
	if s.byName == nil {
		s.byName = map[string]D{}
	}
	s.all = append(s.all, d)
	s.byName[d.head().text] = d
}

type declarations struct {
	keys        section[*keyDecl]
	enums       section[*enumDecl]
	records     section[*recordDecl]
	collections section[*collectionDecl]

	// partial is set when some declarations could not be read, so that an unknown name may be one of them.
	partial     bool
	labelCount  int
	valuesFiles map[string]valuesFile
}

func (c *checker) read(root *source.Node) {
	if root == nil {
		return
	}
	o := root.Object(root, "the schema", "package", "keys", "enums", "records", "collections")
	unread := c.report.Len()
	keys, enums := o.Get("keys").Pairs("keys"), o.Get("enums").Pairs("enums")
	records, collections := o.Get("records").Pairs("records"), o.Get("collections").Pairs("collections")
	c.partial = !o.Sound || c.report.Len() > unread
	if c.report.Len() == 0 && len(keys)+len(enums)+len(records)+len(collections) == 0 {
		root.Errorf("the schema declares nothing; add a collection under `collections:`")
	}
	c.readPackage(o)
	for _, pair := range keys {
		c.keys.add(c.readKey(pair))
	}
	c.readEnums(enums)
	// Records are named first, so that a field can be told that its type is one.
	for _, pair := range records {
		c.records.add(&recordDecl{decl: c.declare("record", pair.Key)})
	}
	for i, pair := range records {
		c.readRecord(c.records.all[i], pair)
	}
	for _, pair := range collections {
		c.collections.add(c.readCollection(pair))
	}
}

// declare starts a declaration from its name.
func (c *checker) declare(noun string, name *source.Node) decl {
	d := decl{word: word{name.Text, name.Pos}, noun: noun, doc: docOf(name)}
	_, builtin := builtinType(d.text)
	switch why := unfitName(d.text); {
	case why != "":
		name.Errorf("%s %s", &d, why)
	case builtin && noun != "field" && noun != "collection" && noun != "part":
		name.Errorf("%s has the name of a built-in type; choose another", &d)
	default:
		d.goName = exported(d.text)
	}
	d.bad = d.goName == ""
	return d
}

// watch returns a function that marks d bad if any problem was reported in between.
func (c *checker) watch(d *decl) func() {
	before := c.report.Len()
	return func() { d.bad = d.bad || c.report.Len() > before }
}

// readWas reads one former name, or a list of them, oldest first.
func readWas(n *source.Node) []word {
	var was []word
	for _, item := range n.OneOrMany() {
		if text, ok := item.Word("was"); ok {
			was = append(was, word{text, item.Pos})
		}
	}
	return was
}

// directives would be taken by gofmt and go vet for a build constraint, even inside a comment.
var directives = strings.NewReplacer("+build", "+ build", "go:build", "go: build")

func docOf(n *source.Node) []string {
	doc := n.Comment()
	for i, line := range doc {
		doc[i] = directives.Replace(line)
	}
	for len(doc) > 0 && doc[0] == "" {
		doc = doc[1:]
	}
	for len(doc) > 0 && doc[len(doc)-1] == "" {
		doc = doc[:len(doc)-1]
	}
	return doc
}

var keyTypes = []string{"uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64", "string", "uuid"}

const keyTypesInWords = "uint8, uint16, uint32, uint64, int8 to int64, string or uuid"

// sizedKeyHint answers an integer type without a width, whose nearest spelling would be the narrowest.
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
	defer c.watch(&k.decl)()
	n := pair.Value
	if n.Shape == source.Mapping {
		o := n.Object(pair.Key, k.String(), "type", "was")
		n, k.was = o.Need("type", "uint64"), readWas(o.Get("was"))
	}
	name, ok := n.Word("the type of " + k.String())
	if ok && !slices.Contains(keyTypes, name) {
		n.Errorf("%s is not a key type; %s", source.Quote(name), cmp.Or(sizedKeyHint(name), "use "+keyTypesInWords))
	}
	k.out = &model.Key{Name: k.goName, Doc: k.doc, Type: layout.KeyType(name)}
	return k
}

// keyOf resolves a collection's key. It returns nil when that has a problem.
func (c *checker) keyOf(n *source.Node) *model.Key {
	name, ok := n.Word("key")
	switch k := c.keys.byName[name]; {
	case !ok:
	case slices.Contains(keyTypes, name):
		return &model.Key{Type: layout.KeyType(name)}
	case k != nil && !k.bad:
		return k.out
	case k == nil && !c.partial:
		advice := "use " + keyTypesInWords + ", or a name under `keys:`"
		if _, builtin := builtinType(name); !builtin {
			advice = c.report.Hint(name, concat(slices.Values(keyTypes), maps.Keys(c.keys.byName)), advice)
		}
		n.Errorf("%s is not a key type; %s", source.Quote(name), cmp.Or(sizedKeyHint(name), advice))
	}
	return nil
}
