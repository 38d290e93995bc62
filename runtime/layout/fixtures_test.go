package layout_test

import (
	"testing"

	"github.com/shardgen/shardgen/runtime/layout"
)

func countries() *layout.Labels {
	return &layout.Labels{Name: "Country", Tables: []layout.Table{{Labels: []string{"CA", "NO", "US"}}}}
}

func states() *layout.Labels {
	return &layout.Labels{Name: "State", Tables: []layout.Table{
		{Parent: 1, Labels: []string{"AB", "ON"}},
		{Parent: 3, Labels: []string{"CA", "WA"}},
	}}
}

func locations() *layout.Layout {
	return &layout.Layout{Kind: layout.Array, Version: 1, Key: "uint64", Value: layout.Record{Name: "Location", Fields: []layout.Field{
		{ID: 1, Name: "country", Type: layout.Enum, Bits: 8, Enum: countries()},
		{ID: 2, Name: "state", Type: layout.Enum, Offset: 8, Bits: 8, Enum: states(), Parent: 1},
	}}}
}

// everything has a field of each type and form, few of them on a byte boundary.
func everything() *layout.Layout {
	fields := []layout.Field{
		{Name: "flag", Type: layout.Bool, Bits: 1},
		{Name: "state", Type: layout.Enum, Bits: 3, Enum: states(), Parent: 3},
		{Name: "country", Type: layout.Enum, Bits: 3, Enum: countries()},
		{Name: "big", Type: layout.Uint, Bits: 64},
		{Name: "small", Type: layout.Int, Bits: 5, Count: 2},
		{Name: "ratio", Type: layout.Float, Bits: 32},
		{Name: "lat", Type: layout.Decimal, Bits: 15, Min: -9000, Max: 9000, Places: 2},
		{Name: "seen", Type: layout.Time, Bits: 17, Max: 84006, Unit: "d", Optional: true},
		{Name: "id", Type: layout.UUID, Bits: 128},
		{Name: "tags", Type: layout.String, Bits: 16, Count: 2, Optional: true},
		{Name: "note", Type: layout.String, Bits: 8, Optional: true},
		{Name: "home", Type: layout.Enum, Bits: 2, Enum: countries(), Optional: true},
		{Name: "hash", Type: layout.Bytes, Bits: 16},
		{Name: "blob", Type: layout.Bytes, Max: 200},
		{Name: "name", Type: layout.String, Max: 5},
	}
	offset := 0
	for i := range fields {
		fields[i].ID = i + 1
		if !fields[i].Variable() {
			fields[i].Offset = offset
			offset += fields[i].Width()
		}
	}
	return &layout.Layout{
		Kind: layout.Map, Version: 2, Key: "string", Partition: []layout.Part{{Name: "site", Type: "string"}, {Name: "day", Type: "day"}},
		Value: layout.Record{Name: "Everything", Fields: fields},
	}
}

func newCodec(t testing.TB, r *layout.Record) *layout.Codec {
	t.Helper()
	codec, err := layout.NewCodec(r)
	if err != nil {
		t.Fatal(err)
	}
	return codec
}

// bare is the codec of a value that is just this field.
func bare(t testing.TB, f layout.Field) *layout.Codec {
	t.Helper()
	f.ID, f.Name = 1, "value"
	return newCodec(t, &layout.Record{Fields: []layout.Field{f}})
}

func encodeText(codec *layout.Codec, texts ...string) ([]byte, error) {
	values, err := codec.Parse(texts)
	if err != nil {
		return nil, err
	}
	return codec.Append(nil, values)
}

func decodeText(codec *layout.Codec, src []byte) ([]string, error) {
	values, err := codec.Decode(src)
	if err != nil {
		return nil, err
	}
	return codec.Format(values)
}
