package schema

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/runtime/layout"
)

// editor returns a function that judges a schema's text as an editor would.
func editor(t *testing.T) func(text string) error {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(JSONSchema()))
	compiler := jsonschema.NewCompiler()
	if err != nil || compiler.AddResource("shardgen.schema.json", document) != nil {
		t.Fatal(err)
	}
	compiled := compiler.MustCompile("shardgen.schema.json")
	return func(text string) error {
		var root yaml.Node
		if err := yaml.Unmarshal([]byte(text), &root); err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		return compiled.Validate(asEditorsRead(root.Content[0]))
	}
}

// asEditorsRead follows YAML 1.2, in which 400_000 and 2020-01-01 are text, and applies merges.
func asEditorsRead(n *yaml.Node) any {
	switch n.Kind {
	case yaml.AliasNode:
		return asEditorsRead(n.Alias)
	case yaml.SequenceNode:
		items := []any{}
		for _, item := range n.Content {
			items = append(items, asEditorsRead(item))
		}
		return items
	case yaml.MappingNode:
		return mappingOf(n)
	case yaml.ScalarNode, yaml.DocumentNode: // read below
	}
	switch number, err := strconv.ParseFloat(n.Value, 64); {
	case n.Tag == "!!null":
		return nil
	case n.Tag == "!!bool":
		return strings.EqualFold(n.Value, "true")
	case n.Tag != "!!str" && err == nil && !strings.Contains(n.Value, "_"):
		return number
	}
	return n.Value
}

func mappingOf(n *yaml.Node) map[string]any {
	own, merged := map[string]any{}, map[string]any{}
	for pair := range slices.Chunk(n.Content, 2) {
		value := asEditorsRead(pair[1])
		if pair[0].Tag != "!!merge" {
			own[pair[0].Value] = value
			continue
		}
		sources, several := value.([]any)
		if !several {
			sources = []any{value}
		}
		for _, source := range slices.Backward(sources) {
			maps.Copy(merged, source.(map[string]any))
		}
	}
	maps.Copy(merged, own)
	return merged
}

var yamlBlock = regexp.MustCompile("(?s)```yaml\n(.*?)```")

// schemasIn returns what may be schemas in a file, and a folder with the files that they may name.
func schemasIn(t *testing.T, path string) (texts []string, f folder) {
	ext := filepath.Ext(path)
	if !slices.Contains([]string{".yaml", ".txtar", ".md"}, ext) || strings.HasSuffix(path, ".lock.yaml") {
		return nil, ""
	}
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	f = newFolder(t)
	switch ext {
	case ".yaml":
		texts = []string{string(content)}
		labels, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*.txt"))
		for _, name := range labels {
			text, _ := os.ReadFile(name)
			f.write(t, filepath.Base(name), string(text))
		}
	case ".md":
		for _, block := range yamlBlock.FindAllStringSubmatch(string(content), -1) {
			texts = append(texts, block[1])
		}
	default:
		for _, file := range txtar.Parse(content).Files {
			if strings.HasSuffix(file.Name, ".yaml") {
				texts = append(texts, string(file.Data))
			} else if strings.HasSuffix(file.Name, ".txt") {
				f.write(t, filepath.Base(file.Name), string(file.Data))
			}
		}
	}
	return texts, f
}

func TestEditorAcceptsWhatLoadAccepts(t *testing.T) {
	validate, accepted := editor(t), 0
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		texts, f := schemasIn(t, path)
		for _, text := range texts {
			if s, _ := f.load(t, text, DefaultPackage("p")); s == nil {
				continue
			}
			accepted++
			if err := validate(text); err != nil {
				t.Errorf("%s: %v\n%s", path, err, text)
			}
		}
		return err
	})
	if err != nil || accepted < 100 {
		t.Fatalf("tried only %d schemas: %v", accepted, err)
	}
}

// A rule is the part of JSON Schema that lists keys and choices.
type rule struct {
	Definitions, Properties map[string]*rule
	If, Else, PropertyNames *rule
	Then                    json.RawMessage // it may be true
	AllOf                   []*rule
	Enum, Examples          []any
}

func parseRule(t *testing.T, text []byte) (r *rule) {
	t.Helper()
	if err := json.Unmarshal(text, &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *rule) choices() (all []string) {
	for _, choice := range r.Enum {
		all = append(all, choice.(string))
	}
	return all
}

func sameSet(t *testing.T, what string, parser, editor []string) {
	t.Helper()
	slices.Sort(editor)
	if diff := cmp.Diff(slices.Compact(slices.Sorted(slices.Values(parser))), editor); diff != "" {
		t.Errorf("%s (-parser +editor):\n%s", what, diff)
	}
}

// The parser lists a mapping's keys when it meets an unknown one.
func TestEditorHasTheParsersKeys(t *testing.T) {
	root := parseRule(t, []byte(JSONSchema()))
	long := func(name string) *rule { return parseRule(t, root.Definitions[name].Then) }
	for text, r := range map[string]*rule{
		"qqqqqq: 1":                                    root,
		"keys: {K: {qqqqqq: 1}}":                       long("key"),
		"enums: {E: {qqqqqq: 1}}":                      root.Definitions["enum"],
		"enums: {E: {bits: 1, values: [{qqqqqq: 1}]}}": long("label"),
		"records: {R: {qqqqqq: 1}}":                    root.Definitions["record"],
		"records: {R: {fields: {f: {qqqqqq: 1}}}}":     long("field"),
		"collections: {C: {kind: hll, version: 1, key: string, partition: {p: {qqqqqq: 1}}}}": long("part"),
	} {
		_, problems := newFolder(t).load(t, text, DefaultPackage("p"))
		_, list, _ := strings.Cut(problems, "; it takes ")
		sameSet(t, text, regexp.MustCompile(`, | or `).Split(list, -1), slices.Collect(maps.Keys(r.Properties)))
	}
	sameSet(t, "key types", keyTypes, root.Definitions["keyType"].choices())
}

// keysBy returns the keys that a rule allows for each value of one of them.
func keysBy(t *testing.T, r *rule, key string) map[string][]string {
	allowed := map[string][]string{}
	for _, branch := range r.AllOf {
		if branch.Else != nil {
			continue
		}
		for _, value := range branch.If.Properties[key].choices() {
			allowed[value] = parseRule(t, branch.Then).PropertyNames.choices()
		}
	}
	return allowed
}

func TestEditorHasTheParsersKindsAndTypes(t *testing.T) {
	definitions := parseRule(t, []byte(JSONSchema())).Definitions
	collection := definitions["collection"]
	sameSet(t, "kinds", kind.Names(), collection.Properties["kind"].choices())
	var all []string
	for _, name := range kind.Names() {
		keys := collectionKeys(layout.Kind(name))
		sameSet(t, name, keys, keysBy(t, collection, "kind")[name])
		all = append(all, keys...)
	}
	sameSet(t, "all settings", all, slices.Collect(maps.Keys(collection.Properties)))

	allowed := keysBy(t, parseRule(t, definitions["field"].Then), "type")
	for name, typ := range builtinTypes {
		if settings := coderOf(typ.typ).traits().settings; settings != nil || allowed[name] != nil {
			sameSet(t, name, slices.Concat(settings, []string{"type", "count", "optional", "was"}), allowed[name])
		}
	}
}

// A field's type may be a declared name, so the editor lists the built-in types as examples. Of the
// integers, it lists those that Go has.
func TestEditorSuggestsTheParsersFieldTypes(t *testing.T) {
	var parser []string
	for name, typ := range builtinTypes {
		if !coderOf(typ.typ).traits().anyWidth || typ.bits == goBits(typ.bits) {
			parser = append(parser, name)
		}
	}
	definitions := parseRule(t, []byte(JSONSchema())).Definitions
	var suggested []string
	for _, example := range definitions["fieldType"].Examples {
		suggested = append(suggested, example.(string))
	}
	sameSet(t, "field types", parser, suggested)

	for name := range keysBy(t, parseRule(t, definitions["field"].Then), "type") {
		if !isBuiltinType(name) {
			t.Errorf("the editor has settings for the type %s, which the parser does not take", name)
		}
	}
}

func TestEditorRefusesMistakes(t *testing.T) {
	const sound = `
package: p
keys: {ID: uint32}
enums:
  Color: {bits: 4, values: [red, {label: A+, name: APos}], constants: true}
records:
  R:
    fields:
      a: {type: decimal, min: 0, max: 9, places: 2}
      b: {type: string, max: 4KiB}
      c: {type: time, unit: s}
      d: {type: uint8, count: 2}
      e: bool
      f: {list: {set: ID, max: 7}, max: 3}
      g: {type: json, max: 1KiB}
collections:
  M: {kind: map, version: 1, key: ID, value: R, capacity: 1_000, ttl: 15m}
  S: {kind: set, version: 1, key: uuid, capacity: 9, storage: hashes}
  B: {kind: bloom, version: 1, key: string, capacity: 9, error_rate: 1%, partition: {d: day}, retention: 3d}
`
	validate := editor(t)
	if _, problems := newFolder(t).load(t, sound); problems != "" || validate(sound) != nil {
		t.Fatal(problems, validate(sound))
	}
	for _, edit := range [][2]string{
		{"records:", "record:"}, {"uint32", "uint24"}, {"bits: 4", "bits: 33"}, {"bits: 4, ", ""}, {"label:", "lable:"},
		{"constants: true", "constants: yes"}, {"constants: true", "values_file: x"}, {"constants: true", "by: Color"},
		{", places: 2", ""}, {"4KiB", "4KB"}, {"max: 4KiB", "max: 4, size: 4"}, {"unit: s", "unit: week"},
		{"count: 2", "max: 2"}, {"e: bool", "e: string"}, {"kind: map", "kind: zset"}, {"kind: map", "kind: array"},
		{"version: 1", "version: 0"}, {"1_000", "1k"}, {"capacity: 1_000", "capcity: 1_000"}, {"value: R, ", ""},
		{"15m", "15"}, {"1%", "5"}, {"{d: day}", "[day]"}, {"{d: day}", "{d: uuid}"}, {"partition: {d: day}, ", ""},
		{"hashes", "lists"}, {"key: uuid", "key: int8"}, {"kind: set", "kind: unique"},
		{"ID, max: 7", "ID"}, {"max: 3}", "max: 3, count: 2}"}, {"list:", "type: bool, list:"}, {"json, max", "json, size"},
	} {
		text := strings.Replace(sound, edit[0], edit[1], 1)
		if _, problems := newFolder(t).load(t, text); problems == "" || validate(text) == nil {
			t.Errorf("%q for %q: the parser says %q, and the editor %v", edit[1], edit[0], problems, validate(text))
		}
	}
}
