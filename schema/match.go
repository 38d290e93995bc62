package schema

import (
	"maps"
	"slices"
	"strconv"

	"github.com/shardgen/shardgen/schema/internal/lock"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// match pairs declarations with the lock's entries, by name or by `was`. It leaves out those that
// are new, and marks bad those whose `was` makes no sense.
func match[D declared, E lock.Entry](report *source.Report, decls []D, entries []E) map[*decl]E {
	m := matcher[E]{
		report:     report,
		entries:    make(map[string]E, len(entries)),
		declared:   make(map[string]bool, len(decls)),
		successors: map[string]*decl{},
	}
	for _, e := range entries {
		if other, ok := m.entries[e.Names().Name]; !ok || other.Names().Removed {
			m.entries[e.Names().Name] = e
		}
	}
	for _, d := range decls {
		m.declared[d.head().text] = true
	}
	found := make(map[*decl]E, len(decls))
	for _, d := range decls {
		before := report.Len()
		if e, ok := m.find(d.head()); ok {
			found[d.head()] = e
		}
		d.head().bad = d.head().bad || report.Len() > before
	}
	return found
}

type matcher[E lock.Entry] struct {
	report     *source.Report
	entries    map[string]E
	declared   map[string]bool
	successors map[string]*decl // by former name
}

func (m *matcher[E]) find(d *decl) (entry E, found bool) {
	entry, found = m.entries[d.text]
	before := m.report.Len()
	for _, old := range slices.Backward(d.was) {
		former, locked := m.entries[old.text]
		switch quoted := source.Quote(old.text); {
		case old.text == d.text:
			m.report.Addf(old.pos, "was repeats the name of %s; give its former name", d)
		case found && slices.Contains(entry.Names().Was, old.text): // this rename is already locked
		case m.declared[old.text]:
			m.report.Addf(old.pos, "%s cannot have been %s, which is still declared; to reuse a name, rename first, generate, and then add it again", d, quoted)
		case m.successors[old.text] != nil && m.successors[old.text] != d:
			m.report.Addf(old.pos, "%s and %s both claim to have been %s; only one can", m.successors[old.text], d, quoted)
		case locked && found && former.Names() != entry.Names():
			m.report.Addf(old.pos, "%s cannot have been %s, since the lock holds both; remove was, or restore the lock from before the second was added", d, quoted)
		case locked:
			entry = former
			found = true
			m.successors[old.text] = d
		default:
			m.successors[old.text] = d
		}
	}
	// Where the lock has no entries at all, there is nothing to have misspelled.
	if !found && len(d.was) > 0 && len(m.entries) > 0 && m.report.Len() == before {
		old := d.was[len(d.was)-1]
		m.report.Addf(old.pos, "the lock has no %s %s to rename; %s", d.noun, source.Quote(old.text),
			m.report.Hint(old.text, maps.Keys(m.entries), "remove was if this one is new"))
	}
	return entry, found
}

// bind makes an entry, which may be new, stand for d.
func bind(h *lock.History, d *decl) {
	switch h.Name {
	case "":
		for _, old := range d.was {
			h.Was = append(h.Was, old.text)
		}
	case d.text:
	default:
		h.Was = append(h.Was, h.Name)
	}
	h.Name = d.text
	h.Removed = false
}

// removeAll marks entries as gone, until they are bound to declarations.
func removeAll[E lock.Entry](entries []E) {
	for _, e := range entries {
		e.Names().Removed = true
	}
}

// idSet hands out the ids of enums or of records.
type idSet map[string]bool

func (taken idSet) next(name string) string {
	id := name
	for n := 2; taken[id]; n++ {
		id = name + "#" + strconv.Itoa(n)
	}
	taken[id] = true
	return id
}
