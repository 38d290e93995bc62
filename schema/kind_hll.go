package schema

import (
	"github.com/shardgen/shardgen/schema/internal/source"
)

// An hll has no settings of its own.
var hllKind = kindRow{read: func(*collectionDecl, *source.Object) {}}
