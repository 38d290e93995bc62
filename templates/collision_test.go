package templates_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/schema"
)

// everyRate repeats a filter's generated test at every number of hashes.
const everyRate = `
func Test%[1]sAtEveryRate(t *testing.T) {
	l := _%[1]s_spec.Layout
	defer func(rate float64) { l.ErrorRate = rate }(l.ErrorRate)
	for ; l.ErrorRate >= 1e-9; l.ErrorRate /= 2 {
		t.Run(fmt.Sprint(l.ErrorRate), Test%[1]s_Repository)
	}
}
`

// The generated tests' keys are fixed for each key type, and hashes have no seed. Keys that stay apart
// in 16 bits, or in a filter of one block, stay apart in anything larger.
func TestGeneratedTestsMeetNoHashCollision(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	source, tests := "package: tiny\ncollections:\n", "package tiny\nimport (\"fmt\"; \"testing\")\n"
	for _, key := range append([]string{"string", "uuid"}, integerKeys...) {
		name := strings.ToUpper(key)
		source += fmt.Sprintf(`
  Unique%[1]s: {kind: unique, version: 1, key: %[2]s, capacity: 1, bits: 16}
  Estimate%[1]s: {kind: hll, version: 1, key: %[2]s}
  Filter%[1]s: {kind: bloom, version: 1, key: %[2]s, capacity: 1, error_rate: 0.5}
`, name, key)
		tests += fmt.Sprintf(everyRate, "Filter"+name)
	}
	m := gotest.New(t)
	m.Write("tiny/s.yaml", source)
	m.Write("tiny/rates_test.go", tests)
	s, err := schema.Load(m.File("tiny/s.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	writeRendered(t, m, "tiny", s)
	m.MustGo("test", "-vet=off", "./tiny")
}
