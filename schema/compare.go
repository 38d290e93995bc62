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
	parse := func(s *model.Schema) *lock.Lock {
		if len(s.Lock) > lock.MaxSize {
			report.Addf(source.Start(s.LockName), "the file is larger than the limit of %d MiB", lock.MaxSize>>20)
		} else if file := report.Text(s.LockName, s.Lock); file != nil {
			return lock.Parse(&report, file)
		}
		return nil
	}
	c := comparison{old: parse(old), next: parse(next), seen: map[model.Change]bool{}, changes: []model.Change{}}
	if report.Len() > 0 {
		return nil, Problems(lines(&report))
	}
	c.was, c.is, c.both = newNamer(c.old), newNamer(c.next), newNamer(c.old)
	maps.Copy(c.both.enumByID, c.is.enumByID)
	maps.Copy(c.both.recordName, c.is.recordName)
	c.compareNames()
	c.compareStores()
	c.compareUnlocked(old, next)
	return c.changes, nil
}

// A comparison looks twice: callers know a thing by its name, and stores by its prefix, id or code.
type comparison struct {
	old, next *lock.Lock
	was, is   namer
	both      namer // for a sentence about two layouts

	changes []model.Change
	seen    map[model.Change]bool
}

func (c *comparison) note(change model.Change) {
	if !c.seen[change] {
		c.seen[change], c.changes = true, append(c.changes, change)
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

// agree is the test that Open makes of two names.
func agree(a, b *lock.History) bool { return follows(a, b) || follows(b, a) }

// A pair is one thing, then and now.
type pair[E any] struct{ old, next E }

// byName pairs what each lock has in its schema, and returns the rest. A name that is spelled alike
// comes before a former one.
func byName[E lock.Entry](old, next []E, spell func(string) string) (kept []pair[E], gone, added []E) {
	named, formerly, taken := map[string]E{}, map[string]E{}, map[*lock.History]bool{}
	for _, e := range next {
		if h := e.Names(); !h.Removed {
			named[spell(h.Name)] = e
			for _, name := range h.Was {
				formerly[name] = e
			}
		}
	}
	for _, e := range old {
		heir, found := named[spell(e.Names().Name)]
		if !found {
			heir, found = formerly[e.Names().Name]
		}
		switch {
		case e.Names().Removed:
		case found:
			kept, taken[heir.Names()] = append(kept, pair[E]{e, heir}), true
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
