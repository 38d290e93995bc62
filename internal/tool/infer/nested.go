package infer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// Past these limits, a JSON value stays JSON. They are within those of a schema.
const (
	maxFields  = 1000 // of the value's own record
	maxMembers = 200  // of a record within it
	maxNested  = 900  // members and items in all
	maxDepth   = 8
	maxItems   = 1 << 17
)

// Objects with more than manyMembers names between them, of which each has under one in sparseShare, are maps.
const (
	manyMembers = 20
	sparseShare = 4
)

// A record tracks some objects, with a column for each member.
type record struct {
	*study
	path    string // of the objects
	depth   int    // of its columns, which is 0 if the objects are the entries themselves
	objects int64
	members int64 // of all objects together

	names     []string
	columns   []*column
	byName    map[string]int // by folded name
	lastSeen  []int64        // of each column, the number of the last object that had it
	irregular string         // why the objects cannot be a record
}

func (s *study) newRecord(path string, depth int) *record {
	return &record{study: s, path: path, depth: depth, byName: map[string]int{}}
}

// A list tracks some arrays, with one column for all their items.
type list struct {
	items     *column
	longest   int
	irregular string
}

// addNested looks into a JSON object or array.
func (c *column) addNested(m tabular.Member) {
	switch {
	case m.Kind != tabular.Object && m.Kind != tabular.Array || !c.hasOnly(m.Kind):
	case c.depth >= maxDepth || len(m.Text) > 8*maxValue:
		c.kinds |= setOf(tabular.Object, tabular.Array) // as if they were mixed
	case m.Kind == tabular.Object:
		c.addObject(m)
	default:
		c.addArray(m)
	}
}

func (c *column) addObject(m tabular.Member) {
	if c.object == nil {
		c.object = c.newRecord(c.path, c.depth+1)
	}
	if c.object.irregular != "" {
		return
	}
	members, err := tabular.Members([]byte(m.Text))
	if err != nil {
		c.object.giveUp(err.Error())
		return
	}
	c.object.add(members)
}

func (c *column) addArray(m tabular.Member) {
	if c.array == nil {
		c.array = c.newList(c.path, c.depth+1)
	}
	if c.array.irregular != "" {
		return
	}
	items, err := m.Items(maxItems)
	if err != nil {
		c.array.irregular = err.Error()
		return
	}
	c.array.add(items)
}

func (s *study) newList(path string, depth int) *list {
	l := &list{items: s.newColumn(path+"[]", depth)}
	s.nested++
	if s.nested > maxNested {
		l.irregular = "a record has no room for more fields"
	}
	return l
}

func (l *list) add(items []tabular.Member) {
	l.longest = max(l.longest, len(items))
	for _, item := range items {
		l.items.add(item)
	}
}

// add takes the members of the next object.
func (r *record) add(members []tabular.Member) {
	r.objects++
	r.members += int64(len(members))
	for _, m := range members {
		if r.irregular != "" {
			return
		}
		r.addMember(m)
	}
}

func (r *record) addMember(m tabular.Member) {
	i, known := r.byName[tabular.Fold(m.Name)]
	if !known {
		i = len(r.columns)
		r.addColumn(m.Name)
	}
	switch {
	case r.irregular != "":
	case r.lastSeen[i] == r.objects || r.depth > 0 && r.names[i] != m.Name:
		r.giveUp(fmt.Sprintf("the names %.60q and %.60q would be one field", r.names[i], m.Name))
	default:
		r.lastSeen[i] = r.objects
		r.columns[i].add(m)
	}
}

// addColumn lets only the entries' own members be renamed. A nested member keeps its name, or its object stays JSON.
func (r *record) addColumn(name string) {
	isNested := r.depth > 0
	switch {
	case len(r.columns) > maxFields:
		r.giveUp(fmt.Sprintf("there are more than the %d columns that a record can hold", maxFields))
	case isNested && (len(r.columns) == maxMembers || r.nested >= maxNested):
		r.giveUp("the members have too many names")
	case isNested && !isFieldName(name) || !isNested && !mayBeRenamed(name):
		r.giveUp(fmt.Sprintf("%.60q cannot be a field's name", name))
	default:
		name = strings.Clone(name)
		r.byName[tabular.Fold(name)] = len(r.columns)
		r.names = append(r.names, name)
		r.columns = append(r.columns, r.newColumn(r.pathOf(name), r.depth))
		r.lastSeen = append(r.lastSeen, 0)
		if isNested {
			r.nested++
		}
	}
}

// giveUp frees the columns, so that other objects can have their share of a schema's fields.
func (r *record) giveUp(reason string) {
	r.irregular = reason
	for _, c := range r.columns {
		c.release()
	}
	r.columns = nil
}

func (c *column) release() {
	if c.depth > 0 {
		c.nested--
	}
	c.spelled.forget(c.study)
	if c.object != nil {
		c.object.giveUp("")
	}
	if c.array != nil {
		c.array.items.release()
	}
}

// objection says why the objects are no record, or returns "".
func (r *record) objection() string {
	switch names := int64(len(r.columns)); {
	case r.irregular != "":
		return r.irregular
	case names == 0:
		return "the objects are empty"
	case names > manyMembers && sparseShare*r.members < names*r.objects:
		return "the members' names vary"
	}
	return ""
}

// fields returns a field for each column but those that are left out.
func (r *record) fields(leftOut ...int) []Field {
	fields := []Field{}
	for i, c := range r.columns {
		if !slices.Contains(leftOut, i) {
			f := c.field(r.objects)
			f.Column = r.names[i]
			fields = append(fields, f)
		}
	}
	return fields
}

// field returns a list or a set, as its type says.
func (l *list) field(typ string) Field {
	item := l.items.field(l.items.cells)
	f := Field{Type: typ, Item: &item, Seen: "up to " + count(l.longest, "item"), longest: l.longest}
	f.leaveRoom(usualRoom)
	return f
}

func (r *record) pathOf(name string) string {
	if r.depth == 0 {
		return name
	}
	return r.path + "." + name
}
