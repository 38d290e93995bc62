package templates_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/schema"
	"github.com/shardgen/shardgen/templates"
)

// Every collection has a record of its own, and all share one enum of 50 labels a collection.
func BenchmarkRender(b *testing.B) {
	for _, collections := range []int{50, 200, 800} {
		b.Run(fmt.Sprint(collections), func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "big.yaml")
			if err := os.WriteFile(path, []byte(bigSchema(collections)), 0o600); err != nil {
				b.Fatal(err)
			}
			s, err := schema.Load(path)
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if _, err := templates.Render(s); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func bigSchema(collections int) string {
	var b strings.Builder
	repeat := func(n int, format string) {
		for i := range n {
			fmt.Fprintf(&b, format, i)
		}
	}
	b.WriteString("package: big\nenums:\n  Tag:\n    bits: 16\n    values:\n")
	repeat(50*collections, "      - t%d\n")
	b.WriteString("records:\n")
	repeat(collections, "  Row%d: {fields: {tag: Tag, hits: uint25, name: {type: string, max: 50}}}\n")
	b.WriteString("collections:\n")
	repeat(collections, "  Table%[1]d: {kind: map, version: 1, key: uint32, value: Row%[1]d, capacity: 1000}\n")
	return b.String()
}
