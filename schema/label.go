package schema

import (
	"strings"

	"github.com/shardgen/shardgen/schema/internal/source"
)

// labelDecl is one label of an enum. Its goName is the end of its constant's name, if the schema gives one.
type labelDecl struct {
	decl
	code     uint32
	constant string
}

// readItems reads labels, each `text` or `{label: text, name: GoName, was: old}`.
func (c *checker) readItems(t *tableDecl, items []*source.Node) {
	for _, item := range items {
		label := &labelDecl{decl: decl{noun: "label", doc: docOf(item)}}
		n := item
		if item.Type == source.Mapping {
			o := item.Object(item, "a label", "label", "name", "was")
			n = o.Need("label", "A+")
			label.was = readWas(o.Get("was"))
			label.goName = readConstantName(o.Get("name"))
		}
		if text, ok := n.Word("a label"); ok {
			label.word = word{text, n.Pos}
			c.addLabel(t, label)
		}
	}
}

func readConstantName(n *source.Node) string {
	name, ok := n.Word("name")
	if ok && (strings.ContainsFunc(name, separates) || len(name) > maxNameLength) {
		n.Errorf("name %s must be at most %d letters and digits, since it ends the name of a Go constant", source.Quote(name), maxNameLength)
	}
	return name
}

func (c *checker) addLabel(t *tableDecl, label *labelDecl) {
	c.labelCount++
	switch first := t.byName[label.text]; {
	case c.labelCount == maxLabels+1:
		c.report.Addf(label.pos, "the schema has more than the limit of %d labels", maxLabels)
	case c.labelCount > maxLabels:
	case len(label.text) > maxLabelLength:
		c.report.Addf(label.pos, "%s is longer than the limit of %d bytes", label, maxLabelLength)
	case strings.ContainsFunc(label.text, func(r rune) bool { return !source.Printable(r) }):
		c.report.Addf(label.pos, "%s holds a tab, a line break or another control character; remove it", label)
	case strings.TrimSpace(label.text) != label.text:
		c.report.Addf(label.pos, "%s starts or ends with a space; remove it", label)
	case first != nil:
		c.report.Addf(label.pos, "%s is given twice; the first is on line %d", label, first.pos.Line)
	default:
		t.add(label)
	}
}
