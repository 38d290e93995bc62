package ranges

import (
	"context"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// word is some bits of a record: few enough to be exact as a Lua number.
type word struct{ offset, width int }

func words(fields ...*layout.Field) (all []word) {
	for _, f := range fields {
		end := f.Offset + f.Width()
		for bit := f.Offset; bit < end; bit += 32 {
			all = append(all, word{bit, min(32, end-bit)})
		}
	}
	return all
}

// children returns the fields whose codes mean something only under parent's, except for one field.
func children(r *layout.Record, parent, except *layout.Field) (fields []*layout.Field) {
	for i := range r.Fields {
		if f := &r.Fields[i]; f.Parent == parent.ID && f.ID != except.ID {
			fields = append(fields, f)
		}
	}
	return fields
}

// FieldWrite copies a field from a record that is otherwise zero, and zeroes the field's children. If
// the field is a child and not zero, its parent is copied too, and if that changes the parent, its
// other children are zeroed.
type FieldWrite struct {
	record []byte
	words  []word
	always int // the words after these are written only if the last of these changes
}

// NewFieldWrite plans the write of a field of r.
func NewFieldWrite(r *layout.Record, field *layout.Field, record []byte) FieldWrite {
	w := FieldWrite{record: record, words: words(append(children(r, field, field), field)...)}
	w.always = len(w.words)
	if parent := r.Field(field.Parent); parent != nil && layout.GetBits(record, field.Offset, field.Width()) != 0 {
		w.words = append(w.words, words(parent)...)
		w.always = len(w.words)
		w.words = append(w.words, words(children(r, parent, field)...)...)
	}
	return w
}

// Apply does in the client what [Table.PutField] does on the server.
func (w FieldWrite) Apply(stored []byte) error {
	for i, word := range w.words {
		bits := layout.GetBits(w.record, word.offset, word.width)
		if i+1 == w.always && bits == layout.GetBits(stored, word.offset, word.width) {
			break
		}
		layout.PutBits(stored, word.offset, word.width, bits)
	}
	return nil
}

// PutField changes a stored record in one step, if the store has the program's layout.
func (t Table) PutField(ctx context.Context, key keytype.Key, w FieldWrite) error {
	failures := t.store.Write(ctx, &store.Op{
		Keys: []keytype.Key{key}, Creates: true, Layout: t.store.LayoutID,
		Command: func(b store.Batch) *wire.Command {
			recordBits := t.width(b.Gen)
			firstBit := index(b, key.Int) * int(recordBits)
			command := recordBits.call(putFieldScript, b).Add(w.always)
			for _, word := range w.words {
				value := layout.GetBits(w.record, word.offset, word.width)
				command.Add("u"+strconv.Itoa(word.width), firstBit+word.offset, value)
			}
			return command
		},
	})
	return failures[0]
}
