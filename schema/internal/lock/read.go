package lock

import (
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/runtime/layout"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// Parse reads a lock. When the lock cannot be trusted it reports the first reason and returns nil.
func Parse(report *source.Report, f *source.File) *Lock {
	for i, line := range f.Lines {
		if strings.HasPrefix(line, "<<<<<<<") || strings.HasPrefix(line, "=======") || strings.HasPrefix(line, ">>>>>>>") {
			report.Addf(source.Pos{File: f.Name, Line: i + 1, Col: 1},
				"the lock has a merge conflict; take the whole file from the side that is already deployed, then generate again")
			return nil
		}
	}
	r := reader{enums: map[string]*Enum{}, records: map[string]bool{}, prefixes: map[string]*Collection{}, codebooks: map[string]*layout.Codebook{}}
	root := r.report.Parse(f)
	format, formatPos := declaredFormat(root)
	if format > model.NewestFormat {
		report.Addf(formatPos, "the lock has format %d, and this shardgen reads formats up to %d; upgrade shardgen", format, model.NewestFormat)
		return nil
	}
	var l *Lock
	if root != nil {
		l = r.lock(root)
	}
	if r.report.Len() > 0 {
		reportUnreadable(report, format, r.report.Sorted()[0])
		return nil
	}
	return l
}

type reader struct {
	report    source.Report
	format    model.Format
	enums     map[string]*Enum
	records   map[string]bool
	prefixes  map[string]*Collection
	codebooks map[string]*layout.Codebook // by hash
}

// intact reports whether all is well so far. Checks across entries run only then, so that the first
// problem by position is a cause and not an effect.
func (r *reader) intact() bool { return r.report.Len() == 0 }

func (r *reader) lock(root *source.Node) *Lock {
	o := object(root, "format", "package", "enums", "records", "collections", "codebooks", "end")
	if !o.Get("end").IsTrue("end") {
		if r.intact() {
			root.Errorf("its last line, `end: true`, is missing")
		}
		return nil
	}
	l := &Lock{formatRead: model.Format(o.number(required, "format", 1, int(model.NewestFormat)))}
	r.format = l.formatRead
	l.Package = o.text(required, "package")
	l.Enums = entries(o.Get("enums"), r.enum)
	l.Records = entries(o.Get("records"), r.record)
	for i, e := range l.Enums {
		if r.intact() && !r.parentFits(e) {
			o.Get("enums").Items("enums")[i].Errorf("the tables of %q do not match its parent", e.ID)
		}
	}
	for _, item := range o.items(optional, "codebooks") {
		r.codebook(item)
	}
	l.Collections = entries(o.Get("collections"), r.collection)
	return l
}

// entries reads a list in which no two things that are still in the schema share a name.
func entries[T Entry](list *source.Node, read func(*source.Node) T) []T {
	var all []T
	names := map[string]bool{}
	for _, n := range list.Items("this") {
		entry := read(n)
		if h := entry.Names(); !h.Removed {
			claim(names, h.Name, n)
		}
		all = append(all, entry)
	}
	return all
}

func claim(seen map[string]bool, name string, at *source.Node) {
	if seen[name] && name != "" {
		at.Errorf("%s appears twice", source.Quote(name))
	}
	seen[name] = true
}

func (r *reader) enum(n *source.Node) *Enum {
	o := object(n, "id", "name", "was", "removed", "by", "tables")
	e := &Enum{History: o.history(), ID: o.text(required, "id"), By: o.text(optional, "by")}
	if r.enums[e.ID] != nil {
		n.Errorf("%s appears twice", source.Quote(e.ID))
	}
	r.enums[e.ID] = e
	for i, item := range o.items(optional, "tables") {
		t := table(item)
		if i > 0 && t.Parent <= e.Tables[i-1].Parent {
			item.Errorf("the tables are out of order")
		}
		e.Tables = append(e.Tables, t)
	}
	return e
}

func table(n *source.Node) *Table {
	o := object(n, "parent", "codes")
	t := &Table{Parent: uint32(o.number(optional, "parent", 1, maxNumber))}
	labels := map[string]bool{}
	for i, pair := range o.get(required, "codes").Pairs("codes") {
		if pair.Key.Text != strconv.Itoa(i+1) {
			pair.Key.Errorf("code %d is missing", i+1)
		}
		var label History
		if pair.Value.Type == source.Mapping {
			label = object(pair.Value, "name", "was", "removed").history()
		} else {
			label.Name, _ = pair.Value.Word("a label")
		}
		claim(labels, label.Name, pair.Value)
		t.Labels = append(t.Labels, &label)
	}
	return t
}

func (r *reader) parentFits(e *Enum) bool {
	if e.By == "" {
		return len(e.Tables) == 1 && e.Tables[0].Parent == 0
	}
	parent := r.enums[e.By]
	if parent == nil || parent.By != "" || len(parent.Tables) != 1 {
		return false
	}
	return len(e.Tables) == 0 || e.Tables[0].Parent > 0 && int(e.Tables[len(e.Tables)-1].Parent) <= len(parent.Tables[0].Labels)
}

func (r *reader) record(n *source.Node) *Record {
	o := object(n, "id", "name", "was", "removed", "last_id", "fields")
	record := &Record{History: o.history(), ID: o.text(required, "id"), LastID: o.number(required, "last_id", 1, maxNumber)}
	claim(r.records, record.ID, n)
	previous := 0
	record.Fields = entries(o.get(required, "fields"), func(n *source.Node) *Field {
		o := object(n, "id", "name", "was")
		previous = o.number(required, "id", previous+1, max(record.LastID, previous+1))
		if previous > record.LastID && r.intact() {
			n.Errorf("id %d is past last_id", previous)
		}
		return &Field{o.history(), previous}
	})
	return record
}
