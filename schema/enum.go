package schema

import (
	"maps"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/schema/internal/lock"
	"github.com/shardgen/shardgen/schema/internal/source"
)

type enumDecl struct {
	decl
	bits      int
	constants bool
	parent    *enumDecl
	tables    []*tableDecl // a plain enum has one
	byParent  map[*labelDecl]*tableDecl

	locked *lock.Enum
	out    *model.Enum
}

// tableDecl holds the labels under one label of the parent, which is nil in a plain enum.
type tableDecl struct {
	parent *labelDecl
	declList[*labelDecl]
}

// table returns the table under a label of the parent, and creates it if need be.
func (e *enumDecl) table(parent *labelDecl) *tableDecl {
	if e.byParent[parent] == nil {
		e.byParent[parent] = &tableDecl{parent: parent}
		e.tables = append(e.tables, e.byParent[parent])
	}
	return e.byParent[parent]
}

// plainTable is the only table of an enum without a parent.
func (e *enumDecl) plainTable() *tableDecl { return e.table(nil) }

// readEnums reads plain enums first, since a child may be declared above its parent.
func (c *checker) readEnums(pairs []source.Pair) {
	settings := map[*enumDecl]*source.Object{}
	for _, pair := range pairs {
		e := &enumDecl{decl: c.declare("enum", pair.Key), byParent: map[*labelDecl]*tableDecl{}}
		done := c.trackProblems(&e.decl)
		o := pair.Value.Object(pair.Key, e.String(), "bits", "values", "values_file", "by", "constants", "was")
		bits, _ := o.Need("bits", "8").Int("bits", 1, maxEnumBits)
		e.bits = int(bits)
		e.constants = !o.Get("constants").IsFalse("constants")
		e.was = readWas(o.Get("was"))
		if o.Get("by") == nil {
			c.readLabels(e, o)
		}
		done()
		settings[e] = o
		c.enums.add(e)
	}
	for _, e := range c.enums.all {
		if by := settings[e].Get("by"); by != nil {
			c.readChild(e, by, settings)
		}
	}
}

func (c *checker) readChild(e *enumDecl, by *source.Node, settings map[*enumDecl]*source.Object) {
	defer c.trackProblems(&e.decl)()
	name, ok := by.Word("by")
	switch parent := c.enums.byName[name]; {
	case !ok || parent == nil && c.partial:
	case parent == nil:
		by.Errorf("unknown enum %s; %s", source.Quote(name), c.report.Hint(name, maps.Keys(c.enums.byName), "declare it under `enums:`"))
	case parent == e:
		by.Errorf("%s cannot be its own parent", e)
	case settings[parent].Get("by") != nil:
		by.Errorf("%s has a parent itself, so it cannot be one; enums nest one level deep", parent)
	default:
		e.parent = parent
		c.readLabels(e, settings[e])
	}
	e.bad = e.bad || e.parent == nil || e.parent.bad
}

func (c *checker) readLabels(e *enumDecl, o *source.Object) {
	before := c.report.Len()
	switch file := o.Get("values_file"); {
	case file != nil && o.Get("values") != nil:
		o.Key("values_file").Errorf("%s has both values and values_file; keep one", e)
	case file != nil:
		c.readValuesFile(e, file)
	case e.parent != nil:
		for _, pair := range o.Need("values", "{US: [CA, NY]}").Pairs("the values of an enum with `by`") {
			t := c.tableUnder(e, word{pair.Key.Text, pair.Key.Pos})
			c.readItems(t, pair.Value.Items("the labels under "+source.Quote(pair.Key.Text)))
		}
	case o.Get("values") != nil && o.Get("values").Type == source.Mapping:
		if o.Complete {
			o.Get("values").Errorf("values must be a list, such as [a, b]; tables by parent need `by`")
		}
	default:
		c.readItems(e.plainTable(), o.Need("values", "[red, green]").Items("values"))
	}
	if e.hasLabels() {
		return
	}
	// Say nothing if another problem explains why there are no labels.
	reported := c.report.Len() > before || !o.Complete || c.labelCount > maxLabels || o.Get("values_file") != nil
	badParent := e.parent != nil && e.parent.bad
	if !reported && !badParent {
		c.report.Addf(e.pos, "%s has no labels; give it at least one", e)
	}
	e.bad = true
}

func (e *enumDecl) hasLabels() bool {
	for _, t := range e.tables {
		if len(t.all) > 0 {
			return true
		}
	}
	return false
}

// tableUnder returns the table for a parent's label, or a scratch one when there is no such label.
func (c *checker) tableUnder(e *enumDecl, parent word) *tableDecl {
	labels := e.parent.plainTable().byName
	if label := labels[parent.text]; label != nil {
		return e.table(label)
	}
	if !e.parent.bad {
		c.report.Addf(parent.pos, "%s is not a label of %s; %s", source.Quote(parent.text), e.parent,
			c.report.Hint(parent.text, maps.Keys(labels), "add it there, or remove it here"))
	}
	return &tableDecl{}
}
