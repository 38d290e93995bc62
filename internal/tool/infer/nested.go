package infer

import (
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

// A list tracks some arrays, with one column for all their items.
type list struct {
	items     *column
	longest   int
	irregular string
}

// addNested looks into a JSON object or array.
func (c *column) addNested(m tabular.Member) {
	if m.Kind == tabular.Array && strings.HasPrefix(strings.TrimSpace(m.Text[1:]), "{") {
		c.holdsObjects = true
	}
	switch {
	case m.Kind != tabular.Object && m.Kind != tabular.Array || !c.hasOnly(m.Kind):
	case c.depth >= maxDepth || len(m.Text) > LongestSource:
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

// field returns a list or a set, as its type says.
func (l *list) field(typ string) Field {
	item := l.items.field(l.items.cells)
	f := Field{Type: typ, Item: &item, Seen: "up to " + count(l.longest, "item"), longest: l.longest}
	f.leaveRoom(usualRoom)
	return f
}
