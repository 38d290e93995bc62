package templates

import (
	"encoding/hex"
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// emitLayoutTests holds every version of a collection's layout to what the lock froze.
func emitLayoutTests(f *jen.File, c *model.Collection) error {
	for _, old := range c.Older {
		err := emitLayoutTest(f, c, jen.Qual(gentestPath, "CheckLayout"), jen.Id(old.LayoutVar), old)
		if err != nil {
			return err
		}
	}
	current := &model.Version{Layout: c.Spec.Layout, Fingerprint: c.Fingerprint, Samples: c.Samples}
	check := jen.Qual(gentestPath, "CheckLayout")
	if c.Value != nil {
		check = checkedCodec(c).Dot("CheckLayout")
	}
	return emitLayoutTest(f, c, check, jen.Id(c.SpecVar).Dot("Layout"), current)
}

func emitLayoutTest(f *jen.File, c *model.Collection, check *jen.Statement, descriptor jen.Code, v *model.Version) error {
	var samples []jen.Code
	for _, sample := range v.Samples {
		texts, err := sampleTexts(&v.Layout.Value, sample)
		if err != nil {
			return fmt.Errorf("print a sample of %s version %d: %w", c.Name, v.Layout.Version, err)
		}
		samples = append(samples, jen.Values(
			jen.Id("Hex").Op(":").Lit(hex.EncodeToString(sample.Bytes)),
			jen.Id("Fields").Op(":").Index().String().ValuesFunc(func(g *jen.Group) {
				for _, text := range texts {
					g.Lit(text)
				}
			}),
		))
	}
	list := jen.Nil()
	if len(samples) > 0 {
		list = jen.Index().Qual(gentestPath, "Sample").Add(oneALine(samples...))
	}
	emitTest(f, c.Name, fmt.Sprint("LayoutV", v.Layout.Version), check.Call(jen.Id("t"), descriptor, jen.Lit(v.Fingerprint), list))
	return nil
}

// sampleTexts spells out a sample's values for a reader.
func sampleTexts(r *layout.Record, sample model.Sample) ([]string, error) {
	codec, err := layout.NewCodec(r)
	if err != nil {
		return nil, err
	}
	values, err := codec.Decode(sample.Bytes)
	if err != nil {
		return nil, err
	}
	return codec.Format(values)
}
