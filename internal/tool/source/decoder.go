package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/fieldtext"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Decoding is what a user has said about a source's values.
type Decoding struct {
	Skip  []string         // fields of the source that are not copied
	Dates tabular.Order    // of day and month, where a date leaves that open
	Bytes tabular.Encoding // of bytes within JSON
}

// A Decoder makes a collection's values from items. It is not safe for concurrent use.
type Decoder struct {
	entryType dynamic.EntryType
	traits    kind.Traits
	records   *fieldtext.RecordReader
	spelling  tabular.Spelling
	fields    map[string]*fieldtext.Field // by folded name; nil for a name that is skipped

	// RepeatsKey counts, by name, the members so far that were left out because they only repeat the key or one of its parts.
	RepeatsKey map[string]int64
}

// maxKeyRepeaters is how many different names may repeat the key.
const maxKeyRepeaters = 2 * keytype.MaxParts

// NewDecoder returns the decoder for a type of entry.
func NewDecoder(entryType dynamic.EntryType, o Decoding) *Decoder {
	d := &Decoder{
		entryType:  entryType,
		traits:     kind.Of(entryType.Kind),
		records:    fieldtext.NewRecordReader(entryType.Record, fieldtext.Options{AllowMissing: true, FromRedis: true, Skip: o.Skip}),
		spelling:   tabular.Spelling{DecimalMark: tabular.Point, Dates: o.Dates, Bytes: o.Bytes},
		fields:     map[string]*fieldtext.Field{},
		RepeatsKey: map[string]int64{},
	}
	if entryType.Record == nil {
		return d
	}

	// A current name wins over a former name, and a skipped name wins over both.
	for i, f := range entryType.Fields {
		for _, name := range f.Was {
			d.fields[tabular.Fold(name)] = &entryType.Fields[i]
		}
	}
	for i, f := range entryType.Fields {
		d.fields[tabular.Fold(f.Name)] = &entryType.Fields[i]
	}
	for _, name := range o.Skip {
		d.fields[tabular.Fold(name)] = nil
	}
	return d
}

// Limits returns the limits past which no value can be decoded.
func (d *Decoder) Limits() Limits {
	l := Limits{KeysOnly: d.traits.Value == kind.NoValue, Streams: d.traits.Value == kind.Bytes}
	l.NoScores = l.KeysOnly || d.traits.Value == kind.Flag
	if !l.Streams {
		l.MaxFields = RecordFields
	}
	if list := d.entryType.BareList(); list != nil {
		l.MaxItems = list.Max
	}
	return l
}

// Has is that of [FieldNames].
func (d *Decoder) Has(name string) bool { return d.fields[tabular.Fold(name)] != nil }

// Knows is that of [FieldNames].
func (d *Decoder) Knows(name string) bool {
	_, known := d.fields[tabular.Fold(name)]
	return known
}

// Rounded returns, by field, how many values so far were finer than its places or its unit of time.
func (d *Decoder) Rounded() map[string]int64 { return d.records.Rounded() }

// setFlag is the record of a flag that is true.
var setFlag = []byte{0x80}

// Decode returns the value of the entry that has some key. It is nil for plain bytes that are left unread.
func (d *Decoder) Decode(key keytype.Key, v Value) ([]byte, error) {
	list := d.entryType.BareList()
	isList := list != nil && (v.Type == Set || v.Type == List && list.Type == layout.ListOf)
	switch {
	case v.Err != nil:
		return nil, v.Err
	case v.Type == None && d.traits.Value == kind.Flag:
		return setFlag, nil
	case v.Type == None:
		return []byte{}, nil
	case v.Type == String:
		return d.fromString(key, v)
	case v.Type == Hash && d.traits.Value != kind.Bytes:
		return d.fromHash(key, v)
	case isList && v.Unread:
		return nil, fmt.Errorf("it has %d elements, and the %s holds %d; raise max", v.Size, list.Type, list.Max)
	case isList:
		return d.fromItems(v.Items)
	}
	return nil, d.wrongType(v.Type)
}

func (d *Decoder) wrongType(t Type) error {
	advice := "leave it out with --exclude"
	if (t == List || t == Set) && d.traits.Extends() {
		advice = fmt.Sprintf("give the map a value like {%s: uint64, max: 100}, or %s", t, advice)
	}
	return fmt.Errorf("its type is %s, which is no entry of this %s; %s", t, d.entryType.Kind, advice)
}

func tooLong(size int64) error {
	return fmt.Errorf("a value of %d bytes is too long for a record; use a blob", size)
}

func noField(name string) error {
	return fmt.Errorf("there is no field %.60q; add it to the schema, or leave it out with --skip", name)
}

// fromString reads a string, or an element of a larger key.
func (d *Decoder) fromString(key keytype.Key, v Value) ([]byte, error) {
	record := d.entryType.Record
	switch {
	case d.traits.Value == kind.Bytes:
		return wire.Bytes(v.Text), nil
	case record == nil:
		return []byte{}, nil
	case v.Unread:
		return nil, tooLong(v.Size)
	case record.Name == "" || len(record.Fields) == 1 && !strings.HasPrefix(strings.TrimSpace(v.Text), "{"):
		f := d.entryType.Fields[0]
		cell := f.FromRedis(tabular.Member{Name: f.Name, Text: v.Text})
		return d.records.Encode([]tabular.Member{cell}, d.spelling)
	}
	members, err := tabular.Members(wire.Bytes(v.Text))
	if err != nil {
		return nil, err
	}
	return d.fromMembers(key, members)
}

// fromItems reads the elements of a LIST or a SET.
func (d *Decoder) fromItems(texts []string) ([]byte, error) {
	items := make([]tabular.Member, len(texts))
	for i, text := range texts {
		items[i].Text = text
	}
	return d.records.EncodeItems(items, d.spelling)
}

func (d *Decoder) fromHash(key keytype.Key, v Value) ([]byte, error) {
	switch {
	case d.entryType.Record == nil:
		return []byte{}, nil
	case v.Unread:
		return nil, fmt.Errorf("a hash of %d fields is no record; adopt it by its own name", v.Size)
	}
	return d.fromMembers(key, v.Members())
}

// Members returns the fields of a HASH.
func (v Value) Members() []tabular.Member {
	members := make([]tabular.Member, 0, len(v.Fields)/2)
	for pair := range slices.Chunk(v.Fields, 2) {
		members = append(members, tabular.Member{Name: pair[0], Text: pair[1]})
	}
	return members
}

func (d *Decoder) fromMembers(key keytype.Key, members []tabular.Member) ([]byte, error) {
	kept := members[:0]
	for _, m := range members {
		switch f, known := d.fields[tabular.Fold(m.Name)]; {
		case f != nil:
			kept = append(kept, f.FromRedis(m))
		case known:
		case d.repeatsKey(m, key):
			d.RepeatsKey[strings.Clone(m.Name)]++
		case d.RepeatsKey[m.Name] > 0:
			return nil, fmt.Errorf("the field %.60q repeats the key in other entries, but here it is %.60q; correct it, or add it to the schema", m.Name, m.Text)
		default:
			return nil, noField(m.Name)
		}
	}
	cells, err := d.records.Arrange(kept)
	if err != nil {
		return nil, err
	}
	return d.records.Encode(cells, d.spelling)
}

// repeatsKey reports whether a member holds an entry's key, or one part of it.
func (d *Decoder) repeatsKey(m tabular.Member, key keytype.Key) bool {
	if d.RepeatsKey[m.Name] == 0 && len(d.RepeatsKey) == maxKeyRepeaters {
		return false
	}
	values, _ := d.entryType.SplitKey(nil, key) // The key came from Parse.
	for i, column := range d.entryType.KeyColumns() {
		if value, err := column.Type.Parse(m.Unwrapped().Text); err == nil && value == values[i] {
			return true
		}
	}
	return false
}
