package schema

import (
	"github.com/shardgen/shardgen/runtime/layout"
)

type uuidCoder struct{ noSettings }

func (uuidCoder) traits() typeTraits {
	return typeTraits{names: map[string]int{"uuid": 128}}
}

func (uuidCoder) describe(*layout.Field, lockNames) string { return "uuid" }

func (uuidCoder) goType(*layout.Field, goNames) string { return "uuid.UUID" }
