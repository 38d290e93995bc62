package schema

import (
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/lock"
	"github.com/shardgen/shardgen/schema/internal/source"
)

type collectionDecl struct {
	decl
	kind         layout.Kind // empty when it could not be read
	version      int
	versionPos   source.Pos
	oldest       int // 0 when the schema gives none
	oldestPos    source.Pos
	prefix       word // as typed; the text is empty when the schema gives none
	key          *model.Key
	value        *recordDecl // nil for a kind without values
	parts        []*partDecl
	storage      storageDecl
	codebookPath string            // empty when the schema names no codebook
	layout       layout.Layout     // the settings of its kind that are part of the layout
	spec         layout.Collection // the settings that are not part of the layout

	locked *lock.Collection
	out    *model.Collection
}

func (c *checker) readCollection(pair source.Pair) *collectionDecl {
	d := &collectionDecl{decl: c.declare("collection", pair.Key)}
	defer c.trackProblems(&d.decl)()
	d.kind = c.readKind(d, pair)
	if d.kind == "" {
		return d
	}
	o := pair.Value.AdvisedObject(pair.Key, d.String(), adviceFor(d.kind), collectionKeys(d.kind)...)
	d.was = readWas(o.Get("was"))
	c.readVersions(d, o)
	if prefix, ok := o.Get("prefix").Word("prefix"); ok {
		d.prefix = word{prefix, o.Get("prefix").Pos}
	}
	c.readKeyAndValue(d, o)
	rowOf(d.kind).read(d, o)
	c.readCodebook(d, o.Get("codebook"))
	c.readPartition(d, o)
	return d
}

// readKind comes before the other settings, since the kind decides which of them exist. It returns
// the nearest kind for a misspelled one, and "" when there is none.
func (c *checker) readKind(d *collectionDecl, pair source.Pair) layout.Kind {
	before := c.report.Len()
	var n *source.Node
	for _, setting := range pair.Value.Pairs(d.String()) {
		// A misspelled key is reported later, with the rest.
		if key := setting.Key.Text; key == "kind" || n == nil && c.report.Nearest(key, slices.Values([]string{"kind"})) != "" {
			n = setting.Value
		}
	}
	names := kind.Names()
	choices := source.OneOf(names)
	if n == nil && c.report.Len() == before {
		pair.Key.Errorf("%s needs a kind: %s", d, choices)
	}
	name, ok := n.Word("kind")
	if !ok {
		return ""
	}
	if slices.Contains(names, name) {
		return layout.Kind(name)
	}
	if advice := kindAdvice[strings.ToLower(name)]; advice != "" {
		n.Errorf("unknown kind %q; %s", name, advice)
		return ""
	}
	n.Errorf("unknown kind %s; %s", source.Quote(name), c.report.Hint(name, slices.Values(names), "use "+choices))
	return layout.Kind(c.report.Nearest(name, slices.Values(names)))
}

// readVersions reads version and oldest_version.
func (c *checker) readVersions(d *collectionDecl, o *source.Object) {
	if version, ok := o.Need("version", "1").Int("version", 1, lock.MaxVersion); ok {
		d.version = int(version)
		d.versionPos = o.Get("version").Pos
	}
	if oldest, ok := o.Get("oldest_version").Int("oldest_version", 1, lock.MaxVersion); ok {
		d.oldest = int(oldest)
		d.oldestPos = o.Get("oldest_version").Pos
	}
	if d.version > 0 && d.oldest > d.version {
		c.report.Addf(d.oldestPos, "oldest_version is %d, which would retire the current version, %d; use %[2]d or less", d.oldest, d.version)
	}
}

// readKeyAndValue reads whichever of the two the kind has.
func (c *checker) readKeyAndValue(d *collectionDecl, o *source.Object) {
	traits := kind.Of(d.kind)
	if traits.Key != kind.NoKey {
		d.key = c.keyOf(o.Need("key", "uint64"), "key")
		d.bad = d.bad || d.key == nil
	}
	if traits.HasFields() {
		example := "uint32"
		if traits.Value == kind.Properties {
			example = "User"
		}
		d.value = c.valueOf(o.Key("value"), o.Need("value", example))
		d.bad = d.bad || d.value.bad
		if d.value.extensible && !traits.Extends() {
			o.Get("value").Errorf("%s is extensible, which only the record of a map or a cache can be; %s", d.value, extensibleAdvice(traits))
		}
	}
}
