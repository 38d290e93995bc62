package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

func contextParam() param { return param{name: "ctx", typ: jen.Qual("context", "Context")} }

func moveParam() param {
	return param{name: "opts", typ: jen.Qual(shardPath, "MoveOption"), variadic: true}
}

func keyParam(c *model.Collection) param { return param{name: "key", typ: keyType(c.Key)} }

func keysParam(c *model.Collection) param {
	return param{name: "keys", typ: jen.Index().Add(keyType(c.Key))}
}

func valueParam(c *model.Collection) param { return param{name: "value", typ: valueType(c.Value)} }

func changeParam(c *model.Collection) param {
	return param{name: "change", typ: jen.Func().Params(jen.Op("*").Add(valueType(c.Value))).Error()}
}

func ttlParam() param { return param{name: "ttl", typ: jen.Qual("time", "Duration")} }

func deltaParam() param { return param{name: "delta", typ: jen.Int64()} }

func countParam() param { return param{name: "n", typ: jen.Int()} }
