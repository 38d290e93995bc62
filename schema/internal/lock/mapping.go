package lock

import "github.com/shardgen/shardgen/schema/internal/source"

// maxNumber bounds ids, codes and bit positions, with room to count on from them in any int.
const maxNumber = 1 << 30

type presence bool

const (
	required presence = true
	optional presence = false
)

// mapping reads the settings of one entry. What is absent or wrong reads as zero.
type mapping struct {
	*source.Object
	node *source.Node
}

func object(n *source.Node, keys ...string) mapping {
	return mapping{n.Object(n, "an entry", keys...), n}
}

func (m mapping) get(p presence, key string) *source.Node {
	value := m.Get(key)
	if value == nil && p == required && m.Complete {
		m.node.Errorf("%s is missing", key)
	}
	return value
}

func (m mapping) text(p presence, key string) string {
	text, _ := m.get(p, key).Word(key)
	return text
}

func (m mapping) number(p presence, key string, least, most int) int {
	n, _ := m.get(p, key).Int(key, int64(least), int64(most))
	return int(n)
}

func (m mapping) items(p presence, key string) []*source.Node {
	list := m.get(p, key)
	items := list.Items(key)
	if list != nil && p == required && len(items) == 0 {
		list.Errorf("%s is empty", key)
	}
	return items
}

func (m mapping) history() History {
	h := History{Name: m.text(required, "name"), Removed: m.Get("removed").IsTrue("removed")}
	for _, item := range m.items(optional, "was") {
		name, _ := item.Word("was")
		h.Was = append(h.Was, name)
	}
	return h
}
