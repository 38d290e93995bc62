package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAHugeCellGetsAShortMessage(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	schema, data := filepath.Join(dir, "s.yaml"), filepath.Join(dir, "f.csv")
	for _, typ := range []string{
		"uint8", "float64", "bool", "uuid", "ip", "E", "{type: time, unit: s}", "{type: decimal, min: 0, max: 9, places: 1}",
		"{type: hex, size: 8}", "{type: json, max: 9}", "{type: uint8, count: 2}", "{list: uint8, max: 9}",
	} {
		for _, cell := range []string{strings.Repeat("9", 3<<20), `"[` + strings.Repeat("1,", 1<<20) + `1]"`} {
			declared := "package: p\nenums: {E: {bits: 2, values: [a]}}\ncollections: {M: {kind: map, version: 1, key: uint8, capacity: 9, value: %s}}\n"
			err := errors.Join(os.WriteFile(schema, fmt.Appendf(nil, declared, typ), 0o600), os.WriteFile(data, []byte("id,value\n1,"+cell), 0o600))
			if err != nil {
				t.Fatal(err)
			}
			var out strings.Builder
			code := Run([]string{"import", "m", data, "--schema", schema, "--dry-run", "--json"}, nil, &out, &out)
			if code != exitFinding || out.Len() > 2000 || !strings.Contains(out.String(), `f.csv:2: column "value`) {
				t.Errorf("%s, %.9s: exit status %d and %d bytes: %.700s", typ, cell, code, out.Len(), &out)
			}
		}
	}
}
