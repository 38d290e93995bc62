package templates

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

func TestEveryKindHasWhatItsTraitsNeed(t *testing.T) {
	for _, name := range kind.Names() {
		row := kindOf(&model.Collection{Spec: layout.Collection{Layout: &layout.Layout{Kind: layout.Kind(name)}}})
		if row.store == "" || row.summary == "" || row.methods == nil || row.tests.write == nil {
			t.Errorf("%s needs a store, a summary, methods and a test write", name)
		}
		if traits := kind.Of(name); (traits.Reshards && !traits.Evicts) != (row.tests.read != "") {
			t.Errorf("%s needs a test read exactly if a reshard keeps its entries", name)
		}
		if (row.combinations == nil) != (row.tests.checkCombinations == nil) {
			t.Errorf("%s needs a check of combinations exactly if it has any", name)
		}
	}
}

func TestWhatHasNoCodeIsNotPrintedAsSomethingElse(t *testing.T) {
	encode := func(f layout.Field) {
		r := &model.Record{Layout: layout.Record{Fields: []layout.Field{f}}}
		r.Fields = []*model.Field{{Name: "Value", Layout: &r.Layout.Fields[0]}}
		function{record: r}.encoderBody()
	}
	for want, emit := range map[string]func(){
		`the field type "novel" has no coder`: func() { encode(layout.Field{Type: "novel", Bits: 8}) },
		`a uint cannot have 0 bits`:           func() { encode(layout.Field{Name: "n", Type: layout.Uint, Max: 9}) },
		`no key type "novel"`:                 func() { keyCodec(&model.Key{Type: "novel"}) },
		`no code for the lock format 3`:       func() { supportConstant(3) },
		`the kind "novel" has no row`: func() {
			kindOf(&model.Collection{Spec: layout.Collection{Layout: &layout.Layout{Kind: "novel"}}})
		},
	} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("the panic was %s", got)
				}
			}()
			emit()
		})
	}
}
