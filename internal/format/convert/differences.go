package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/runtime/layout"
)

// SameKeys reports whether two layouts have the same kind, key type and types of parts, as a migration needs.
func SameKeys(a, b *layout.Layout) bool {
	return a.Kind == b.Kind && sameKeyType(a, b) && sameTypes(a.Partition, b.Partition)
}

func sameKeyType(a, b *layout.Layout) bool {
	return a.Key == b.Key && sameTypes(a.KeyParts, b.KeyParts)
}

func sameTypes(a, b []layout.Part) bool {
	return slices.EqualFunc(a, b, func(p, q layout.Part) bool { return p.Type == q.Type })
}

// Differences says, in a schema's words, why a store's layout has another [ID] than a program's.
func Differences(stored, own *layout.Layout) []string {
	var d differences
	d.note("kind", string(stored.Kind), string(own.Kind))
	if len(d) > 0 {
		return d
	}
	if !sameKeyType(stored, own) {
		d.note("key", KeyText(stored), KeyText(own))
	}
	if !sameTypes(stored.Partition, own.Partition) {
		d.note("partition", partsText(stored.Partition), partsText(own.Partition))
	}
	d.note("ttl", ttlText(stored), ttlText(own))
	d.note("codebook", stored.CodebookHash(), own.CodebookHash())
	d.note("bits", strconv.Itoa(stored.HashBits), strconv.Itoa(own.HashBits))
	d.note("capacity", fmt.Sprint(stored.Capacity), fmt.Sprint(own.Capacity))
	d.note("error_rate", fmt.Sprint(stored.ErrorRate), fmt.Sprint(own.ErrorRate))
	d.note("extensible", strconv.FormatBool(stored.Value.Extensible), strconv.FormatBool(own.Value.Extensible))
	if kind.Of(own.Kind).Value != kind.Properties {
		d.noteFields(&stored.Value, &own.Value)
	}
	if len(d) == 0 {
		d.note("version", strconv.Itoa(stored.Version), strconv.Itoa(own.Version))
	}
	if len(d) == 0 {
		d.note("the list of fields", placesText(&stored.Value), placesText(&own.Value))
	}
	return d
}

type differences []string

// note adds a setting if its values differ. An empty value is an absent one.
func (d *differences) note(setting, stored, own string) {
	if stored != own {
		*d = append(*d, fmt.Sprintf("%s is %s in the store and %s in this program",
			setting, cmp.Or(stored, "absent"), cmp.Or(own, "absent")))
	}
}

func (d *differences) noteFields(stored, own *layout.Record) {
	for _, f := range own.Fields {
		d.note("field "+f.Name, fieldText(stored, f.ID), fieldText(own, f.ID))
	}
	for _, f := range stored.Fields {
		if own.Field(f.ID) == nil {
			d.note("field "+f.Name, fieldText(stored, f.ID), "")
		}
	}
}

func ttlText(l *layout.Layout) string {
	if l.Expires {
		return "set"
	}
	return ""
}

// KeyText writes a layout's key type in a schema's words, such as "uuid" or "{user: uint64, day: uint16}".
func KeyText(l *layout.Layout) string { return cmp.Or(partsText(l.KeyParts), string(l.Key)) }

func partsText(parts []layout.Part) string {
	if len(parts) == 0 {
		return ""
	}
	var texts []string
	for _, part := range parts {
		texts = append(texts, part.Name+": "+part.Type)
	}
	return "{" + strings.Join(texts, ", ") + "}"
}

// fieldText is empty if there is no such field.
func fieldText(r *layout.Record, id int) string {
	if f := r.Field(id); f != nil {
		return f.TypeText()
	}
	return ""
}

// placesText lists a record's fields in their stored order, each with its ID.
func placesText(r *layout.Record) string {
	var fields []string
	for _, f := range r.Fields {
		fields = append(fields, fmt.Sprintf("%s#%d", f.Name, f.ID))
	}
	return "[" + strings.Join(fields, " ") + "]"
}
