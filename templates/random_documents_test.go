package templates_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/internal/testkit/gotest"
	"github.com/shardgen/shardgen/schema"
)

// documentTypes names the records of a random schema that have others within them, three deep.
type documentTypes struct {
	fixed, variable string
	extensible      string
	growing         string // is extensible, and starts with a fixed width
}

func (w *schemaWriter) documents() documentTypes {
	fixed := w.recordOf([]string{w.fixedType(), w.plain[0], w.child})
	fixedTwice := w.recordOf([]string{w.fixedType(), w.repeated(fixed), w.keyType()})
	inner := w.recordOf([]string{w.leaf(), w.leaf(), w.leaf(), w.fixedType()})
	middle := w.recordOf([]string{w.leaf(), w.leaf(), w.maybe(inner), w.list(w.maybe(inner)), w.repeated(fixed)})
	return documentTypes{
		fixed:    w.recordOf([]string{w.repeated(fixedTwice), w.fixedType()}),
		variable: w.recordOf([]string{w.maybe(middle), w.leaf(), w.leaf(), w.list(w.fixedType()), w.set()}, "json: true"),
		extensible: w.recordOf([]string{
			w.list(middle), w.list(w.list(w.list(w.leaf()))), w.list(w.repeated(fixedTwice)), w.set(), w.leaf(), w.leaf(), w.leaf(), w.fixedType(),
		}, "json: true", "extensible: true"),
		growing: w.recordOf([]string{w.fixedType()}, "extensible: true"),
	}
}

func (w *schemaWriter) documentCollections(d documentTypes, integerKey string) {
	w.collection("array", integerKey, d.fixed)
	w.keyed("object", "string", "value: "+d.variable)
	w.keyed("map", "string", "value: "+d.extensible, "capacity: 10")
	w.collection("map", "uuid", d.growing)
	w.collection("map", integerKey, w.list(w.pick([]string{w.fixedType(), w.fixedType(), w.leaf()})))
	w.collection("map", "string", w.set())
}

// optional is empty, or follows another setting.
func (w *schemaWriter) optional() string { return w.pick([]string{"", "", ", optional: true"}) }

func (w *schemaWriter) maybe(typ string) string { return "{type: " + typ + w.optional() + "}" }

// repeated takes a type of fixed width.
func (w *schemaWriter) repeated(typ string) string {
	return w.maybe(typ + w.pick([]string{"", "", ", count: 1", ", count: 2"}))
}

func (w *schemaWriter) keyType() string {
	return w.repeated(w.pick([]string{w.keys[0], w.keys[1], w.keys[2] + ", size: 3"}))
}

// leaf takes the variable types that hold no other in turn, so that every schema has them all.
func (w *schemaWriter) leaf() string {
	limit := fmt.Sprint(", max: ", 1+w.IntN(140))
	types := []string{"varuint", "string" + limit, "varint", "ip", "json" + limit, "bytes" + limit, w.keys[2] + limit}
	w.nextLeaf++
	return w.maybe(types[w.nextLeaf%len(types)])
}

func (w *schemaWriter) list(item string) string {
	return fmt.Sprintf("{list: %s, max: %d%s}", item, 1+w.IntN(3), w.optional())
}

func (w *schemaWriter) set() string {
	member := w.pick([]string{"varuint", "varint", w.keys[0], w.plain[1], fmt.Sprint("uint", w.width(64)), fmt.Sprint("int", max(2, w.width(64)))})
	return fmt.Sprintf("{set: %s, max: %d%s}", member, 1+w.IntN(200), w.optional())
}

var (
	extensibleFields = regexp.MustCompile(`    extensible: true\n(?: +#.*\n)*    fields:\n`)
	setLimit         = regexp.MustCompile(`(?m)^      \S+: \{set: \S+ max: \d+`)
)

// extendedInPlace adds fields to the extensible records of a schema that is in its folder, and raises a max, with no
// new version.
func extendedInPlace(t *testing.T, m *gotest.Module, dir string, s *model.Schema, seed uint64) *model.Schema {
	t.Helper()
	w := &schemaWriter{Rand: rand.New(rand.NewPCG(seed, 2)), keys: []string{"uint8", "uuid", "string"}, plain: []string{"", "uint3"}}
	w.nextLeaf, w.nextElement = w.IntN(100), w.IntN(100)
	text := m.Read(dir + "/s.yaml")
	start := strings.Index(text, "    extensible: true")
	text = text[:start] + changeNumbers(text[start:], setLimit, func(n int) int { return 2 * n })
	text = extensibleFields.ReplaceAllStringFunc(text, func(head string) string {
		for i, typ := range []string{w.leaf(), w.fixedType(), w.list(w.leaf()), w.set(), w.maybe(s.Records[w.IntN(2)+4].Layout.Name)} {
			head += fmt.Sprintf("      added%d: %s\n", i, typ)
		}
		return head
	})
	m.Write(dir+"/"+s.LockName, string(s.Lock))
	m.Write(dir+"/s.yaml", text)
	next, err := schema.Load(m.File(dir + "/s.yaml"))
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	for i, c := range next.Collections {
		if c.Fingerprint != s.Collections[i].Fingerprint {
			t.Errorf("seed %d: the fingerprint of %s has changed", seed, c.Name)
		}
	}
	return next
}
