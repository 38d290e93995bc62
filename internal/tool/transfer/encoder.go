// Package transfer moves entries between files and collections.
//
// An [Encoder] turns named values into a record, and a [Reader] a table's rows into entries. [Source.Check]
// reads a file for its faults, [Load] writes it to a collection, and [Export] writes a collection to
// a file that Load reads back. All of them stream.
//
// Names match fields whatever their case, spaces and underscores, and so do a field's former names.
package transfer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Options say how values are matched and read. Errors name them as the flags --key, --value,
// --ignore-unknown and --allow-missing.
type Options struct {
	Key   string // the key's column, if it is not "key" or "id"
	Value string // a bare value's column, if there are several that it could be

	IgnoreUnknown bool // pass over names that no field has
	AllowMissing  bool // store zero for a field with no value

	Spelling tabular.Spelling

	Capacity int64 // of an array or a bitmap: ids from it up are refused; 0 refuses none
	MaxSize  int64 // of a blob; 0 asks for the default
}

// A FieldError is the fault of one named value.
type FieldError struct {
	Name string
	Err  error
}

func (e *FieldError) Error() string { return fmt.Sprintf("%q: %v", e.Name, e.Err) }
func (e *FieldError) Unwrap() error { return e.Err }

var (
	errUnknown = errors.New("no field has this name: pass --ignore-unknown to leave it out")
	errMissing = errors.New("there is no value: give one, or pass --allow-missing to store zero")
	errTwice   = errors.New("the field is given twice")
)

// keyField is the name, in a file, of a field that is itself called key.
const keyField = "value.key"

// An Encoder makes the values of a form that has a record. It is not safe for concurrent use.
type Encoder struct {
	form    dynamic.EntryType
	options Options
	fields  []field
	order   []int          // of the fields, with each parent before its children
	names   map[string]int // of the fields, folded
	texts   []string
}

// NewEncoder returns an encoder for a form whose Record is not nil.
func NewEncoder(form dynamic.EntryType, o Options) *Encoder {
	fields := form.Record.Fields
	e := &Encoder{form: form, options: o, fields: make([]field, len(fields)), names: map[string]int{}, texts: make([]string, len(fields))}
	var children []int
	for i := range fields {
		f := &fields[i]
		e.fields[i] = field{Field: f, labels: labelsOf(f.Enum), options: &e.options}
		if f.Parent == 0 {
			e.order = append(e.order, i)
		} else {
			children = append(children, i)
			e.fields[i].parent = &e.fields[slices.IndexFunc(fields, func(p layout.Field) bool { return p.ID == f.Parent })]
		}
		for _, name := range namesOf(f) {
			if _, taken := e.names[tabular.Fold(name)]; !taken || name == f.Name {
				e.names[tabular.Fold(name)] = i
			}
		}
	}
	e.order = append(e.order, children...)
	return e
}

// namesOf returns the names under which a file may hold a field, the best first.
func namesOf(f *layout.Field) []string {
	names := append([]string{f.Name}, f.Was...)
	if f.Name == "key" {
		return append([]string{keyField}, names...)
	}
	return names
}

// Object returns the record for one JSON object.
func (e *Encoder) Object(object []byte) ([]byte, error) {
	members, err := tabular.Members(object)
	if err != nil {
		return nil, err
	}
	return e.Named(members)
}

// Named returns the record for named values, in any order. A plain text is a Member with no Kind.
func (e *Encoder) Named(members []tabular.Member) ([]byte, error) {
	values := make([]tabular.Member, len(e.fields))
	for i := range values {
		values[i] = tabular.Member{Name: e.fields[i].Name, Kind: tabular.Missing}
	}
	if err := e.place(values, members); err != nil {
		return nil, err
	}
	return e.Record(values)
}

// place puts each member where its field's value is missing.
func (e *Encoder) place(values, members []tabular.Member) error {
	for _, m := range members {
		switch i, known := e.names[tabular.Fold(m.Name)]; {
		case !known && !e.options.IgnoreUnknown:
			return &FieldError{m.Name, errUnknown}
		case !known:
		case values[i].Kind != tabular.Missing:
			return &FieldError{m.Name, errTwice}
		default:
			values[i] = m
		}
	}
	return nil
}

// Record returns the record for one value a field, in order. Their names serve only in a [FieldError].
func (e *Encoder) Record(values []tabular.Member) (record []byte, err error) {
	for _, i := range e.order {
		if e.texts[i], err = e.fields[i].text(values[i]); err != nil {
			return nil, &FieldError{values[i].Name, err}
		}
	}
	parsed, err := e.form.Codec.Parse(e.texts)
	if err == nil {
		record, err = e.form.Codec.Append(nil, parsed)
	}
	if err != nil {
		return nil, e.blame(values, err)
	}
	return record, nil
}

// blame finds the value at fault by the field's path, with which the codec's errors start.
func (e *Encoder) blame(values []tabular.Member, err error) error {
	path, cause, _ := strings.Cut(err.Error(), ": ")
	name := strings.TrimPrefix(path, e.form.Record.Name+".")
	for i, f := range e.fields {
		if f.Name == name {
			return &FieldError{values[i].Name, reworded{cause, err}}
		}
	}
	return err
}

type reworded struct {
	text string
	err  error
}

func (r reworded) Error() string { return r.text }
func (r reworded) Unwrap() error { return r.err }

// Rounded returns, by field, how many values so far were finer than its places or its unit of time.
func (e *Encoder) Rounded() map[string]int64 {
	counts := map[string]int64{}
	for _, f := range e.fields {
		if f.rounded > 0 {
			counts[f.Name] = f.rounded
		}
	}
	return counts
}
