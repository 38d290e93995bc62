package fieldtext

import (
	"errors"
	"fmt"
	"strings"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

var (
	errUnknown = errors.New("no field has this name: pass --ignore-unknown to leave it out")
	errTwice   = errors.New("the field is given twice")
)

// A MemberError is a problem with one named value.
type MemberError struct {
	Name string // as the file has it; for a value within another it is a path, such as depends[3].name
	Err  error
}

func (e *MemberError) Error() string { return fmt.Sprintf("%q: %v", e.Name, e.Err) }
func (e *MemberError) Unwrap() error { return e.Err }

// A RecordReader makes the values of a record from named cells. It is not safe for concurrent use.
type RecordReader struct {
	Fields []Reader

	record  *layout.Record
	codec   *layout.Codec
	options Options
	order   []int          // indexes of fields, with each parent before its children
	byName  map[string]int // indexes of fields, by folded name
	texts   []string       // reused for each record
}

// NewRecordReader returns the reader of a validated record. For nil it returns a reader that knows no name, and
// must not be asked to encode.
func NewRecordReader(record *layout.Record, o Options) *RecordReader {
	if record == nil {
		return &RecordReader{options: o}
	}
	codec, err := layout.NewCodec(record)
	if err != nil {
		panic("a record that was not validated: " + err.Error())
	}
	return &RecordReader{
		Fields:  NewReaders(record.Fields, o),
		record:  record,
		codec:   codec,
		options: o,
		order:   parentsFirst(record.Fields),
		byName:  indexNames(record.Fields),
		texts:   make([]string, len(record.Fields)),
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
		for _, name := range NamesOf(&fields[i]) {
			folded := tabular.Fold(name)
			if _, taken := byName[folded]; !taken || name == fields[i].Name {
				byName[folded] = i
			}
		}
	}
	return byName
}

// KeyField is the name, in JSON and in a header, of a field that is itself called key.
const KeyField = "value.key"

// NamesOf returns the names under which a file may hold a field, the best first.
func NamesOf(f *layout.Field) []string {
	names := append([]string{f.Name}, f.Was...)
	if f.Name == "key" {
		return append([]string{KeyField}, names...)
	}
	return names
}

// Rounded returns, by the path of each field, how many values so far were finer than its places or its unit of time.
func (r *RecordReader) Rounded() map[string]int64 {
	counts := map[string]int64{}
	for i := range r.Fields {
		r.Fields[i].addRounded(counts, r.Fields[i].Name)
	}
	return counts
}

// Knows reports whether some field has a name.
func (r *RecordReader) Knows(name string) bool {
	_, known := r.byName[tabular.Fold(name)]
	return known
}

// Arrange returns a cell for each field, from named cells in any order.
func (r *RecordReader) Arrange(members []tabular.Member) ([]tabular.Member, error) {
	cells := make([]tabular.Member, len(r.Fields))
	for i := range cells {
		cells[i] = tabular.Member{Name: r.Fields[i].Name, Kind: tabular.Missing}
	}
	return cells, r.Assign(cells, members)
}

// Assign copies each member to its field's place in cells, which must still be missing.
func (r *RecordReader) Assign(cells, members []tabular.Member) error {
	for _, m := range members {
		switch i, known := r.byName[tabular.Fold(m.Name)]; {
		case !known && r.options.FromRedis:
			return &MemberError{m.Name, fmt.Errorf("no field has this name: add it to the schema, or leave it out with --skip %.60q", m.Name)}
		case !known && !r.options.IgnoreUnknown:
			return &MemberError{m.Name, errUnknown}
		case !known:
		case cells[i].Kind != tabular.Missing:
			return &MemberError{m.Name, errTwice}
		default:
			cells[i] = m
		}
	}
	return nil
}

// Encode returns the record for one cell for each field, in order. The cells' names are used only in a [MemberError].
func (r *RecordReader) Encode(cells []tabular.Member, spelling tabular.Spelling) ([]byte, error) {
	values, err := r.read(cells, spelling)
	if err != nil {
		return nil, err
	}
	record, err := r.codec.Append(nil, values)
	return record, r.attribute(err, cells)
}

// EncodeItems returns the record of a bare list or set, for a cell for each item.
func (r *RecordReader) EncodeItems(items []tabular.Member, spelling tabular.Spelling) ([]byte, error) {
	list := &r.Fields[0]
	v, err := list.readItems(items, spelling)
	if err != nil {
		return nil, within(list.Name, err)
	}
	v.Present = list.Optional
	record, err := r.codec.Append(nil, []layout.Value{v})
	return record, r.attribute(err, []tabular.Member{{Name: list.Name}})
}

// read returns a value for each field. Whether each fits is for the codec to say.
func (r *RecordReader) read(cells []tabular.Member, spelling tabular.Spelling) ([]layout.Value, error) {
	for _, i := range r.order {
		if r.Fields[i].inner != nil {
			continue
		}
		text, err := r.Fields[i].Read(cells[i], spelling)
		if err != nil {
			return nil, &MemberError{cells[i].Name, err}
		}
		r.texts[i] = text
	}
	values, err := r.codec.Parse(r.texts)
	if err != nil {
		return nil, r.attribute(err, cells)
	}
	for i := range r.Fields {
		if r.Fields[i].inner == nil {
			continue
		}
		values[i], err = r.Fields[i].readNested(cells[i], spelling)
		if err != nil {
			return nil, within(cells[i].Name, err)
		}
	}
	return values, nil
}

// attribute makes an error of the codec, which may be nil, that of one cell.
func (r *RecordReader) attribute(err error, cells []tabular.Member) error {
	placed, ok := errors.AsType[*fault.PathError](err)
	if !ok {
		return err
	}
	path := strings.TrimPrefix(placed.Path, r.record.Name+".")
	for i, f := range r.Fields {
		if rest, ok := strings.CutPrefix(path, f.Name); ok && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			return &MemberError{cells[i].Name + rest, placed.Err}
		}
	}
	return err
}
