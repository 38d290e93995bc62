package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/lock"
	"github.com/shardgen/shardgen/schema/internal/source"
)

type collectionDecl struct {
	decl
	kind       *kind
	version    int
	versionPos source.Pos
	oldest     int // 0 when the schema gives none
	oldestPos  source.Pos
	prefix     word // as typed; the text is empty when the schema gives none
	key        *model.Key
	value      *recordDecl // nil for a kind without values
	parts      []*partDecl
	form       layout.Layout     // the settings of its kind that are part of the layout
	spec       layout.Collection // the settings that are not part of the layout

	locked *lock.Collection
	out    *model.Collection
}

func (c *checker) readCollection(pair source.Pair) *collectionDecl {
	d := &collectionDecl{decl: c.declare("collection", pair.Key)}
	defer c.watch(&d.decl)()
	if d.kind = c.readKind(d, pair); d.kind == nil {
		return d
	}
	o := pair.Value.AdvisedObject(pair.Key, d.String(), map[string]string{"ttl": ttlAdvice}, d.kind.keys()...)
	d.was = readWas(o.Get("was"))
	if version, ok := o.Need("version", "1").Int("version", 1, lock.MaxVersion); ok {
		d.version, d.versionPos = int(version), o.Get("version").Pos
	}
	if oldest, ok := o.Get("oldest_version").Int("oldest_version", 1, lock.MaxVersion); ok {
		if d.oldest, d.oldestPos = int(oldest), o.Get("oldest_version").Pos; d.version > 0 && d.oldest > d.version {
			c.report.Addf(d.oldestPos, "oldest_version is %d, which would retire the current version, %d; use %[2]d or less", d.oldest, d.version)
		}
	}
	if prefix, ok := o.Get("prefix").Word("prefix"); ok {
		d.prefix = word{prefix, o.Get("prefix").Pos}
	}
	if slices.Contains(d.kind.settings, "key") {
		d.key = c.keyOf(o.Need("key", "uint64"))
		d.bad = d.bad || d.key == nil
	}
	if slices.Contains(d.kind.settings, "value") {
		example := "uint32"
		if d.kind.name == layout.Object {
			example = "User"
		}
		d.value = c.valueOf(o.Key("value"), o.Need("value", example))
		d.bad = d.bad || d.value.bad
	}
	if d.kind.read != nil {
		d.kind.read(d, o)
	}
	c.readPartition(d, o)
	return d
}

// readKind comes before the other settings, since it decides which of them exist.
func (c *checker) readKind(d *collectionDecl, pair source.Pair) *kind {
	before := c.report.Len()
	var n *source.Node
	for _, setting := range pair.Value.Pairs(d.String()) {
		// A misspelled key is reported later, with the rest.
		if key := setting.Key.Text; key == "kind" || n == nil && c.report.Nearest(key, slices.Values([]string{"kind"})) != "" {
			n = setting.Value
		}
	}
	choices := source.OneOf(slices.Sorted(maps.Keys(kinds)))
	if n == nil && c.report.Len() == before {
		pair.Key.Errorf("%s needs a kind: %s", d, choices)
	}
	name, ok := n.Word("kind")
	if !ok || kinds[name] != nil {
		return kinds[name]
	}
	if advice := kindAdvice[strings.ToLower(name)]; advice != "" {
		n.Errorf("unknown kind %q; %s", name, advice)
		return nil
	}
	n.Errorf("unknown kind %s; %s", source.Quote(name), c.report.Hint(name, maps.Keys(kinds), "use "+choices))
	return kinds[c.report.Nearest(name, maps.Keys(kinds))]
}
