package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// meta explains the keys that outlive every generation.
func (x *subject) meta() error {
	switch {
	case x.leaf == "manifest":
		return x.describeManifest()
	case x.leaf == "partitions" && x.Partition == "":
		return x.index()
	case x.leaf == "aside":
		return x.aside()
	}
	return x.stray()
}

func (x *subject) describeManifest() error {
	if err := x.is("manifest", "string"); err != nil {
		return err
	}
	m := x.manifest
	if m == nil { // It has only just been written.
		return errAbsent
	}
	x.note("revision", "%d", m.Revision)
	x.note("current", "%s", describeGeneration(m.Current))
	if m.From != nil {
		x.note("being left", "%s", describeGeneration(m.From))
	}
	for _, r := range m.Retired {
		x.note("retired", "%s, since %s", r.Tag, moment(r.Since))
	}
	if m.Current.Deadline != 0 {
		x.note("deadline", "%s", moment(m.Current.Deadline))
	}
	if s := x.c.Spec; s.TTL > 0 {
		x.note("ttl", "%s", s.TTL)
	}
	for _, l := range m.Layouts {
		x.describeLayout(l, slices.Contains(m.ByHand, convert.ID(l)))
	}
	return nil
}

func describeGeneration(g *store.Generation) string {
	text := g.Tag + ": layout " + g.Layout
	switch {
	case g.Segment > 0:
		text += fmt.Sprintf(", %d items a segment", g.Segment)
	case g.Capacity > 0:
		text += fmt.Sprintf(", capacity %d, shards %d", g.Capacity, g.Shards())
	}
	return text
}

func (x *subject) describeLayout(l *layout.Layout, byHand bool) {
	words := []string{convert.ID(l)}
	if l.Key != "" {
		words = append(words, "key "+string(l.Key))
	}
	for _, part := range l.Partition {
		words = append(words, "by "+part.Name+" ("+part.Type+")")
	}
	if byHand {
		words = append(words, "converted to by the application")
	}
	x.note("layout", "%s", strings.Join(words, ", "))
	for _, f := range l.Value.Fields {
		if f.Variable() {
			x.note("field", "%s: %s, up to %d bytes", f.Name, f.Type, f.Max)
		} else {
			x.note("field", "%s: %s, bits %d-%d", f.Name, f.Type, f.Offset, f.Offset+f.Width()-1)
		}
	}
}

func (x *subject) index() error {
	if err := x.is("index of partitions", "zset"); err != nil {
		return err
	}
	var names []string
	total, state := x.length, "incomplete, and rebuilt when it is next needed"
	for pair := range slices.Chunk(x.content, 2) {
		if pair[0] == "" {
			total, state = total-1, "complete"
		} else {
			names = append(names, pair[0])
		}
	}
	x.note("listing", "%s", state)
	x.noteSome("partitions", names, total)
	return nil
}

// aside explains the entries that moves could not take along. Each is in the layout that it names.
func (x *subject) aside() error {
	if err := x.is("entries set aside", "hash"); err != nil {
		return err
	}
	pairs := slices.SortedFunc(slices.Chunk(x.content, 2), slices.Compare)
	for _, pair := range pairs {
		id, text, _ := strings.Cut(pair[0], " ")
		l := x.c.LayoutOf(&store.Generation{Layout: id})
		key, err := x.c.KeyType.Parse(text)
		if l == nil || err != nil {
			return store.Damaged(x.Key, fmt.Sprintf("holds the foreign field %q", pair[0]))
		}
		form, err := dynamic.EntryTypeOf(l)
		if err != nil {
			return err
		}
		record := wire.Bytes(pair[1])
		if form.Key = x.c.KeyType; x.Kind == layout.Bitmap {
			form.Record, form.Codec = nil, nil
		}
		if err := x.add(form, store.Entry{Key: key, Value: record}, record); err != nil {
			return err
		}
	}
	return nil
}
