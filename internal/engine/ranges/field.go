package ranges

import (
	"context"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// fieldScript takes a count and then BITFIELD types, offsets and values. It makes that many writes,
// and the remaining ones only if the last of those changed something.
var fieldScript = wire.NewScript(guard, `
for i = 2, #ARGV - 1, 3 do
  local old = redis.call('BITFIELD', key, 'SET', ARGV[i], ARGV[i + 1], ARGV[i + 2])[1]
  if i == 3 * ARGV[1] - 1 and old == tonumber(ARGV[i + 2]) then break end
end
return 1`)

// word is some bits of a record: few enough to be exact as a Lua number.
type word struct{ offset, width int }

func words(fields ...*layout.Field) (all []word) {
	for _, f := range fields {
		for bit, end := f.Offset, f.Offset+f.Width(); bit < end; bit += 32 {
			all = append(all, word{bit, min(32, end-bit)})
		}
	}
	return all
}

// children returns the fields whose codes mean something only under parent's, but for one.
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

// Apply does in the client what [Array.PutField] does on the server.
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
func (a Array) PutField(ctx context.Context, key keytype.Key, w FieldWrite) error {
	return a.Write(ctx, &store.Op{
		Keys: []keytype.Key{key}, Creates: true, Layout: a.LayoutID,
		Command: func(b store.Batch) *wire.Command {
			size, command := a.width(b.Gen), fieldScript.On(b.Key, w.always)
			for _, word := range w.words {
				command.Add("u"+strconv.Itoa(word.width), index(b, key.Int)*int(size)+word.offset,
					layout.GetBits(w.record, word.offset, word.width))
			}
			return size.guarded(command, b)
		},
	})[0]
}
