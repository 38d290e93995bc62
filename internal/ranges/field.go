package ranges

import (
	"context"
	"strconv"

	"github.com/shardgen/shardgen/internal/route"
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

// PutField copies a field from record, which is otherwise zero, to the stored record, and in the same
// step zeroes its children. If the field is a child and not zero, its parent is copied too, and if the parent
// changes, its other children are zeroed.
func (a Array) PutField(ctx context.Context, key route.Key, record []byte, field *layout.Field) error {
	r := &a.Spec.Layout.Value
	writes := words(append(children(r, field, field), field)...)
	always := len(writes)
	if parent := r.Field(field.Parent); parent != nil && layout.GetBits(record, field.Offset, field.Width()) != 0 {
		writes = append(writes, words(parent)...)
		always = len(writes)
		writes = append(writes, words(children(r, parent, field)...)...)
	}
	return a.Write(ctx, &store.Op{
		Keys: []route.Key{key}, Creates: true,
		Command: func(b store.Batch) *wire.Command {
			size, command := a.width(b.Gen), fieldScript.On(b.Key, always)
			for _, w := range writes {
				command.Add("u"+strconv.Itoa(w.width), index(b, key.Int)*int(size)+w.offset, layout.GetBits(record, w.offset, w.width))
			}
			return size.guarded(command, b)
		},
	})[0]
}
