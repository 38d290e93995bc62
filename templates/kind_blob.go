package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

func blobMethods(c *model.Collection) []method {
	key := keyParam(c)
	return []method{
		voidCall("Put", "stores all that src gives under key, in bounded memory. If it fails, the old value stays whole.", key, param{name: "src", typ: jen.Qual("io", "Reader")}),
		call("Get", "returns all of one version of the value of key, or [shard.ErrNotFound].", jen.Index().Byte(), key),
		call("CopyTo", "writes one version of the value of key to dst, in bounded memory, and returns the bytes written.\n"+
			"After an error, dst may hold a part of the value.", jen.Int64(), key, param{name: "dst", typ: jen.Qual("io", "Writer")}),
		call("Size", "returns the length in bytes of the value of key, or [shard.ErrNotFound].", jen.Int64(), key),
		call("Delete", "removes key and reports whether it was there. Its chunks go after the grace period.", jen.Bool(), key),
	}
}

var blobTests = kindTests{
	write: func(c *model.Collection) []jen.Code {
		content := jen.Qual("strings", "NewReader").Call(jen.Lit("x"))
		return []jen.Code{jen.Return(callWithTestKey(c, "Put", content))}
	},
	shrink: true,
	limit:  "MaxSize",
}
