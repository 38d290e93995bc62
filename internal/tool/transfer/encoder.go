package transfer

import (
	"errors"
	"fmt"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/fieldtext"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A FieldError is a problem with one named value.
type FieldError struct {
	Name string
	Err  error
}

func (e *FieldError) Error() string { return fmt.Sprintf("%q: %v", e.Name, e.Err) }
func (e *FieldError) Unwrap() error { return e.Err }

var (
	errUnknown = errors.New("no field has this name: pass --ignore-unknown to leave it out")
	errTwice   = errors.New("the field is given twice")
)

// An Encoder makes the values of an entry type that has a record. It is not safe for concurrent use.
type Encoder struct {
	entryType dynamic.EntryType
	options   Options
	fields    []fieldtext.Reader
	order     []int          // indexes of fields, with each parent before its children
	byName    map[string]int // indexes of fields, by folded name
	texts     []string       // reused for each record
}

// NewEncoder returns an encoder for an entry type whose Record is not nil.
func NewEncoder(entryType dynamic.EntryType, o Options) *Encoder {
	fields := entryType.Record.Fields
	return &Encoder{
		entryType: entryType,
		options:   o,
		fields:    fieldtext.NewReaders(fields, fieldtext.Options{AllowMissing: o.AllowMissing}),
		order:     parentsFirst(fields),
		byName:    indexNames(fields),
		texts:     make([]string, len(fields)),
	}
}

func parentsFirst(fields []layout.Field) []int {
	var order, children []int
	for i := range fields {
		if fields[i].Parent == 0 {
			order = append(order, i)
		} else {
			children = append(children, i)
		}
	}
	return append(order, children...)
}

// indexNames lets a field's current name win over another field's former name.
func indexNames(fields []layout.Field) map[string]int {
	byName := map[string]int{}
	for i := range fields {
		for _, name := range namesOf(&fields[i]) {
			folded := tabular.Fold(name)
			if _, taken := byName[folded]; !taken || name == fields[i].Name {
				byName[folded] = i
			}
		}
	}
	return byName
}

// namesOf returns the names under which a file may hold a field, the best first.
func namesOf(f *layout.Field) []string {
	names := append([]string{f.Name}, f.Was...)
	if f.Name == "key" {
		return append([]string{dynamic.KeyField}, names...)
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
	if err := e.assign(values, members); err != nil {
		return nil, err
	}
	return e.Record(values)
}

// assign copies each member to its field's place in values, which must still be missing.
func (e *Encoder) assign(values, members []tabular.Member) error {
	for _, m := range members {
		switch i, known := e.byName[tabular.Fold(m.Name)]; {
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

// Record returns the record for one value for each field, in order. The values' names are used only in
// a [FieldError].
func (e *Encoder) Record(values []tabular.Member) ([]byte, error) {
	for _, i := range e.order {
		text, err := e.fields[i].Read(values[i], e.options.Spelling)
		if err != nil {
			return nil, &FieldError{values[i].Name, err}
		}
		e.texts[i] = text
	}
	parsed, err := e.entryType.Codec.Parse(e.texts)
	if err != nil {
		return nil, e.fieldError(values, err)
	}
	record, err := e.entryType.Codec.Append(nil, parsed)
	if err != nil {
		return nil, e.fieldError(values, err)
	}
	return record, nil
}

// fieldError attributes an error of the codec to one value. Such an error starts with the field's path.
func (e *Encoder) fieldError(values []tabular.Member, err error) error {
	path, cause, _ := strings.Cut(err.Error(), ": ")
	name := strings.TrimPrefix(path, e.entryType.Record.Name+".")
	for i, f := range e.fields {
		if f.Name == name {
			return &FieldError{values[i].Name, rewordedError{cause, err}}
		}
	}
	return err
}

// A rewordedError wraps an error, and replaces its text.
type rewordedError struct {
	text string
	err  error
}

func (r rewordedError) Error() string { return r.text }
func (r rewordedError) Unwrap() error { return r.err }

// Rounded returns, by field, how many values so far were finer than its places or its unit of time.
func (e *Encoder) Rounded() map[string]int64 {
	counts := map[string]int64{}
	for _, f := range e.fields {
		if f.Rounded() > 0 {
			counts[f.Name] = f.Rounded()
		}
	}
	return counts
}
