package templates

import (
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// emitLayoutTests compares every version of a collection's layout with what the lock recorded.
func emitLayoutTests(f *jen.File, c *model.Collection) error {
	for _, old := range c.Older {
		if err := emitEarlierTests(f, c, old); err != nil {
			return err
		}
	}
	current := &model.Version{Layout: c.Spec.Layout, Fingerprint: c.Fingerprint, Samples: c.Samples}
	samples, err := samplesLiteral(c, current)
	if err != nil {
		return err
	}
	check := jen.Qual(gentestPath, "CheckLayout")
	if c.Value != nil {
		check = checkedCodec(c).Dot("CheckLayout")
	}
	emitTest(f, c.Name, layoutAspect(current), check.Call(jen.Id("t"), jen.Id(c.SpecVar).Dot("Layout"), jen.Lit(c.Fingerprint), samples))
	return nil
}

func layoutAspect(v *model.Version) string { return fmt.Sprint("LayoutV", v.Layout.Version) }

// emitEarlierTests leaves a conversion written by hand to the user's tests, since it may refuse a sample.
func emitEarlierTests(f *jen.File, c *model.Collection, v *model.Version) error {
	samples, err := samplesLiteral(c, v)
	if err != nil {
		return err
	}
	check := jen.Qual(gentestPath, "CheckLayout")
	for _, r := range v.Records {
		emitCodecTests(f, r.Name, r, jen.Op("&").Add(labelVars{}.record(&r.Layout)))
	}
	if v.Value != nil {
		emitCodecTests(f, v.ValueType, v.Value, jen.Op("&").Id(v.LayoutVar).Dot("Value"))
		check = checkedCodecOf(v.ValueType).Dot("CheckLayout")
	}
	var before, after jen.Code
	if slices.ContainsFunc(c.Steps, func(s *model.Step) bool { return s.From == v && !s.Manual() }) {
		before = jen.Id("samples").Op(":=").Add(samples)
		samples = jen.Id("samples")
		after = gentest("CheckConversion", jen.Id(c.SpecVar), jen.Id(v.LayoutVar), samples)
	}
	emitTest(f, c.Name, layoutAspect(v), before, check.Call(jen.Id("t"), jen.Id(v.LayoutVar), jen.Lit(v.Fingerprint), samples), after)
	return nil
}

func samplesLiteral(c *model.Collection, v *model.Version) (jen.Code, error) {
	var samples []jen.Code
	for _, sample := range v.Samples {
		texts, err := sampleTexts(&v.Layout.Value, sample)
		if err != nil {
			return nil, fmt.Errorf("print a sample of %s version %d: %w", c.Name, v.Layout.Version, err)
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
	if len(samples) == 0 {
		return jen.Nil(), nil
	}
	return jen.Index().Qual(gentestPath, "Sample").Add(onePerLine(samples...)), nil
}

// sampleTexts formats a sample's values for a reader.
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
