package templates

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// holds reports whether a map's value is a list, or a set, that is never absent.
func holds(c *model.Collection, t layout.Type) bool {
	l := c.Value.Fields[0].Layout
	return c.Value.Bare() && l.Type == t && !l.Optional
}

// itemMethods are the methods that a map has only if its value is a list or a set.
func itemMethods(c *model.Collection) []method {
	field := c.Value.Fields[0]
	switch {
	case holds(c, layout.ListOf):
		doc := fmt.Sprintf("appends items to the list of key atomically, and keeps the last %s.", plural(int(field.Layout.Max), "item"))
		if c.Spec.Layout.Expires {
			doc += "\nLike Set, it renews the deadline."
		}
		items := param{name: "items", typ: valueType(field.Inner), variadic: true}
		return []method{voidCall("Push", doc, keyParam(c), items).calling("Push")}
	case holds(c, layout.SetOf):
		members := param{name: "members", typ: valueType(field.Inner), variadic: true}
		return []method{
			call("Add", fmt.Sprintf("adds members to the set of key atomically, and returns how many were new.\n"+
				"If the set would have more than %d, it adds none and gives [shard.ErrOutOfRange].", field.Layout.Max),
				jen.Int(), keyParam(c), members).calling("AddMembers"),
			call("Remove", "removes members from the set of key atomically, and returns how many were there.\n"+
				"Removing the last member deletes the entry.", jen.Int(), keyParam(c), members).calling("RemoveMembers"),
			call("Contains", "reports whether key has a set with that member.",
				jen.Bool(), keyParam(c), param{name: "member", typ: members.typ}).calling("ContainsMember"),
		}
	}
	return nil
}

// calling gives a method the body that passes its context, its store and its other parameters to a function of the runtime.
func (m method) calling(function string) method {
	args := []jen.Code{jen.Id("ctx"), receiverStore()}
	for _, p := range m.params[1:] {
		args = append(args, jen.Id(p.name))
	}
	return m.withBody(jen.Return(jen.Qual(shardPath, function).Call(args...)))
}

func itemChecks(c *model.Collection) []jen.Code {
	switch {
	case holds(c, layout.ListOf):
		return []jen.Code{checkRepository(c, "CheckPush", testedMethod("Push"))}
	case holds(c, layout.SetOf):
		return []jen.Code{checkRepository(c, "CheckMembers", testedMethod("Add"), testedMethod("Remove"), testedMethod("Contains"))}
	}
	return nil
}
