package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/runtime/layout"
)

func TestEveryKindReadsItsSettings(t *testing.T) {
	for _, name := range kind.Names() {
		if rowOf(layout.Kind(name)).read == nil {
			t.Errorf("%s has no read", name)
		}
	}
}

func TestNoTwoFieldTypesShareAName(t *testing.T) {
	for typ, c := range coders {
		for name := range c.traits().names {
			if other := builtinTypes[name].typ; other != typ {
				t.Errorf("%s names both %s and %s", name, typ, other)
			}
		}
	}
}

func TestAMissingRowPanics(t *testing.T) {
	for want, lookUp := range map[string]func(){
		`the kind "novel" has no row`:         func() { rowOf("novel") },
		`the field type "novel" has no coder`: func() { lockNames{}.describe(&layout.Field{Type: "novel", Bits: 8}) },
	} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("the panic was %s", got)
				}
			}()
			lookUp()
		})
	}
}
