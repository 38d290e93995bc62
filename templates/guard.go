package templates

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

// emitGuard comes first, so that the compiler reports it before the errors that follow from it.
func emitGuard(f *jen.File, s *model.Schema) {
	declare(f, "If this does not compile, the runtime does not support this file. Require the generator\n"+
		"and the runtime at one version, and run go generate.",
		jen.Const().Id("_").Bool().Op("=").Add(supportConstant(s.LockFormat)))
}

// supportConstant is the constant by which a runtime says that it serves the code for a format.
func supportConstant(format model.Format) jen.Code {
	switch format {
	case model.FormatOriginal:
		return jen.Qual(shardPath, "SupportsGeneratedCodeV1")
	case model.FormatExtended:
		return jen.Qual(shardimplPath, "SupportsGeneratedCodeV2")
	}
	panic(fmt.Sprintf("templates: no code for the lock format %d", format))
}
