package schema

import (
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/lock"
	"github.com/shardgen/shardgen/schema/internal/source"
)

const restoreLock = "the lock was edited, restarted or is behind: restore the old one, and generate again"

// compareStores finds what becomes of the data under each prefix that the old lock was writing to.
func (c *comparison) compareStores() {
	writers := map[string]*lock.Collection{}
	named := map[*lock.Collection]*lock.Collection{}
	for _, next := range c.next.Collections {
		if !next.Removed {
			writers[next.Last().Prefix] = next
		}
	}
	kept, _, _ := byName(c.old.Collections, c.next.Collections, exported)
	for _, p := range kept {
		named[p.old] = p.next
	}
	for _, old := range c.old.Collections {
		prefix := old.Last().Prefix
		name := exported(old.Name)
		switch {
		case writers[prefix] != nil:
			c.compareVersions(old, writers[prefix])
			c.compareStorage(old, writers[prefix])
		case named[old] != nil:
			c.differ(model.BreaksData, "the prefix of "+name, source.Quote(prefix), source.Quote(named[old].Last().Prefix),
				"the collection starts empty: copy its data with shardgen export and import, or keep the prefix")
		case !old.Removed:
			c.differ(model.BreaksData, "the data under "+source.Quote(prefix), "read by "+name, "read by no collection",
				fmt.Sprintf("for a rename, restore the lock and add `was: %s`; otherwise delete it with `shardgen drop %s`", old.Name, prefix))
		}
	}
}

// compareVersions looks at each layout that the old program could open.
func (c *comparison) compareVersions(old, next *lock.Collection) {
	name := exported(next.Name)
	at := -1
	for _, v := range old.Versions[firstReachable(old.Versions):] {
		number := v.Layout.Version
		at = slices.IndexFunc(next.Versions, func(w *lock.Version) bool { return w.Layout.Version == number && w.Prefix == v.Prefix })
		switch subject := fmt.Sprintf("layout v%d of %s", number, name); {
		case at >= 0:
			c.compareMeaning(subject, v, next.Versions[at])
		case number < next.Versions[0].Layout.Version && sharesCache(v, next.Last()):
		case number < next.Versions[0].Layout.Version:
			c.differ(model.BreaksData, subject, "readable", "retired",
				"a store that has it can be neither opened nor migrated: migrate or drop every such store first, or restore the lock")
		default:
			c.differ(model.BreaksData, subject, "readable", "not in the lock", restoreLock)
		}
	}
	if at >= 0 {
		c.compareSteps(name, next.Versions[at:])
	}
}

// compareMeaning takes two layouts that claim one version, so that a store cannot migrate between them.
func (c *comparison) compareMeaning(subject string, old, next *lock.Version) {
	was, is := old.Layout, next.Layout
	switch {
	case c.compareIDs(subject, was, is):
		return
	case was.Fingerprint() != is.Fingerprint():
		c.note(model.Change{Effect: model.BreaksData, Subject: subject, Old: "fingerprint " + was.Fingerprint(),
			New: "fingerprint " + is.Fingerprint(), Detail: c.both.changes(old, next), Remedy: restoreLock})
		return
	case hasProperties(was):
		c.compareProperties(subject, &was.Value, &is.Value)
	case was.Value.Extensible:
		c.compareExtensions(subject, old, next)
	}
	c.compareParts("the key in "+subject, was.KeyParts, is.KeyParts)
	c.compareParts("the partition in "+subject, was.Partition, is.Partition)
	sharedRecords(&was.Value, &is.Value, "", func(was, is *layout.Record, _ string) {
		for _, f := range was.Fields {
			if now := is.Field(f.ID); now != nil && f.Enum != nil && now.Enum != nil {
				c.compareCodes(c.was.enumByID[f.Enum.Name], c.is.enumByID[now.Enum.Name])
			}
		}
	})
}

// compareParts finds parts of one type that have changed places, which the fingerprint does not show.
func (c *comparison) compareParts(subject string, was, is []layout.Part) {
	agree := func(old, now layout.Part) bool {
		return namesAgree(&lock.History{Name: old.Name, Was: old.Was}, &lock.History{Name: now.Name, Was: now.Was})
	}
	if !slices.EqualFunc(was, is, agree) {
		c.differ(model.BreaksData, subject, describeParts(was), describeParts(is), restoreLock)
	}
}

// compareIDs reports whether some field's id, and so its place, has gone to another field.
func (c *comparison) compareIDs(subject string, old, next *layout.Layout) (moved bool) {
	sharedRecords(&old.Value, &next.Value, "", func(was, is *layout.Record, path string) {
		for _, f := range was.Fields {
			now := is.Field(f.ID)
			if now == nil || namesAgree(&lock.History{Name: f.Name, Was: f.Was}, &lock.History{Name: now.Name, Was: now.Was}) {
				continue
			}
			place := fmt.Sprintf("field %s%d", path, f.ID)
			if hasOffset(&f) && !hasProperties(old) && was == &old.Value {
				place += fmt.Sprintf(", at bit %d,", f.Offset)
			}
			c.differ(model.BreaksData, place+" in "+subject, source.Quote(f.Name), source.Quote(now.Name), restoreLock)
			moved = true
		}
	})
	return moved
}

// compareExtensions covers what an extensible record's fingerprint leaves out.
func (c *comparison) compareExtensions(subject string, old, next *lock.Version) {
	allowed := &extended(old, next).Layout.Value
	for _, f := range old.Layout.Value.Fields {
		about := fmt.Sprintf("field %s in %s", source.Quote(f.Name), subject)
		switch now := next.Layout.Value.Field(f.ID); {
		case now == nil:
			c.differ(model.BreaksData, about, "readable", "gone", "Set drops what is stored of it, and Migrate refuses to run: "+restoreLock)
		case !sameEncoding(allowed.Field(f.ID), now):
			c.differ(model.BreaksData, about, c.was.describe(&f), c.is.describe(now), restoreLock)
		case !sameEncoding(&f, now):
			c.differ(model.Safe, about, c.was.describe(&f), c.is.describe(now), "")
		}
	}
}

// compareProperties covers what an object's fingerprint leaves out.
func (c *comparison) compareProperties(subject string, was, is *layout.Record) {
	for _, f := range was.Fields {
		about := fmt.Sprintf("property %s in %s", source.Quote(f.Name), subject)
		if now := is.Field(f.ID); now == nil {
			c.differ(model.BreaksData, about, "readable", "gone",
				fmt.Sprintf("what is stored of it cannot be read again: for a rename, restore the lock and add `was: %s`", f.Name))
		} else if !sameEncoding(&f, now) {
			c.differ(model.BreaksData, about, c.was.describe(&f), c.is.describe(now), restoreLock)
		}
	}
	record := slices.IndexFunc(c.old.Records, func(r *lock.Record) bool { return r.ID == was.Name })
	for _, f := range is.Fields {
		if record >= 0 && was.Field(f.ID) == nil && f.ID <= c.old.Records[record].LastID {
			c.differ(model.BreaksData, fmt.Sprintf("field %d in %s", f.ID, subject), "a removed property", source.Quote(f.Name), restoreLock)
		}
	}
}

// sameEncoding compares two fields without their names and offsets.
func sameEncoding(a, b *layout.Field) bool {
	alone := func(f *layout.Field) string { return (&layout.Layout{Value: *f.Alone()}).Fingerprint() }
	return alone(a) == alone(b)
}

// compareCodes names the first code that has lost its label, and counts the others.
func (c *comparison) compareCodes(old, next *lock.Enum) {
	tables := map[uint32][]*lock.History{}
	for _, t := range next.Tables {
		tables[t.Parent] = t.Labels
	}
	var changes []model.Change
	for _, t := range old.Tables {
		labels := tables[t.Parent]
		for i, label := range t.Labels {
			now := "free for another label"
			if i < len(labels) {
				if namesAgree(label, labels[i]) {
					continue
				}
				now = source.Quote(labels[i].Name)
			}
			subject := fmt.Sprintf("code %d of %s", i+1, exported(next.Name))
			if t.Parent != 0 {
				subject += " under " + source.Quote(c.was.parentLabels(old)[t.Parent-1].Name)
			}
			changes = append(changes, model.Change{
				Effect: model.BreaksData, Subject: subject, Old: source.Quote(label.Name), New: now, Remedy: restoreLock,
			})
		}
	}
	if len(changes) == 0 {
		return
	}
	first := changes[0]
	if len(changes) > 1 {
		first.Detail = fmt.Sprintf("%d codes differ in all", len(changes))
	}
	c.note(first)
}

// compareSteps follows a store from its own version, which is the first of versions, to the last.
func (c *comparison) compareSteps(name string, versions []*lock.Version) {
	for i, next := range versions[1:] {
		old := versions[i]
		was, is := old.Layout, next.Layout
		change := model.Change{
			Effect: model.NeedsMove, Subject: "the layout of " + name, Old: fmt.Sprint("v", was.Version), New: fmt.Sprint("v", is.Version),
			Detail: c.is.changes(old, next), Remedy: "deploy it everywhere, then call Migrate or run shardgen migrate",
		}
		if old.Prefix != next.Prefix || dataConflict(old, next) != "" {
			change.Effect = model.BreaksData
			change.Remedy = "data does not migrate to another prefix: copy it with shardgen export and import"
			if old.Prefix == next.Prefix {
				change.Remedy = dataConflict(old, next)
			}
			c.note(change)
			return
		}
		switch {
		case sharesCache(old, next):
			change.Effect = model.Safe
			change.Remedy = "the new version misses the old one's entries, and loads them again"
		case c.is.whyManual(&was.Value, &is.Value) != "":
			change.Remedy = fmt.Sprintf("write %s.%s, deploy it everywhere, then call Migrate", converterName(name), stepName(was.Version, is.Version))
		default:
			c.compareDropped(name, was, is)
		}
		c.note(change)
	}
}

// compareDropped is for a step that is generated. A step written by hand may keep the values elsewhere.
func (c *comparison) compareDropped(name string, old, next *layout.Layout) {
	sharedRecords(&old.Value, &next.Value, "", func(was, is *layout.Record, path string) {
		for _, f := range was.Fields {
			if is.Field(f.ID) == nil {
				c.differ(model.BreaksData, fmt.Sprintf("field %s of %s", source.Quote(path+f.Name), name), "stored", fmt.Sprintf("discarded by v%d", next.Version),
					fmt.Sprintf("export its values before Migrate, or for a rename restore the lock and add `was: %s`", f.Name))
			}
		}
	})
}
