package schema

import (
	"github.com/shardgen/shardgen/runtime/layout"
)

type ipCoder struct{ noSettings }

func (ipCoder) traits() typeTraits {
	return typeTraits{names: map[string]int{"ip": 0}, yields: true, variable: true}
}

func (ipCoder) describe(*layout.Field, lockNames) string { return "ip" }

func (ipCoder) goType(*layout.Field, goNames) string { return "netip.Addr" }
