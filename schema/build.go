package schema

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/lock"
)

// build completes the model of a schema that has no problem.
func (c *checker) build(pkg *scope) {
	c.out.LockFormat = c.lock.Format()
	c.out.Lock = c.lock.Bytes()
	if len(c.out.Lock) > lock.MaxSize {
		c.lockTooLarge()
		return
	}
	b := builder{lockNames: newLockNames(c.lock), labels: map[labelsKey]*layout.Labels{}}
	live := map[string]*model.Enum{}
	for _, e := range c.enums.all {
		b.enum(e)
		live[e.locked.ID] = e.out
	}
	for _, r := range c.records.all {
		b.record(r)
	}
	for _, r := range c.records.all {
		nameFunctions(r.out, r.goName)
		if r.json {
			r.out.HasJSON = true
			nameJSONTypes(r.out)
		}
	}
	for _, d := range c.collections.all {
		b.collection(d)
		earlierNamer{builder: b, pkg: pkg, live: live, records: c.records.all, d: d}.addSteps()
	}
}

type builder struct {
	lockNames
	labels map[labelsKey]*layout.Labels // shared, so that the model is no larger than the lock
}

// labelsKey stands for the part of an enum that fits a field and its parent.
type labelsKey struct {
	id               string
	bits, parentBits int
}

func (b builder) enum(e *enumDecl) {
	key := labelsKey{id: e.locked.ID, bits: e.bits}
	if e.parent != nil {
		e.out.Parent = e.parent.out
		key.parentBits = e.parent.bits
	}
	e.out.Bits = e.bits
	e.out.Layout = b.labelsOf(key)
	e.out.GoType = goUint(key.bits + key.parentBits)
	for _, t := range e.tables {
		for _, label := range t.all {
			out := model.Label{Text: label.text, Doc: label.doc, Code: label.code, ParentCode: t.parentCode(), Const: label.constant}
			if t.parent != nil {
				out.ParentText = t.parent.text
			}
			out.Value = uint64(out.ParentCode)<<e.bits | uint64(out.Code)
			e.out.Labels = append(e.out.Labels, out)
		}
	}
	slices.SortFunc(e.out.Labels, func(a, b model.Label) int { return cmp.Compare(a.Value, b.Value) })
}

func (b builder) labelsOf(key labelsKey) *layout.Labels {
	if b.labels[key] == nil {
		e := b.enumByID[key.id]
		b.labels[key] = &layout.Labels{Name: e.Name}
		for _, t := range e.Tables {
			if bits.Len32(t.Parent) <= key.parentBits {
				b.labels[key].Tables = append(b.labels[key].Tables, tableOf(t, key.bits))
			}
		}
	}
	return b.labels[key]
}

func tableOf(t *lock.Table, width int) layout.Table {
	out := layout.Table{Parent: t.Parent}
	for i, label := range t.Labels {
		code := uint32(i + 1)
		if bits.Len32(code) > width {
			break
		}
		out.Labels = append(out.Labels, label.Name)
		if label.Removed {
			out.Retired = append(out.Retired, code)
		}
		if len(label.Was) > 0 {
			if out.Was == nil {
				out.Was = map[uint32][]string{}
			}
			out.Was[code] = label.Was
		}
	}
	return out
}

// resolve turns a record as the lock holds it into a full descriptor.
func (b builder) resolve(locked *layout.Record) layout.Record {
	r := layout.Record{Name: b.recordName[locked.Name], Fields: slices.Clone(locked.Fields), Extensible: locked.Extensible}
	for i, f := range r.Fields {
		if f.Enum != nil {
			key := labelsKey{id: f.Enum.Name, bits: f.Bits}
			if f.Parent != 0 {
				key.parentBits = r.Field(f.Parent).Bits
			}
			r.Fields[i].Enum = b.labelsOf(key)
		}
		if f.Inner != nil {
			r.Fields[i].Inner = new(b.resolve(f.Inner))
		}
	}
	return r
}

func (b builder) record(r *recordDecl) {
	r.out.Layout = b.resolve(&r.locked)
	r.out.IsCounter = r.bare() && r.fields[0].isCounter()
	for i, f := range r.fields {
		out := r.out.Fields[i]
		out.Layout = r.out.Layout.Field(f.layout.ID)
		if f.enum != nil {
			out.Enum = f.enum.out
		}
		if f.key != nil {
			out.Key = f.key.out
		}
		if f.inner != nil && f.inner.bare() {
			f.inner.out = &model.Record{Fields: []*model.Field{{Name: "Value"}}}
			b.record(f.inner)
		}
		if f.inner != nil {
			out.Inner = f.inner.out
		}
		if f.parent != nil {
			out.Parent = r.out.Fields[slices.Index(r.fields, f.parent)]
			out.Parent.Children = append(out.Parent.Children, out)
		}
	}
}

func (b builder) collection(d *collectionDecl) {
	out := d.out
	last := d.locked.Last()
	current := *last.Layout
	if d.value != nil {
		if d.value.bare() {
			b.record(d.value)
			nameFunctions(d.value.out, d.goName)
		}
		out.Value = d.value.out
		current.Value = d.value.out.Layout
	}
	out.Key = d.key
	out.CodebookPath = d.codebookPath
	out.Spec = d.spec
	out.Spec.Name = d.goName
	out.Spec.Prefix = last.Prefix
	out.Spec.Storage = d.locked.Storage
	out.Spec.Layout = &current
	out.Fingerprint = current.Fingerprint()
	out.Samples = samplesOf(last)
	out.PinField = pinField(out.Pin, out.Fingerprint)
	for i, older := range out.Older {
		v := d.locked.Versions[i]
		l := *v.Layout
		l.Value = b.resolve(&l.Value)
		older.Layout = &l
		older.Fingerprint = l.Fingerprint()
		older.Samples = samplesOf(v)
	}
}

func samplesOf(v *lock.Version) []model.Sample {
	var samples []model.Sample
	for _, s := range v.Samples {
		samples = append(samples, model.Sample{Bytes: s.Bytes})
	}
	return samples
}
