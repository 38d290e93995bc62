package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/lock"
)

// changes says in words how the meaning of stored bits differs, and is empty when it does not.
func (n lockNames) changes(old, next *lock.Version) string {
	var all []string
	differ := func(what, was, is string) {
		if was != is {
			all = append(all, fmt.Sprintf("%s was %s and is now %s", what, was, is))
		}
	}
	differ("the prefix", fmt.Sprintf("%q", old.Prefix), fmt.Sprintf("%q", next.Prefix))
	differ("the kind", string(old.Layout.Kind), string(next.Layout.Kind))
	switch was, is := old.Layout, next.Layout; {
	case was.Key == is.Key:
		all = append(all, partChanges("the key", was.KeyParts, is.KeyParts)...)
	case was.Key != "" && is.Key != "":
		differ("the key", convert.KeyText(was), convert.KeyText(is))
	}
	if was, is := old.Layout, next.Layout; was.Kind == is.Kind {
		differ("ttl", presence(was.Expires), presence(is.Expires))
		differ("extensible", presence(was.Value.Extensible), presence(is.Value.Extensible))
		if change := codebookChange(was, is); change != "" {
			all = append(all, change)
		}
		differ("bits", fmt.Sprint(was.HashBits), fmt.Sprint(is.HashBits))
		differ("the capacity", fmt.Sprint(was.Capacity), fmt.Sprint(is.Capacity))
		differ("error_rate", fmt.Sprint(was.ErrorRate), fmt.Sprint(is.ErrorRate))
	}
	all = append(all, partChanges("the partition", old.Layout.Partition, next.Layout.Partition)...)
	switch was, is := &old.Layout.Value, &next.Layout.Value; {
	case hasProperties(old.Layout) && hasProperties(next.Layout) && was.Name == is.Name:
		all = append(all, n.propertyChanges(was, is)...)
	case len(was.Fields) > 0 && len(is.Fields) > 0:
		all = append(all, n.valueChanges(was, is)...)
	}
	if len(all) == 0 {
		differ("the fingerprint", old.Layout.Fingerprint(), next.Layout.Fingerprint())
	}
	const most = 5
	if len(all) > most {
		all = append(all[:most-1], fmt.Sprintf("%d more fields differ", len(all)-most+1))
	}
	return strings.Join(all, ", and ")
}

func presence(set bool) string {
	if set {
		return "set"
	}
	return "absent"
}

// keepsParts allows for one rename of each part. It compares names, since the fingerprint does not show two
// parts of one type changing places.
func keepsParts(old, next []layout.Part) bool {
	// A rename adds the old name to the history, and nothing else changes the history.
	same := func(was, is layout.Part) bool {
		kept := was.Name == is.Name && slices.Equal(was.Was, is.Was)
		return was.Type == is.Type && (kept || slices.Equal(append(slices.Clone(was.Was), was.Name), is.Was))
	}
	return slices.EqualFunc(old, next, same)
}

// partChanges compares the parts of their owner, which is a key or a partition.
func partChanges(owner string, old, next []layout.Part) []string {
	if keepsParts(old, next) {
		return nil
	}
	change := fmt.Sprintf("%s was %s and is now %s", owner, describeParts(old), describeParts(next))
	for i, was := range old {
		stays := func(is layout.Part) bool { return is.Name == was.Name || slices.Contains(is.Was, was.Name) }
		if len(old) == len(next) && was.Type == next[i].Type && !slices.ContainsFunc(next, stays) {
			return []string{change + renameHint(was.Name)}
		}
	}
	return []string{change}
}

func (n lockNames) valueChanges(old, next *layout.Record) []string {
	if old.Name != next.Name {
		change := fmt.Sprintf("the value was %s and is now %s", n.describeValue(old), n.describeValue(next))
		if old.Name != "" && next.Name != "" {
			change += renameHint(n.recordName[old.Name])
		}
		return []string{change}
	}
	var changes []string
	added := map[int]*layout.Field{}
	for i := range next.Fields {
		added[next.Fields[i].ID] = &next.Fields[i]
	}
	var gone []*layout.Field
	for i := range old.Fields {
		f := &old.Fields[i]
		if now := added[f.ID]; now == nil {
			gone = append(gone, f)
		} else if change := n.fieldChange(old, f, now); change != "" {
			changes = append(changes, change)
		}
		delete(added, f.ID)
	}
	for _, f := range gone {
		changes = append(changes, fmt.Sprintf("field %q (%s) is gone", f.Name, n.describe(f)))
	}
	for _, f := range next.Fields {
		if added[f.ID] == nil {
			continue
		}
		change := fmt.Sprintf("field %q (%s) is new", f.Name, n.describe(&f))
		if len(gone) > 0 && n.describe(gone[0]) == n.describe(&f) {
			change += renameHint(gone[0].Name)
			gone = gone[1:]
		}
		changes = append(changes, change)
	}
	return changes
}

func renameHint(old string) string { return fmt.Sprintf(" (for a rename, add `was: %s`)", old) }

// enumsDiffer reports whether both fields are enums, and take their codes from different series.
func enumsDiffer(old, next *layout.Field) bool {
	return old.Enum != nil && next.Enum != nil && old.Enum.Name != next.Enum.Name
}

// recordsDiffer reports whether both fields are records, and take their ids from different series.
func recordsDiffer(old, next *layout.Field) bool {
	return old.Type == layout.Nested && next.Type == layout.Nested && old.Inner.Name != next.Inner.Name
}

// innermost returns the items of two lists or sets, at whatever depth both have them, or else the fields themselves.
func innermost(old, next *layout.Field) (_, _ *layout.Field) {
	for old.Item() != nil && next.Item() != nil {
		old, next = old.Item(), next.Item()
	}
	return old, next
}

func fieldSubject(record *layout.Record, f *layout.Field) string {
	if record.Name == "" {
		return "the value"
	}
	return fmt.Sprintf("field %q", f.Name)
}

// fieldChange says how a field of the record has changed, and is empty when it has not.
func (n lockNames) fieldChange(record *layout.Record, old, next *layout.Field) string {
	what := fieldSubject(record, next)
	oldItem, nextItem := innermost(old, next)
	change := fmt.Sprintf("%s was %s and is now %s", what, n.describe(old), n.describe(next))
	switch {
	case enumsDiffer(oldItem, nextItem):
		return change + n.otherEnum(oldItem, nextItem)
	case recordsDiffer(oldItem, nextItem):
		return change + renameHint(n.recordName[oldItem.Inner.Name])
	case n.describe(old) != n.describe(next):
		return change
	case oldItem.Inner == nil:
		return ""
	}
	changes := n.valueChanges(oldItem.Inner, nextItem.Inner)
	if len(changes) == 0 {
		return ""
	}
	return fmt.Sprintf("in %s, %s", what, changes[0])
}

// otherEnum follows the descriptions of two fields whose enums differ.
func (n lockNames) otherEnum(old, next *layout.Field) string {
	switch was, is := n.enumByID[old.Enum.Name], n.enumByID[next.Enum.Name]; {
	case was.Name == is.Name:
		return ", with other codes"
	case was.Removed:
		return renameHint(was.Name)
	}
	return ""
}
