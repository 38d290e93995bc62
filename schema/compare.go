package schema

import (
	"fmt"
	"maps"
	"slices"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/schema/internal/lock"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// Compare lists what has changed from old to next, which came from [Load]. It does not assume that one
// lock grew from the other.
//
// Of old it needs only Lock and LockName. If old was loaded too, it also compares what no lock holds:
// the names of keys and constants, and settings such as capacity. The error is [Problems].
func Compare(old, next *model.Schema) ([]model.Change, error) {
	var report source.Report
	c := comparison{
		old:     parseLock(&report, old),
		next:    parseLock(&report, next),
		seen:    map[model.Change]bool{},
		changes: []model.Change{},
	}
	if report.Len() > 0 {
		return nil, Problems(lines(&report))
	}
	c.was = newLockNames(c.old)
	c.is = newLockNames(c.next)
	c.both = newLockNames(c.old)
	maps.Copy(c.both.enumByID, c.is.enumByID)
	maps.Copy(c.both.recordName, c.is.recordName)
	c.compareNames()
	c.compareStores()
	c.compareUnlocked(old, next)
	return c.changes, nil
}

// parseLock returns nil after it has reported a problem.
func parseLock(report *source.Report, s *model.Schema) *lock.Lock {
	if len(s.Lock) > lock.MaxSize {
		report.Addf(source.Start(s.LockName), "the file is larger than the limit of %d MiB", lock.MaxSize>>20)
		return nil
	}
	file := report.Text(s.LockName, s.Lock)
	if file == nil {
		return nil
	}
	return lock.Parse(report, file)
}

// A comparison matches things in two ways: callers know a thing by its name, and stores by its prefix, id or code.
type comparison struct {
	old, next *lock.Lock
	was, is   lockNames
	both      lockNames // for a sentence about two layouts

	changes []model.Change
	seen    map[model.Change]bool
}

func (c *comparison) note(change model.Change) {
	if !c.seen[change] {
		c.seen[change] = true
		c.changes = append(c.changes, change)
	}
}

// differ notes a change if there is one.
func (c *comparison) differ(effect model.Effect, subject, old, next, remedy string) {
	if old != next {
		c.note(model.Change{Effect: effect, Subject: subject, Old: old, New: next, Remedy: remedy})
	}
}

// follows reports whether next is old, under the same name or a later one.
func follows(old, next *lock.History) bool {
	return next.Name == old.Name || slices.Contains(next.Was, old.Name)
}

// namesAgree reports whether Open takes the two names for the same thing.
func namesAgree(a, b *lock.History) bool { return follows(a, b) || follows(b, a) }

// A pair is one thing in its old state and its next.
type pair[E any] struct{ old, next E }

// byName pairs what each lock has in its schema, and returns the rest. Names are compared as
// display prints them. A match with a current name wins over a match with a former name.
func byName[E lock.Entry](old, next []E, display func(string) string) (kept []pair[E], gone, added []E) {
	named := map[string]E{}
	formerly := map[string]E{}
	taken := map[*lock.History]bool{}
	for _, e := range next {
		if h := e.Names(); !h.Removed {
			named[display(h.Name)] = e
			for _, name := range h.Was {
				formerly[name] = e
			}
		}
	}
	for _, e := range old {
		successor, found := named[display(e.Names().Name)]
		if !found {
			successor, found = formerly[e.Names().Name]
		}
		switch {
		case e.Names().Removed:
		case found:
			kept = append(kept, pair[E]{e, successor})
			taken[successor.Names()] = true
		default:
			gone = append(gone, e)
		}
	}
	for _, e := range next {
		if !e.Names().Removed && !taken[e.Names()] {
			added = append(added, e)
		}
	}
	return kept, gone, added
}

// versionText is the same for two layouts exactly when their pins are.
func versionText(v *lock.Version) string {
	return fmt.Sprintf("v%d with fingerprint %s", v.Layout.Version, v.Layout.Fingerprint())
}
