package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/lock"
)

// namer looks up the enums and records that a locked layout refers to by id.
type namer struct {
	enumByID   map[string]*lock.Enum
	recordName map[string]string
}

func newNamer(l *lock.Lock) namer {
	n := namer{map[string]*lock.Enum{}, map[string]string{}}
	for _, e := range l.Enums {
		n.enumByID[e.ID] = e
	}
	for _, r := range l.Records {
		n.recordName[r.ID] = r.Name
	}
	return n
}

// changes says in words how the meaning of stored bits differs, and is empty when it does not.
func (n namer) changes(old, next *lock.Version) string {
	var all []string
	differ := func(what, was, is string) {
		if was != is {
			all = append(all, fmt.Sprintf("%s was %s and is now %s", what, was, is))
		}
	}
	differ("the prefix", fmt.Sprintf("%q", old.Prefix), fmt.Sprintf("%q", next.Prefix))
	differ("the kind", string(old.Layout.Kind), string(next.Layout.Kind))
	if was, is := old.Layout.Key, next.Layout.Key; was != "" && is != "" {
		differ("the key", string(was), string(is))
	}
	if was, is := old.Layout, next.Layout; was.Kind == is.Kind {
		differ("ttl", presence(was.Expires), presence(is.Expires))
		differ("bits", fmt.Sprint(was.HashBits), fmt.Sprint(is.HashBits))
		differ("the capacity", fmt.Sprint(was.Capacity), fmt.Sprint(is.Capacity))
		differ("error_rate", fmt.Sprint(was.ErrorRate), fmt.Sprint(is.ErrorRate))
	}
	all = append(all, partitionChanges(old.Layout.Partition, next.Layout.Partition)...)
	switch was, is := &old.Layout.Value, &next.Layout.Value; {
	case old.Layout.Kind == layout.Object && next.Layout.Kind == layout.Object && was.Name == is.Name:
		all = append(all, n.propertyChanges(was, is)...)
	case len(was.Fields) > 0 && len(is.Fields) > 0:
		all = append(all, n.valueChanges(was, is)...)
	}
	if was, is := old.Layout.Fingerprint(), next.Layout.Fingerprint(); len(all) == 0 {
		differ("the fingerprint", was, is)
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

// partitionChanges goes by names too, since the fingerprint does not show two parts of one type
// changing places.
func partitionChanges(old, next []layout.Part) []string {
	// A rename adds the old name to the history, and nothing else changes the history.
	same := func(was, is layout.Part) bool {
		kept := was.Name == is.Name && slices.Equal(was.Was, is.Was)
		return was.Type == is.Type && (kept || slices.Equal(append(slices.Clone(was.Was), was.Name), is.Was))
	}
	if slices.EqualFunc(old, next, same) {
		return nil
	}
	change := fmt.Sprintf("the partition was %s and is now %s", partsForm(old), partsForm(next))
	for i, was := range old {
		stays := func(is layout.Part) bool { return is.Name == was.Name || slices.Contains(is.Was, was.Name) }
		if len(old) == len(next) && was.Type == next[i].Type && !slices.ContainsFunc(next, stays) {
			return []string{change + renameHint(was.Name)}
		}
	}
	return []string{change}
}

func partsForm(parts []layout.Part) string {
	if len(parts) == 0 {
		return "absent"
	}
	var forms []string
	for _, p := range parts {
		forms = append(forms, p.Name+": "+p.Type)
	}
	return "{" + strings.Join(forms, ", ") + "}"
}

func (n namer) valueChanges(old, next *layout.Record) []string {
	if old.Name != next.Name {
		change := fmt.Sprintf("the value was %s and is now %s", n.valueForm(old), n.valueForm(next))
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
		} else if change := n.fieldChange(f, now, old.Name == ""); change != "" {
			changes = append(changes, change)
		}
		delete(added, f.ID)
	}
	for _, f := range gone {
		changes = append(changes, fmt.Sprintf("field %q (%s) is gone", f.Name, n.form(f)))
	}
	for _, f := range next.Fields {
		if added[f.ID] == nil {
			continue
		}
		change := fmt.Sprintf("field %q (%s) is new", f.Name, n.form(&f))
		if len(gone) > 0 && n.form(gone[0]) == n.form(&f) {
			change, gone = change+renameHint(gone[0].Name), gone[1:]
		}
		changes = append(changes, change)
	}
	return changes
}

func renameHint(old string) string { return fmt.Sprintf(" (for a rename, add `was: %s`)", old) }

func (n namer) fieldChange(old, next *layout.Field, bare bool) string {
	otherCodes := old.Enum != nil && next.Enum != nil && old.Enum.Name != next.Enum.Name
	if n.form(old) == n.form(next) && !otherCodes {
		return ""
	}
	what := fmt.Sprintf("field %q", next.Name)
	if bare {
		what = "the value"
	}
	change := fmt.Sprintf("%s was %s and is now %s", what, n.form(old), n.form(next))
	if otherCodes {
		switch was, is := n.enumByID[old.Enum.Name], n.enumByID[next.Enum.Name]; {
		case was.Name == is.Name:
			change += ", with other codes"
		case was.Removed:
			change += renameHint(was.Name)
		}
	}
	return change
}

func (n namer) valueForm(r *layout.Record) string {
	if r.Name == "" {
		return n.form(&r.Fields[0])
	}
	return "record " + n.recordName[r.Name]
}

// form describes a field's type in full, leaving out only its place in the record.
func (n namer) form(f *layout.Field) string {
	form := string(f.Type)
	switch f.Type {
	case layout.Uint, layout.Int, layout.Float:
		form += fmt.Sprint(f.Bits)
	case layout.Decimal:
		form += " from " + f.Range()
	case layout.Time:
		form += " in " + f.Unit + " from " + f.Range()
	case layout.Enum:
		e := n.enumByID[f.Enum.Name]
		if form = fmt.Sprintf("%d-bit enum %s", f.Bits, e.Name); e.By != "" {
			form += " by " + n.enumByID[e.By].Name
		}
	case layout.String, layout.Bytes:
		if f.Variable() {
			form += fmt.Sprintf(" of max %d", f.Max)
		} else {
			form += fmt.Sprintf(" of size %d", f.Bits/8)
		}
	}
	if f.Count > 0 {
		form = fmt.Sprintf("%d x %s", f.Count, form)
	}
	if f.Optional {
		form = "optional " + form
	}
	return form
}
