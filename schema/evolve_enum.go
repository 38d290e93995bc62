package schema

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/shardgen/shardgen/schema/internal/lock"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// evolveEnums gives every label its code, parents first.
func (c *checker) evolveEnums() {
	ids := idSet{}
	for _, e := range c.lock.Enums {
		ids[e.ID] = true
	}
	found := match(&c.report, c.enums.all, c.lock.Enums)
	removeAll(c.lock.Enums)
	for _, e := range parentsFirst(c.enums.all) {
		badParent := e.parent != nil && e.parent.bad
		e.bad = e.bad || badParent || c.labelCount > maxLabels
		if !e.bad {
			c.evolveEnum(e, found[&e.decl], ids)
		}
	}
}

func parentsFirst(enums []*enumDecl) []*enumDecl {
	var plain, children []*enumDecl
	for _, e := range enums {
		if e.parent == nil {
			plain = append(plain, e)
		} else {
			children = append(children, e)
		}
	}
	return append(plain, children...)
}

func (c *checker) evolveEnum(e *enumDecl, locked *lock.Enum, ids idSet) {
	defer c.trackProblems(&e.decl)()
	by := ""
	if e.parent != nil {
		by = e.parent.locked.ID
	}
	if locked == nil || locked.By != by {
		locked = &lock.Enum{ID: ids.next(e.text), By: by}
		c.lock.Enums = append(c.lock.Enums, locked)
	}
	e.locked = locked
	bind(&locked.History, &e.decl)

	tables := map[uint32]*lock.Table{}
	live := map[*lock.History]bool{} // of the labels locked before this edit
	for _, t := range locked.Tables {
		tables[t.Parent] = t
		for _, label := range t.Labels {
			live[label] = !label.Removed
		}
		removeAll(t.Labels)
	}
	for _, t := range e.tables {
		if len(t.all) == 0 {
			continue
		}
		code := t.parentCode()
		if tables[code] == nil {
			tables[code] = &lock.Table{Parent: code}
			locked.Tables = append(locked.Tables, tables[code])
		}
		c.assignCodes(t, tables[code])
		c.checkCodes(e, t, tables[code])
	}
	slices.SortFunc(locked.Tables, func(a, b *lock.Table) int { return cmp.Compare(a.Parent, b.Parent) })
	for _, t := range locked.Tables {
		c.warnOfRetired(e, t, live)
	}
}

// warnOfRetired warns of the labels that this edit removes from one table.
func (c *checker) warnOfRetired(e *enumDecl, t *lock.Table, live map[*lock.History]bool) {
	var retired, added []string
	for _, label := range t.Labels {
		if wasLive, known := live[label]; !known {
			added = append(added, source.Quote(label.Name))
		} else if wasLive && label.Removed {
			retired = append(retired, source.Quote(label.Name))
		}
	}
	if len(retired) == 0 {
		return
	}
	what := "the label " + retired[0]
	hint := ""
	if len(retired) > 1 {
		what = fmt.Sprintf("%d labels, among them %s", len(retired), retired[0])
	}
	if e.parent != nil {
		what += " under " + source.Quote(e.parent.locked.Tables[0].Labels[t.Parent-1].Name)
	}
	if len(added) > 0 {
		hint = fmt.Sprintf("; for a rename, restore the lock and write {label: %s, was: %s}", added[0], retired[0])
	}
	c.warnf(e.pos, "%s retires %s: stored values keep their code, and are no longer Known%s", e, what, hint)
}

func (t *tableDecl) parentCode() uint32 {
	if t.parent == nil {
		return 0
	}
	return t.parent.code
}

func (c *checker) assignCodes(t *tableDecl, locked *lock.Table) {
	found := match(&c.report, t.all, locked.Labels)
	for _, label := range t.all {
		if h := found[&label.decl]; h != nil {
			bind(h, &label.decl)
		}
	}
	// A label may also return under a former name, to a code that no other label has taken.
	codes := make(map[*lock.History]uint32, len(t.all))
	formerly := map[string]*lock.History{}
	for i, h := range locked.Labels {
		codes[h] = uint32(i + 1)
		for _, name := range h.Was {
			formerly[name] = h
		}
	}
	for _, label := range t.all {
		h := found[&label.decl]
		if h == nil {
			h = formerly[label.text]
			if h == nil || !h.Removed {
				h = &lock.History{}
				locked.Labels = append(locked.Labels, h)
				codes[h] = uint32(len(locked.Labels))
			}
			bind(h, &label.decl)
		}
		label.code = codes[h]
	}
}

// checkCodes reports the first label whose code does not fit the enum's bits.
func (c *checker) checkCodes(e *enumDecl, t *tableDecl, locked *lock.Table) {
	i := slices.IndexFunc(t.all, func(label *labelDecl) bool { return bits.Len32(label.code) > e.bits })
	if i < 0 || slices.ContainsFunc(t.all, func(label *labelDecl) bool { return label.bad }) {
		return
	}
	highest := slices.MaxFunc(t.all, func(a, b *labelDecl) int { return cmp.Compare(a.code, b.code) }).code
	why := "0 means unknown"
	if len(locked.Labels) > len(t.all) {
		why = "0 means unknown, and the codes of removed labels are never reused"
	}
	c.report.Addf(t.all[i].pos, "%s needs code %d, but with `bits: %d` the last code of %s is %d (%s); raise bits to %d",
		t.all[i], t.all[i].code, e.bits, e.text, uint64(1)<<e.bits-1, why, bits.Len32(highest))
}
