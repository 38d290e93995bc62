package schema

import _ "embed" // for JSONSchema

//go:embed shardgen.schema.json
var jsonSchema string

// JSONSchema describes the language to editors, in JSON Schema draft 7. It accepts whatever [Load] does.
// It checks only structure: names, most ranges and the lock are left to Load.
func JSONSchema() string { return jsonSchema }
