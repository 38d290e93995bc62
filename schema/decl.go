package schema

import (
	"strings"

	"github.com/shardgen/shardgen/schema/internal/source"
)

// word is text from the user, with its position.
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

// declList holds the declarations under one top-level key, or the labels of one table.
type declList[D declared] struct {
	all    []D
	byName map[string]D
}

func (s *declList[D]) add(d D) {
	if s.byName == nil {
		s.byName = map[string]D{}
	}
	s.all = append(s.all, d)
	s.byName[d.head().text] = d
}

type declarations struct {
	keys        declList[*keyDecl]
	enums       declList[*enumDecl]
	records     declList[*recordDecl]
	collections declList[*collectionDecl]

	// partial is set when some declarations could not be read, so that an unknown name may be one of them.
	partial     bool
	labelCount  int
	reading     []*recordDecl // the records that are being read, each within the one before
	valuesFiles map[string]valuesFile
}

func (c *checker) read(root *source.Node) {
	if root == nil {
		return
	}
	o := root.Object(root, "the schema", "package", "keys", "enums", "records", "collections")
	before := c.report.Len()
	keys := o.Get("keys").Pairs("keys")
	enums := o.Get("enums").Pairs("enums")
	records := o.Get("records").Pairs("records")
	collections := o.Get("collections").Pairs("collections")
	c.partial = !o.Complete || c.report.Len() > before
	if c.report.Len() == 0 && len(keys)+len(enums)+len(records)+len(collections) == 0 {
		root.Errorf("the schema declares nothing; add a collection under `collections:`")
	}
	c.readPackage(o)
	c.readKeys(keys)
	c.readEnums(enums)
	// Records are named first, since a field may have a later one as its type.
	for _, pair := range records {
		c.records.add(&recordDecl{decl: c.declare("record", pair.Key), source: pair})
	}
	for _, r := range c.records.all {
		c.readRecord(r)
	}
	for _, pair := range collections {
		c.collections.add(c.readCollection(pair))
	}
}

// declare starts a declaration from its name.
func (c *checker) declare(noun string, name *source.Node) decl {
	d := decl{word: word{name.Text, name.Pos}, noun: noun, doc: docOf(name)}
	namesType := noun != "field" && noun != "collection" && noun != "part"
	switch why := whyInvalidName(d.text); {
	case why != "":
		name.Errorf("%s %s", &d, why)
	case namesType && isReserved(d.text):
		name.Errorf("%s has the name of a built-in type; choose another", &d)
	default:
		d.goName = exported(d.text)
	}
	d.bad = d.goName == ""
	return d
}

// trackProblems returns a function that marks d bad if any problem was reported in between.
func (c *checker) trackProblems(d *decl) func() {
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

// directives breaks up the text that gofmt and go vet would take for a build constraint, even inside a comment.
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
