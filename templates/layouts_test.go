package templates

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A member that the templates left out would silently be zero in every generated program.
func TestDescriptorsPrintEverySetting(t *testing.T) {
	c := &layout.Collection{Layout: &layout.Layout{}}
	var names []string
	for _, descriptor := range []reflect.Value{reflect.ValueOf(c).Elem(), reflect.ValueOf(c.Layout).Elem()} {
		for field, v := range descriptor.Fields() {
			switch {
			case v.CanInt():
				v.SetInt(1)
			case v.CanFloat():
				v.SetFloat(1)
			case v.Kind() == reflect.Bool:
				v.SetBool(true)
			case v.Kind() == reflect.String:
				v.SetString("x")
			}
			names = append(names, field.Name)
		}
	}
	c.Layout.KeyParts = make([]layout.Part, 1)
	c.Layout.Partition, c.Layout.Value.Fields = make([]layout.Part, 1), make([]layout.Field, 1)
	c.Layout.Codebook = &layout.Codebook{Hash: strings.Repeat("0", 32)}
	owner := &model.Collection{Spec: *c, Steps: []*model.Step{{From: &model.Version{LayoutVar: "v1"}}}}
	printed := fmt.Sprintf("%#v", jen.Var().Id("_").Op("=").Add(labelVars{}.collection(owner)))
	for _, name := range names {
		if !strings.Contains(printed, "\t"+name+":") {
			t.Errorf("%s is missing from\n%s", name, printed)
		}
	}
}
