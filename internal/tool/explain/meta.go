package explain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/fault"

	"github.com/shardgen/shardgen/internal/format/codebook"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/fieldtext"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// explainMeta explains the keys that outlive every generation.
func (x *subject) explainMeta(ctx context.Context) error {
	if err := x.readContent(ctx); err != nil {
		return err
	}
	hash, isCodebook := store.CodebookHashIn(x.leaf)
	switch {
	case isCodebook && x.Partition == "":
		return x.explainCodebook(ctx, hash)
	case x.leaf == "manifest":
		return x.explainManifest()
	case x.leaf == "partitions" && x.Partition == "":
		return x.explainIndex()
	case x.leaf == "aside":
		return x.explainSetAside()
	case x.Key == store.DroppingKey(x.collection.Root().Name):
		return x.setRole("mark of a drop", store.RedisString)
	}
	return x.unknownLeaf()
}

func (x *subject) explainManifest() error {
	if err := x.setRole("manifest", store.RedisString); err != nil {
		return err
	}
	m := x.manifest
	if m == nil { // The key was written after the manifest was read.
		return errAbsent
	}
	x.note("revision", "%d", m.Revision)
	x.note("current", "%s", x.describeGeneration(m.Current))
	if m.From != nil {
		x.note("being left", "%s", x.describeGeneration(m.From))
	}
	for _, r := range m.Retired {
		if r.Since == 0 { // A cache's has no grace period to count.
			x.note("retired", "%s", r.Tag)
		} else {
			x.note("retired", "%s, since %s", r.Tag, formatTime(r.Since))
		}
	}
	if m.Current.Deadline != 0 {
		x.note("deadline", "%s", formatTime(m.Current.Deadline))
	}
	if s := x.collection.Spec; s.TTL > 0 {
		x.note("ttl", "%s", s.TTL)
	}
	for _, l := range m.Layouts {
		x.noteLayout(l)
	}
	return nil
}

func (x *subject) describeGeneration(g *store.Generation) string {
	text := g.Tag + ": layout " + g.Layout
	switch {
	case g.Segment > 0:
		text += fmt.Sprintf(", %d items a segment", g.Segment)
	case g.MaxMemory > 0:
		text += fmt.Sprintf(", max_memory %d, shards %d", g.MaxMemory, g.Shards())
	case g.Capacity > 0:
		text += fmt.Sprintf(", capacity %d, shards %d", g.Capacity, g.Shards())
	}
	switch storage := x.storageOf(g); {
	case g.Buckets > 0:
		text += fmt.Sprintf(" of %d buckets", g.Buckets)
	case storage != "":
		text += ", on " + string(storage)
	}
	return text
}

func (x *subject) noteLayout(l *layout.Layout) {
	words := []string{convert.ID(l)}
	if l.Key != "" {
		words = append(words, "key "+convert.KeyText(l))
	}
	for _, part := range l.Partition {
		words = append(words, "by "+part.Name+" ("+part.Type+")")
	}
	if l.Value.Extensible {
		words = append(words, "extensible")
	}
	if l.Codebook != nil {
		words = append(words, "codebook "+l.Codebook.Hash)
	}
	if slices.Contains(x.manifest.ByHand, convert.ID(l)) {
		words = append(words, "converted to by the application")
	}
	x.note("layout", "%s", strings.Join(words, ", "))
	x.noteFields(&l.Value, "")
}

// noteFields describes each field of a record, and those within it. The path is that of the record.
func (x *subject) noteFields(r *layout.Record, path string) {
	for i := range r.Fields {
		f := &r.Fields[i]
		x.note("field", "%s%s: %s", path, f.Name, storedAs(f))
		inner := path + f.Name
		for ; f.Item() != nil; f = f.Item() {
			inner += "[]"
		}
		if f.Inner != nil {
			x.noteFields(f.Inner, inner+".")
		}
	}
}

func storedAs(f *layout.Field) string {
	switch {
	case f.Added || f.Variable() && (f.Optional || f.Inner != nil || f.Max == 0):
		return fieldtext.Describe(f)
	case f.Variable():
		return fmt.Sprintf("%s, up to %d bytes", f.Type, f.Max)
	}
	return fmt.Sprintf("%s, %s", f.Type, bitRange(f))
}

func (x *subject) explainCodebook(ctx context.Context, hash string) error {
	if err := x.setRole("codebook", store.RedisString); err != nil {
		return err
	}
	text, err := store.ReadCodebook(ctx, x.client, x.collection.Name, hash)
	if err != nil {
		return err
	}
	file, err := codebook.Parse(text)
	if err != nil {
		return fmt.Errorf("%w: %s does not hold the codebook that it is named for; the application writes it again when it opens the collection",
			fault.ErrCorrupt, x.Key)
	}
	for _, l := range x.manifest.Layouts {
		if l.CodebookHash() == hash {
			x.note("layout", "%s", convert.ID(l))
		}
	}
	x.note("phrases", "%d", len(file.Book.Phrases()))
	return nil
}

func (x *subject) explainIndex() error {
	if err := x.setRole("index of partitions", store.RedisZSet); err != nil {
		return err
	}
	var names []string
	total := x.length
	state := incompleteListing
	for pair := range slices.Chunk(x.content, 2) {
		if pair[0] == "" { // the marker
			total--
			if pair[1] == "0" {
				state = completeListing
			}
		} else {
			names = append(names, pair[0])
		}
	}
	x.note("listing", "%s", state)
	x.noteItems("partitions", names, total)
	return nil
}

// explainSetAside explains the entries that moves could not take along. Each field names the layout of
// its record, and then the entry's key.
func (x *subject) explainSetAside() error {
	if err := x.setRole("entries set aside", store.RedisHash); err != nil {
		return err
	}
	for _, pair := range x.pairs() {
		field, record := pair[0], pair[1]
		layoutID, keyText, _ := strings.Cut(field, " ")
		l := x.collection.LayoutOf(&store.Generation{Layout: layoutID})
		key, err := x.collection.KeyType.Parse(keyText)
		if l == nil || err != nil {
			return store.Damaged(x.Key, fmt.Sprintf("holds the foreign field %q", field))
		}
		entryType, err := dynamic.EntryTypeOf(l)
		if err != nil {
			return err
		}
		entryType.Key = x.collection.KeyType
		if err := x.addRecord(withoutFlag(entryType), layoutID, store.Entry{Key: key, Value: wire.Bytes(record)}); err != nil {
			return err
		}
	}
	return nil
}
