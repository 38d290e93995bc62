package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// compareUnlocked finds the changes that leave no trace in a lock.
func (c *comparison) compareUnlocked(old, next *model.Schema) {
	for _, k := range old.Keys {
		if i := slices.IndexFunc(next.Keys, func(now *model.Key) bool { return now.Name == k.Name }); i < 0 {
			c.differ(model.BreaksCallers, "key "+k.Name, "declared", "gone", updateCallers)
		} else {
			c.differ(model.BreaksCallers, "the type of key "+k.Name, declaredType(k), declaredType(next.Keys[i]), updateCallers)
		}
	}
	for _, p := range sameName(old.Enums, next.Enums, func(e *model.Enum) string { return e.Name }) {
		c.compareConstants(p.old, p.next)
	}
	for _, p := range sameName(old.Records, next.Records, func(r *model.Record) string { return r.Name }) {
		for _, f := range sameName(p.old.Fields, p.next.Fields, func(f *model.Field) string { return f.Name }) {
			c.differ(model.BreaksCallers, "the type of "+p.next.Name+"."+f.next.Name, declaredGoType(f.old), declaredGoType(f.next), updateCallers)
		}
		c.differ(model.BreaksCallers, "the JSON of "+p.next.Name, jsonNames(p.old), jsonNames(p.next), "check what reads or writes that JSON, or undo the change")
	}
	for _, p := range sameName(old.Collections, next.Collections, func(d *model.Collection) string { return d.Name }) {
		c.compareKeys("the key type of "+p.next.Name, p.old.Key, p.next.Key)
		if was, is := p.old.Value, p.next.Value; was != nil && is != nil && was.Bare() && is.Bare() {
			c.differ(model.BreaksCallers, "the value type of "+p.next.Name, declaredGoType(was.Fields[0]), declaredGoType(is.Fields[0]), updateCallers)
		}
		if p.old.Partition != nil && p.next.Partition != nil {
			for _, part := range sameName(p.old.Partition.Parts, p.next.Partition.Parts, func(p model.Part) string { return p.Field }) {
				c.compareKeys("the type of "+p.next.Partition.KeyStruct+"."+part.next.Field, part.old.Key, part.next.Key)
			}
		}
	}
	for _, p := range sameName(old.Collections, next.Collections, func(d *model.Collection) string { return d.Spec.Prefix }) {
		if p.old.Spec.Layout.Kind == p.next.Spec.Layout.Kind {
			c.compareSettings(&p.old.Spec, &p.next.Spec)
		}
	}
}

// declaredGoType is a field's Go type with the name of any key, which a lock does not hold.
func declaredGoType(f *model.Field) string {
	typ := goType(f.Layout, goNames{enum: exported, record: exported})
	for f.Layout.Item() != nil {
		f = f.Inner.Fields[0]
	}
	if f.Key == nil {
		return typ
	}
	plain := coderOf(f.Layout.Type).goType(f.Layout, goNames{})
	at := strings.LastIndex(typ, plain)
	return typ[:at] + f.Key.Name + typ[at+len(plain):]
}

func jsonNames(r *model.Record) string {
	if r.HasJSON {
		return "under the schema's names"
	}
	return "under Go's names"
}

// declaredType is what a named key is defined as.
func declaredType(k *model.Key) string {
	if k.Type != layout.Composite {
		return string(k.Type)
	}
	var parts []layout.Part
	for _, p := range k.Parts {
		parts = append(parts, layout.Part{Name: p.Field, Type: cmp.Or(p.Key.Name, string(p.Key.Type))})
	}
	return describeParts(parts)
}

func sameName[E any](old, next []E, name func(E) string) (kept []pair[E]) {
	named := make(map[string]E, len(next))
	for _, e := range next {
		named[name(e)] = e
	}
	for _, e := range old {
		if now, ok := named[name(e)]; ok {
			kept = append(kept, pair[E]{e, now})
		}
	}
	return kept
}

func (c *comparison) compareKeys(subject string, old, next *model.Key) {
	if old != nil && next != nil && old.Name != next.Name {
		c.differ(model.BreaksCallers, subject, cmp.Or(old.Name, string(old.Type)), cmp.Or(next.Name, string(next.Type)), updateCallers)
	}
}

// compareConstants names the first constant that has changed, and counts the others.
func (c *comparison) compareConstants(old, next *model.Enum) {
	text := func(l model.Label) string { return source.Quote(l.ParentText) + l.Text }
	changed := slices.DeleteFunc(sameName(old.Labels, next.Labels, text), func(p pair[model.Label]) bool {
		return p.old.Const == "" || p.old.Const == p.next.Const
	})
	if len(changed) == 0 {
		return
	}
	change := model.Change{
		Effect: model.BreaksCallers, Subject: fmt.Sprintf("the constant for %s of %s", source.Quote(changed[0].old.Text), next.Name),
		Old: changed[0].old.Const, New: cmp.Or(changed[0].next.Const, "gone"), Remedy: updateCallers,
	}
	if len(changed) > 1 {
		change.Detail = fmt.Sprintf("%d constants differ in all", len(changed))
	}
	c.note(change)
}

func (c *comparison) compareSettings(was, is *layout.Collection) {
	of := func(setting string) string { return "the " + setting + " of " + is.Name }
	number := func(n int64) string {
		if n == 0 {
			return "the default"
		}
		return fmt.Sprint(n)
	}
	traits := kind.Of(is.Layout.Kind)
	effect, remedy := model.NeedsMove, "new stores start so; for the others call Reshard or run shardgen reshard"
	if traits.Evicts {
		c.differ(effect, of("max_memory"), fmt.Sprint(was.MaxMemory, " bytes"), fmt.Sprint(is.MaxMemory, " bytes"), remedy)
		c.differ(model.Safe, of("ttl"), lifetime(was.TTL), lifetime(is.TTL), "")
		return
	}
	if !traits.Reshards {
		effect, remedy = model.Safe, "new stores start so, and the others stay as they are"
	}
	c.differ(effect, of("shard_size"), number(was.ShardSize), number(is.ShardSize), remedy)
	if traits.Key == kind.DenseID && is.Capacity < was.Capacity {
		effect, remedy = model.BreaksData, "the ids from the new capacity up no longer fit: make sure that none is in use, or keep the capacity"
	}
	// A capacity that is part of the layout, as in a Bloom filter, is compared with the lock.
	if is.Layout.Capacity == 0 {
		c.differ(effect, of("capacity"), number(was.Capacity), number(is.Capacity), remedy)
	}
	c.differ(model.Safe, of("chunk_size"), number(was.ChunkSize), number(is.ChunkSize), "")
	c.differ(model.Safe, of("max_size"), number(was.MaxSize), number(is.MaxSize), "")
	c.differ(model.Safe, of("keep"), number(was.Keep), number(is.Keep), "")
	c.compareLifetimes(of("ttl"), was.TTL, is.TTL)
	c.compareLifetimes(of("retention"), was.Retention, is.Retention)
}

// compareLifetimes takes 0 to mean that the data never expires.
func (c *comparison) compareLifetimes(subject string, was, is time.Duration) {
	effect, remedy := model.Safe, ""
	if is != 0 && (was == 0 || is < was) {
		effect, remedy = model.BreaksData, "data expires sooner than it did: make sure that it may, or undo the change"
	}
	c.differ(effect, subject, lifetime(was), lifetime(is), remedy)
}

// lifetime writes a duration as a schema would.
func lifetime(d time.Duration) string {
	if d == 0 {
		return "absent"
	}
	for i, unit := range []time.Duration{day, time.Hour, time.Minute, time.Second} {
		if d%unit == 0 {
			return fmt.Sprintf("%d%c", d/unit, "dhms"[i])
		}
	}
	return d.String()
}
