package convert_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/runtime/layout"
)

type field = layout.Field

func sized(t layout.Type, bits int) field { return field{Type: t, Bits: bits} }

func upTo(t layout.Type, length int64) field { return field{Type: t, Max: length} }

func decimal(lo, hi int64, places int) field {
	return scaled(field{Type: layout.Decimal, Min: lo, Max: hi, Places: places})
}

func moment(lo, hi int64, unit string) field {
	return scaled(field{Type: layout.Time, Min: lo, Max: hi, Unit: unit})
}

func scaled(f field) field {
	for f.LastCode()>>f.Bits != 0 {
		f.Bits++
	}
	return f
}

func country(bits int) field {
	return field{Type: layout.Enum, Bits: bits, Enum: &layout.Labels{Name: "Country", Tables: []layout.Table{{Labels: []string{"CA", "US"}}}}}
}

func state(parentID int) field {
	return field{Type: layout.Enum, Bits: 4, Parent: parentID, Enum: &layout.Labels{Name: "State", Tables: []layout.Table{
		{Parent: 1, Labels: []string{"AB", "BC"}}, {Parent: 2, Labels: []string{"NY", "TX"}},
	}}}
}

func optional(f field) field { f.Optional = true; return f }

func times(n int, f field) field { f.Count = n; return f }

func withID(id int, f field) field { f.ID, f.Name = id, fmt.Sprint("f", id); return f }

// version packs fields into a map's layout. One without an ID gets its position, from 1.
func version(n int, fields ...field) *layout.Layout {
	fields, offset := slices.Clone(fields), 0
	for i, f := range fields {
		if f.ID == 0 {
			f = withID(i+1, f)
		}
		if !f.Variable() {
			f.Offset, offset = offset, offset+f.Width()
		}
		fields[i] = f
	}
	return &layout.Layout{Kind: layout.Map, Version: n, Key: "uint32", Value: layout.Record{Name: "R", Fields: fields}}
}

// lineage drives a chain with records written as their fields' text, separated by bars.
type lineage struct {
	*convert.Chain
	t              *testing.T
	oldest, latest *layout.Layout
}

func newLineage(t *testing.T, latest *layout.Layout, earlier ...layout.Earlier) lineage {
	t.Helper()
	chain, err := convert.NewChain(&layout.Collection{Layout: latest, Earlier: earlier})
	must(t, err)
	return lineage{chain, t, earlier[0].Layout, latest}
}

func codecOf(t testing.TB, l *layout.Layout) *layout.Codec {
	t.Helper()
	codec, err := layout.NewCodec(&l.Value)
	must(t, err)
	return codec
}

func encode(t testing.TB, l *layout.Layout, text string) []byte {
	t.Helper()
	codec := codecOf(t, l)
	values, err := codec.Parse(strings.Split(text, "|"))
	must(t, err)
	record, err := codec.Append([]byte{}, values)
	must(t, err)
	return record
}

func (l lineage) wantUp(old, want string) {
	l.t.Helper()
	got, err := l.Up(encode(l.t, l.oldest, old), convert.ID(l.oldest), l.Latest())
	if record := encode(l.t, l.latest, want); err != nil || got == nil || !bytes.Equal(got, record) {
		l.t.Errorf("Up(%q) = %x, %v; want %q, %x", old, got, err, want, record)
	}
}

// down takes "-" for no stored record.
func (l lineage) down(value, stored string) ([]byte, error) {
	l.t.Helper()
	var replaced []byte
	if stored != "-" {
		replaced = encode(l.t, l.oldest, stored)
	}
	return l.Down(encode(l.t, l.latest, value), convert.ID(l.oldest), replaced)
}

func (l lineage) wantDown(value, stored, want string) {
	l.t.Helper()
	got, err := l.down(value, stored)
	if record := encode(l.t, l.oldest, want); err != nil || got == nil || !bytes.Equal(got, record) {
		l.t.Errorf("Down(%q) over %q = %x, %v; want %q, %x", value, stored, got, err, want, record)
	}
}

func (l lineage) wantPending(value, reason string) {
	l.t.Helper()
	if got, err := l.down(value, "-"); !errors.Is(err, fault.ErrMigrationPending) || !strings.Contains(err.Error(), reason) {
		l.t.Errorf("Down(%q) = %x, %v; want ErrMigrationPending with %q", value, got, err, reason)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
