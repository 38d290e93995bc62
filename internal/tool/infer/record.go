package infer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// Objects with more than manyMembers names between them, of which each has under one in sparseShare, are maps.
const (
	manyMembers = 20
	sparseShare = 4
)

// A record tracks some objects, with a column for each member.
type record struct {
	*study
	path    string // of the objects
	depth   int    // of its columns, which is 0 if the objects are the entries themselves
	objects int64
	members int64            // of all objects together
	latest  []tabular.Member // of the last object

	names     []string
	columns   []*column
	byName    map[string]int // by folded name
	lastSeen  []int64        // of each column, the number of the last object that had it
	irregular string         // why the objects cannot be a record
}

func (s *study) newRecord(path string, depth int) *record {
	return &record{study: s, path: path, depth: depth, byName: map[string]int{}}
}

// add takes the members of the next object.
func (r *record) add(members []tabular.Member) {
	r.objects++
	r.latest = members
	r.members += int64(len(members))
	for _, m := range members {
		if r.irregular != "" {
			return
		}
		r.addMember(m)
	}
}

func (r *record) addMember(m tabular.Member) {
	i, known := r.byName[tabular.Fold(m.Name)]
	if !known {
		i = len(r.columns)
		r.addColumn(m.Name)
	}
	switch {
	case r.irregular != "":
	case r.lastSeen[i] == r.objects || r.depth > 0 && r.names[i] != m.Name:
		r.giveUp(fmt.Sprintf("the names %.60q and %.60q would be one field", r.names[i], m.Name))
	default:
		r.lastSeen[i] = r.objects
		r.columns[i].add(m)
	}
}

// addColumn lets only the entries' own members be renamed. A nested member keeps its name, or its object stays JSON.
func (r *record) addColumn(name string) {
	isNested := r.depth > 0
	switch {
	case len(r.columns) > maxFields:
		r.giveUp(fmt.Sprintf("there are more than the %d columns that a record can hold", maxFields))
	case isNested && (len(r.columns) == maxMembers || r.nested >= maxNested):
		r.giveUp("the members have too many names")
	case isNested && !isFieldName(name) || !isNested && !mayBeRenamed(name):
		r.giveUp(fmt.Sprintf("%.60q cannot be a field's name", name))
	default:
		name = strings.Clone(name)
		r.byName[tabular.Fold(name)] = len(r.columns)
		r.names = append(r.names, name)
		r.columns = append(r.columns, r.newColumn(r.pathOf(name), r.depth))
		r.lastSeen = append(r.lastSeen, 0)
		if isNested {
			r.nested++
		}
	}
}

// giveUp frees the columns, so that other objects can have their share of a schema's fields.
func (r *record) giveUp(reason string) {
	r.irregular = reason
	for _, c := range r.columns {
		c.release()
	}
	r.columns = nil
}

// objection says why the objects are no record, or returns "".
func (r *record) objection() string {
	switch names := int64(len(r.columns)); {
	case r.irregular != "":
		return r.irregular
	case names == 0:
		return "the objects are empty"
	case names > manyMembers && sparseShare*r.members < names*r.objects:
		return "the members' names vary"
	}
	return ""
}

// fields returns a field for each column but those that are left out.
func (r *record) fields(leftOut ...int) []Field {
	fields := []Field{}
	for i, c := range r.columns {
		if !slices.Contains(leftOut, i) {
			f := c.field(r.objects)
			f.Column = r.names[i]
			fields = append(fields, f)
		}
	}
	return fields
}

func (r *record) pathOf(name string) string {
	if r.depth == 0 {
		return name
	}
	return r.path + "." + name
}
