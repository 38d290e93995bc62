package schema

import (
	"cmp"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/lock"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// evolve brings c.lock up to the schema, and reports the edits that the lock forbids.
func (c *checker) evolve() {
	found := match(&c.report, c.collections.all, c.lock.Collections)
	for _, d := range c.collections.all {
		d.locked = found[&d.decl]
	}
	c.evolveEnums()
	c.evolveRecords()

	ev := evolution{checker: c, owners: map[string]*lock.Collection{}, successors: map[*lock.Collection]*collectionDecl{}, lockNames: newLockNames(c.lock)}
	for _, locked := range c.lock.Collections {
		for _, v := range locked.Versions {
			ev.owners[v.Prefix] = locked
		}
	}
	for _, d := range c.collections.all {
		if d.locked != nil {
			ev.successors[d.locked] = d
		}
	}
	for _, d := range c.collections.all {
		if !d.bad && (d.value == nil || d.value.valid()) {
			ev.collection(d)
		}
	}
	for _, locked := range c.lock.Collections {
		if ev.successors[locked] == nil && !locked.Removed {
			locked.Removed = true
			c.warnf(source.Start(c.path), "collection %q has left the schema, and its data stays under the prefix %q; if it was renamed, restore the lock and add `was: %s`",
				locked.Name, locked.Last().Prefix, locked.Name)
		}
	}
}

// evolution is the state of matching collections with the lock.
type evolution struct {
	*checker
	lockNames
	owners      map[string]*lock.Collection          // by every prefix that they ever had
	successors  map[*lock.Collection]*collectionDecl // the declaration that continues each entry
	minLockSize int                                  // a lower bound on the bytes that the layouts so far take in the lock
}

func (ev *evolution) collection(d *collectionDecl) {
	prefix, ok := ev.resolvePrefix(d)
	if !ok || d.value != nil && !ev.fits(d) {
		return
	}
	next := &lock.Version{Prefix: prefix, Layout: ev.layoutOf(d)}
	ev.chooseStorage(d, next)
	switch {
	case d.bad:
	case len(d.locked.Versions) == 0 || d.version > d.locked.Last().Layout.Version:
		ev.addVersion(d, next)
	default:
		ev.keepVersion(d, next)
	}
	ev.retire(d)
	bind(&d.locked.History, &d.decl)
}

// layoutOf returns the layout of d as the lock holds it. It may mark d bad.
func (ev *evolution) layoutOf(d *collectionDecl) *layout.Layout {
	l := d.layout
	l.Kind = d.kind
	l.Version = d.version
	last := &layout.Layout{}
	if len(d.locked.Versions) > 0 {
		last = d.locked.Last().Layout
	}
	if ev.training && d.codebookPath != "" {
		l.Codebook = last.Codebook
	}
	l.Partition = ev.lockedParts(d, d.parts, last.Partition)
	l.KeyParts = ev.lockedParts(d, ev.partsOfKey(d), last.KeyParts)
	if d.key != nil {
		l.Key = d.key.Type
	}
	if d.value == nil {
		return &l
	}
	if d.value.bare() {
		d.value.pack()
	}
	l.Value = d.value.locked
	return &l
}

// resolvePrefix returns the prefix of d, and gives d an entry in the lock. A new collection that takes the
// prefix of a removed collection takes over that entry, and so is checked against its layouts.
func (ev *evolution) resolvePrefix(d *collectionDecl) (string, bool) {
	prefix := d.prefix
	switch {
	case prefix.text != "":
	case d.locked != nil:
		prefix = word{d.locked.Last().Prefix, d.pos}
	default:
		prefix = word{snakeCase(d.goName), d.pos}
	}
	switch owner := ev.owners[prefix.text]; {
	case len(prefix.text) > maxPrefixLength:
		ev.report.Addf(prefix.pos, "the prefix is %d bytes long, and the limit is %d; set a shorter one", len(prefix.text), maxPrefixLength)
		return "", false
	case owner == nil && d.locked == nil:
		d.locked = &lock.Collection{}
		ev.lock.Collections = append(ev.lock.Collections, d.locked)
	case owner == nil || owner == d.locked:
	case d.locked == nil && ev.successors[owner] == nil:
		d.locked = owner
	default:
		name := owner.Name
		if successor := ev.successors[owner]; successor != nil {
			name = successor.text
		}
		ev.report.Addf(prefix.pos, "the prefix %q belongs to collection %q; set another with `prefix:`", prefix.text, name)
		return "", false
	}
	ev.owners[prefix.text] = d.locked
	ev.successors[d.locked] = d
	return prefix.text, true
}

// fits stops a schema whose lock would be too large, before the time is spent on making it.
func (ev *evolution) fits(d *collectionDecl) bool {
	if ev.minLockSize > lock.MaxSize {
		return false
	}
	for f := range d.value.draft.All() {
		ev.minLockSize += 40
		if f.Inner == nil {
			ev.minLockSize += 5*f.Count + 6*f.Width()/8
		}
	}
	if ev.minLockSize > lock.MaxSize {
		ev.lockTooLarge()
	}
	return ev.minLockSize <= lock.MaxSize
}

func (c *checker) lockTooLarge() {
	c.report.Addf(source.Start(c.path), "the lock would be larger than the limit of %d MiB; split the schema", lock.MaxSize>>20)
}

func (ev *evolution) sample(d *collectionDecl, v *lock.Version) {
	samples, err := lock.NewSamples(&v.Layout.Value)
	if err != nil {
		ev.report.Addf(d.pos, "%s cannot be stored: %v", d, err)
	}
	v.Samples = samples
}

func (ev *evolution) addVersion(d *collectionDecl, next *lock.Version) {
	if d.value != nil {
		ev.sample(d, next)
	}
	if len(d.locked.Versions) > 0 {
		ev.warnOfStep(d, d.locked.Last(), next)
	}
	d.locked.Versions = append(d.locked.Versions, next)
}

// keepVersion compares d with its locked layout, in which only names and an object's list of properties may change,
// and which an extensible record may extend.
func (ev *evolution) keepVersion(d *collectionDecl, next *lock.Version) {
	last := d.locked.Last()
	version := last.Layout.Version
	allowed := last
	if !losesField(last, next) { // Otherwise what looks like an added field may be the lost one under a new name.
		allowed = extended(last, next)
	}
	changes := ev.changes(allowed, next)
	conflict := dataConflict(last, next)
	takesOver := d.locked.Name != d.text && len(d.was) == 0
	differs := changes != "" || d.version < version
	switch {
	case takesOver && differs && conflict != "":
		ev.report.Addf(cmp.Or(d.prefix.pos, d.pos), "the prefix %q may still hold the data of collection %q, in its layout v%d; set another with `prefix:`, or delete that data with `shardgen drop` and raise version to %d",
			next.Prefix, d.locked.Name, version, version+1)
	case takesOver && differs:
		ev.report.Addf(cmp.Or(d.prefix.pos, d.pos), "the prefix %q may still hold the data of collection %q, in its layout v%d; set another with `prefix:`, or raise version to %d to take that data over",
			next.Prefix, d.locked.Name, version, version+1)
	case d.version < version:
		ev.report.Addf(d.versionPos, "%s is at version %d in the lock, and a version never goes down; use %d, or %d for a changed layout", d.text, version, version, version+1)
	case changes != "" && sameObject(last, next):
		ev.report.Addf(d.versionPos, "%s v%d is locked, but %s; undo the change and add a property under a new name, or raise version to %d and start afresh, since %s", d.text, version, changes, version+1, conflict)
	case changes != "" && conflict != "":
		ev.report.Addf(d.versionPos, "%s v%d is locked, but %s; undo the change, or raise version to %d and start afresh, since %s", d.text, version, changes, version+1, conflict)
	case changes != "":
		ev.report.Addf(d.versionPos, "%s v%d is locked, but %s; raise version to %d, or undo the change", d.text, version, changes, version+1)
	case hasProperties(next.Layout):
		ev.keepObject(d, next)
	case next.Layout.Value.Extensible:
		ev.keepExtensible(d, next)
	default:
		last.Layout = next.Layout
	}
}
