package schema

import (
	"fmt"
	"strings"
	"testing"
)

func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10))
	}
	const withFile = "enums: {E: {bits: 32, constants: false, values_file: f.txt}}"
	for name, c := range map[string]struct{ schema, file, want string }{
		"schema size": {schema: strings.Repeat("#", maxSchemaSize+1), want: "s.yaml:1:1: the file is larger than the limit of 1 MiB"},
		"file size":   {withFile, strings.Repeat("\n", maxValuesFileSize+1), "f.txt:1:1: the file is larger than the limit of 4 MiB"},
		"labels":      {withFile, numbered("%d\n", maxLabels+9), "f.txt:200001:1: the schema has more than the limit of 200000 labels"},
		"label":       {withFile, strings.Repeat("x", 256), `f.txt:1:1: label "` + strings.Repeat("x", 80) + `"... is longer than the limit of 255 bytes`},
		"nesting":     {schema: strings.Repeat("[", 33) + strings.Repeat("]", 33), want: "s.yaml:1:33: nested deeper than the limit of 32 levels"},
		"open nests":  {schema: strings.Repeat("[", 100_000), want: "s.yaml:1:1: nested deeper than the limit of 32 levels"},
		"aliases":     {schema: bomb, want: "s.yaml:6:10: aliases expand to more than the limit of 200000 nodes"},
		"fields": {
			schema: "records: {R: {fields: {" + numbered("f%d: bool, ", maxFields+1) + "}}}",
			want:   "s.yaml:1:11: record \"R\" has 1001 fields, and the limit is 1000; `count` repeats one field",
		},
		"lock size": {
			schema: "collections:\n  C: &c {kind: map, version: 1, key: uint8, value: {type: bytes, size: 16KiB}, capacity: 1}\n" + numbered("  C%d: *c\n", 5000),
			want:   "s.yaml:1:1: the lock would be larger than the limit of 16 MiB; split the schema",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			f.write(t, "f.txt", c.file)
			if _, got := f.generate(t, c.schema); got != c.want {
				t.Errorf("got %.300s\nwant %s", got, c.want)
			}
		})
	}
}

// large returns a schema in which every collection uses one enum of many labels.
func large(collections, labels int) string {
	return "enums:\n  E:\n    bits: 20\n    values:\n" + numbered("      - l%d\n", labels) +
		"records:\n" + numbered("  R%d: {fields: {e: E, n: uint25, at: {type: time, unit: s}, s: {type: string, max: 50}}}\n", collections) +
		"collections:\n" + numbered("  C%d: {kind: map, version: 1, key: uint64, value: R%[1]d, capacity: 1000}\n", collections)
}

func TestLabelsAreHeldOnce(t *testing.T) {
	s, problems := newFolder(t).generate(t, large(20, 100))
	if s == nil {
		t.Fatal(problems)
	}
	if n := strings.Count(string(s.Lock), `"l99"`); n != 1 {
		t.Errorf("the lock holds a label %d times", n)
	}
	for _, c := range s.Collections {
		if c.Spec.Layout.Value.Fields[0].Enum != s.Enums[0].Layout {
			t.Errorf("%s has its own copy of the labels", c.Name)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, scale := range []int{1, 4} {
		b.Run(fmt.Sprintf("%d collections and %d labels", 200*scale, 10_000*scale), func(b *testing.B) {
			f, text := newFolder(b), large(200*scale, 10_000*scale)
			f.generate(b, text)
			for b.Loop() {
				if s, problems := f.load(b, text); s == nil {
					b.Fatal(problems)
				}
			}
		})
	}
}
