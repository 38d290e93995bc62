package plan

import (
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/runtime/layout"
)

// smallCollection returns a collection that has just what its kind's traits call for.
func smallCollection(name string) *layout.Collection {
	traits := kind.Of(name)
	l := &layout.Layout{Kind: layout.Kind(name), Version: 1, HashBits: 32, Capacity: 1000, ErrorRate: 0.01}
	if traits.Key != kind.NoKey {
		l.Key = "uint32"
	}
	if traits.HasFields() {
		l.Value.Fields = []layout.Field{{ID: 1, Name: "value", Type: layout.Uint, Bits: 16}}
	}
	return &layout.Collection{Name: "Things", Prefix: "things", Layout: l, Capacity: 1000}
}

func TestEveryKindGetsAWholePlan(t *testing.T) {
	for _, name := range kind.Names() {
		plan, err := Of(smallCollection(name), nil)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if plan.Shards < 1 || plan.Encoding == "" || plan.Summary == "" || plan.Planned.Bytes < 1 || len(plan.Planned.Plain) == 0 {
			t.Errorf("%s: the plan is incomplete: %+v", name, plan)
		}
	}
}

func TestAKindWithoutAModelIsAnError(t *testing.T) {
	_, err := Of(&layout.Collection{Layout: &layout.Layout{Kind: "heap"}}, nil)
	if err == nil || !strings.Contains(err.Error(), `"heap" has no cost model`) {
		t.Errorf("got %v", err)
	}
}
