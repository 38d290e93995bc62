package schema

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shardgen/shardgen/internal/gen/model"
)

// nameTypes claims the name of each type in the package. One that clashes loses its Go name, so that
// nothing made from that name clashes again.
//
// No name of the user's can be a keyword or an imported package, which are in lower case, or a
// helper, which has an underscore.
func (c *checker) nameTypes() *scope {
	pkg := newScope(&c.report, "")
	claimTypes(pkg, c.keys.all)
	claimTypes(pkg, c.enums.all)
	claimTypes(pkg, c.records.all)
	claimTypes(pkg, c.collections.all)
	return pkg
}

func claimTypes[D declared](pkg *scope, decls []D) {
	for _, each := range decls {
		if d := each.head(); d.goName != "" {
			d.goName = pkg.claim(d, d.goName)
			d.bad = d.bad || d.goName == ""
		}
	}
}

// nameMembers starts the model of each declaration, and claims every other Go name that the declaration needs.
func (c *checker) nameMembers(pkg *scope) {
	c.out.Keys = nameEach(pkg, c.keys.all, c.nameKey)
	c.out.Enums = nameEach(pkg, c.enums.all, c.nameEnum)
	c.out.Records = nameEach(pkg, c.records.all, c.nameRecord)
	c.out.Collections = nameEach(pkg, c.collections.all, c.nameCollection)
}

func nameEach[D declared, M any](pkg *scope, decls []D, name func(*scope, D) M) []M {
	var all []M
	for _, d := range decls {
		if d.head().goName != "" {
			all = append(all, name(pkg, d))
		}
	}
	return all
}

func (c *checker) nameEnum(pkg *scope, e *enumDecl) *model.Enum {
	name := e.goName
	e.out = newEnum(pkg, &e.decl, name)
	e.out.Doc = e.doc
	for _, t := range e.tables {
		if e.constants {
			c.nameLabels(pkg, name, t)
		}
	}
	return e.out
}

func newEnum(pkg *scope, owner *decl, name string) *model.Enum {
	return &model.Enum{
		Name: name, ParseFunc: pkg.claim(owner, "Parse"+name),
		LabelsVar: model.Helper(name, "labels"), CodesVar: model.Helper(name, "codes"),
	}
}

func (c *checker) nameLabels(pkg *scope, stem string, t *tableDecl) {
	if t.parent != nil {
		stem += t.parent.name()
	}
	for _, label := range t.all {
		if own := label.name(); own != "" {
			label.constant = pkg.claim(&label.decl, stem+own)
		} else {
			c.report.Addf(label.pos, "%s has no letter or digit to name its Go constant; write {label: %q, name: Other} under values, or set `constants: false`", label, label.text)
		}
	}
}

func (l *labelDecl) name() string {
	if l.goName != "" {
		return capitalize(l.goName)
	}
	return labelName(l.text)
}

func (c *checker) nameRecord(pkg *scope, r *recordDecl) *model.Record {
	name := r.goName
	r.out = newRecord(name, name)
	r.out.Doc = r.doc
	r.out.SizeConst = pkg.claim(&r.decl, name+"Size")
	methods := []string{"AppendBinary", "MarshalBinary", "UnmarshalBinary"}
	if r.json {
		methods = append(methods, "MarshalJSON", "UnmarshalJSON")
		c.checkJSONNames(r)
	}
	members := newScope(&c.report, name, methods...)
	for _, f := range r.fields {
		out := &model.Field{Doc: f.doc}
		if f.goName != "" {
			out.Name = members.claim(&f.decl, f.goName)
		}
		if out.Name != "" && f.hasFixedWidth() {
			out.OffsetConst = pkg.claim(&f.decl, name+out.Name+"Offset")
			out.WidthConst = pkg.claim(&f.decl, name+out.Name+"Width")
		}
		r.out.Fields = append(r.out.Fields, out)
	}
	return r.out
}

// checkJSONNames reports the names that a struct tag cannot hold, in a record and those within it.
func (c *checker) checkJSONNames(r *recordDecl) {
	if r.bad {
		return
	}
	for _, f := range r.fields {
		if strings.ContainsFunc(f.text, unicode.IsMark) {
			c.report.Addf(f.pos, "%s has a combining mark, which encoding/json does not take in a name; rename it, or leave out `json: true`", f)
		}
		if f.inner != nil {
			c.checkJSONNames(f.inner)
		}
	}
}

func newRecord(name, owner string) *model.Record {
	return &model.Record{Name: name, AppendFunc: model.Helper(owner, "append"), DecodeFunc: model.Helper(owner, "decode")}
}

func (c *checker) nameCollection(pkg *scope, d *collectionDecl) *model.Collection {
	name := d.goName
	claim := func(name string) string { return pkg.claim(&d.decl, name) }
	d.out = &model.Collection{
		Name: name, Doc: d.doc,
		OpenFunc:         claim("Open" + name),
		Interface:        claim(name + "Repository"),
		VersionConst:     claim(name + "LayoutVersion"),
		FingerprintConst: claim(name + "LayoutFingerprint"),
		SpecVar:          model.Helper(name, "spec"),
		CodecVar:         model.Helper(name, "codec"),
	}
	if len(d.parts) > 0 {
		d.out.Partition = c.namePartition(pkg, d)
	}
	if d.version > 0 {
		d.out.Pin = claim(pinName(name, d.version))
	}
	d.out.Older = nameOlderVersions(pkg, d)
	if d.value != nil && d.value.bare() {
		d.value.out = newRecord("", name)
		d.value.out.Fields = []*model.Field{{Name: "Value"}}
	}
	if d.value != nil && d.value.out != nil && len(d.value.fields) > 0 {
		if nameAccessors := rowOf(d.kind).nameAccessors; nameAccessors != nil {
			nameAccessors(pkg, d)
		}
	}
	return d.out
}

func nameOlderVersions(pkg *scope, d *collectionDecl) []*model.Version {
	if d.locked == nil {
		return nil
	}
	var older []*model.Version
	for _, v := range d.locked.Versions {
		if version := v.Layout.Version; version < d.version {
			older = append(older, &model.Version{
				Pin:       pkg.claim(&d.decl, pinName(d.goName, version)),
				PinText:   pinText(d.goName, d.version),
				LayoutVar: model.Helper(d.goName, fmt.Sprint("layoutV", version)),
			})
		}
	}
	return older
}

func pinName(collection string, version int) string { return fmt.Sprint(collection, "V", version) }

func pinField(pin, fingerprint string) string { return pin + "x" + fingerprint }

// pinText is the most helpful text that the compiler will print whole.
func pinText(collection string, current int) string {
	const longest = 70
	pin := pinName(collection, current)
	for _, text := range []string{
		fmt.Sprintf("%s is now layout v%d: review the change, then pin %s", collection, current, pin),
		fmt.Sprintf("now layout v%d: review the change, then pin %s", current, pin),
	} {
		if utf8.RuneCountInString(text) <= longest {
			return text
		}
	}
	return fmt.Sprintf("now layout v%d: review the change, then pin V%d", current, current)
}
