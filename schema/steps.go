package schema

import (
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/lock"
)

// whyNoMigration says why the data of old cannot migrate to next, whatever their prefixes. It is empty
// when it can.
func whyNoMigration(old, next *layout.Layout) string {
	if old.Kind == next.Kind && kind.Of(next.Kind).Evicts {
		return "the versions of a cache must have the same key type"
	}
	for _, k := range []layout.Kind{old.Kind, next.Kind} {
		if !kind.Of(k).Migrates {
			return fmt.Sprintf("the kind %s does not migrate", k)
		}
	}
	switch {
	case old.Kind != next.Kind:
		return "data does not migrate to another kind"
	case old.Key != next.Key || !slices.EqualFunc(old.KeyParts, next.KeyParts, samePart):
		return "data does not migrate to another key type"
	case !slices.EqualFunc(old.Partition, next.Partition, samePart):
		return "data does not migrate to another partition"
	}
	return ""
}

// samePart allows for any number of renames.
func samePart(old, next layout.Part) bool {
	was := slices.Concat(old.Was, []string{old.Name})
	is := slices.Concat(next.Was, []string{next.Name})
	return old.Type == next.Type && len(was) <= len(is) && slices.Equal(was, is[:len(was)])
}

// sharesCache reports whether two versions can use one cache at the same time.
func sharesCache(old, next *lock.Version) bool {
	return kind.Of(next.Layout.Kind).Evicts && old.Prefix == next.Prefix && convert.SameKeys(old.Layout, next.Layout) &&
		slices.EqualFunc(old.Layout.KeyParts, next.Layout.KeyParts, samePart)
}

// dataConflict says why the data of old would keep next from opening its store, and what to do. It is empty
// when the data can migrate or is under another prefix.
func dataConflict(old, next *lock.Version) string {
	if sharesCache(old, next) {
		return ""
	}
	if why := whyNoMigration(old.Layout, next.Layout); why != "" && old.Prefix == next.Prefix {
		return fmt.Sprintf("%s: set a new `prefix`, or delete the old data with `shardgen drop %s`", why, old.Prefix)
	}
	return ""
}

// firstReachable returns the index of the oldest version from which every step up to the last migrates.
func firstReachable(versions []*lock.Version) int {
	i := len(versions) - 1
	for i > 0 && versions[i-1].Prefix == versions[i].Prefix && whyNoMigration(versions[i-1].Layout, versions[i].Layout) == "" {
		i--
	}
	return i
}

// whyManual names a change between two locked values that the user must convert. It is empty when
// fields were only added, dropped, renamed or widened.
func (n lockNames) whyManual(old, next *layout.Record) string {
	if old.Name != next.Name {
		return n.valueChanges(old, next)[0]
	}
	for _, is := range next.Fields {
		was := old.Field(is.ID)
		if was == nil {
			continue
		}
		oldItem, nextItem := innermost(was, &is)
		sameSeries := !enumsDiffer(oldItem, nextItem) && !recordsDiffer(oldItem, nextItem)
		if sameSeries && oldItem.Type == layout.Nested && nextItem.Type == layout.Nested {
			if why := n.whyManual(oldItem.Inner, nextItem.Inner); why != "" {
				return fmt.Sprintf("in %s, %s", fieldSubject(next, &is), why)
			}
		}
		if sameSeries && convertsAutomatically(*was, is) {
			continue
		}
		if change := n.fieldChange(old, was, &is); change != "" {
			return change
		}
		return fmt.Sprintf("field %q has another parent field", is.Name)
	}
	return ""
}

func convertsAutomatically(old, next layout.Field) bool {
	return convert.Automatic(&layout.Record{Fields: []layout.Field{old}}, &layout.Record{Fields: []layout.Field{next}}) == nil
}

func stepName(from, to int) string { return fmt.Sprintf("V%dToV%d", from, to) }

func converterName(collection string) string { return collection + "Converter" }

func valueName(collection string, version int) string { return pinName(collection, version) + "Value" }

// warnOfStep warns of what a raised version needs from the user, or would lose.
func (ev *evolution) warnOfStep(d *collectionDecl, old, next *lock.Version) {
	from := old.Layout.Version
	was := &old.Layout.Value
	is := &next.Layout.Value
	switch {
	case dataConflict(old, next) != "":
		ev.warnf(d.versionPos, "%s v%d cannot open a store of v%d, since %s", d.text, d.version, from, dataConflict(old, next))
	case old.Prefix != next.Prefix:
		ev.warnf(d.versionPos, "%s v%d does not see the data under its former prefix %q", d.text, d.version, old.Prefix)
	case from < d.oldest, sharesCache(old, next):
	case ev.whyManual(was, is) != "":
		ev.warnf(d.versionPos, "%s v%d needs a conversion written by hand, since %s; the package compiles once %s has the method %s, which takes %s and returns the new value and an error",
			d.text, d.version, ev.whyManual(was, is), converterName(d.goName), stepName(from, d.version), valueName(d.goName, from))
	default:
		sharedRecords(was, is, "", func(was, is *layout.Record, path string) { ev.warnOfLostRename(d, was, is, path) })
	}
}

// warnOfLostRename catches a rename without `was`, which would migrate as a drop and an addition.
func (ev *evolution) warnOfLostRename(d *collectionDecl, old, next *layout.Record, path string) {
	added := map[layout.Type]string{}
	for _, f := range slices.Backward(next.Fields) {
		if old.Field(f.ID) == nil {
			added[f.Type] = f.Name
		}
	}
	for _, f := range old.Fields {
		if next.Field(f.ID) == nil && added[f.Type] != "" {
			ev.warnf(d.versionPos, "migrating %s to v%d discards field %q and starts %q from zero; for a rename, restore the lock and add `was: %s`",
				d.text, d.version, path+f.Name, path+added[f.Type], f.Name)
			return
		}
	}
}

// retire takes the versions below oldest_version out of the lock.
func (ev *evolution) retire(d *collectionDecl) {
	versions := d.locked.Versions
	if n := slices.IndexFunc(versions, func(v *lock.Version) bool { return v.Layout.Version >= d.oldest }); n > 0 {
		if !sharesCache(versions[n-1], d.locked.Last()) {
			ev.warnf(d.oldestPos, "%s retires its layouts up to v%d: a store that still has one can be neither opened nor migrated; if there is such a store, restore the lock and migrate it first",
				d.text, versions[n-1].Layout.Version)
		}
		d.locked.Versions = versions[n:]
	}
}
