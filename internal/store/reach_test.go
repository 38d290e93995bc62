package store

import (
	"reflect"
	"strings"
	"testing"
)

// The compiler spends four seconds on the wrappers of go-redis's clients in each package that can reach
// them through fields and methods. If a Store could, so could every engine and package shard.
func TestAStoreReachesNoClientOfGoRedis(t *testing.T) {
	seen := map[reflect.Type]bool{}
	var visit func(typ reflect.Type, path string)
	visit = func(typ reflect.Type, path string) {
		if seen[typ] {
			return
		}
		seen[typ] = true
		if strings.Contains(typ.PkgPath(), "/go-redis/") {
			t.Errorf("%s reaches %s", path, typ)
			return
		}
		for _, next := range mentionedBy(typ) {
			visit(next, path+" > "+typ.String())
		}
	}
	visit(reflect.TypeFor[Store](), "store")
}

// mentionedBy lists the types in a type's definition and in the signatures of its exported methods.
func mentionedBy(typ reflect.Type) (types []reflect.Type) {
	withMethods := typ
	if typ.Name() != "" && typ.Kind() != reflect.Interface {
		withMethods = reflect.PointerTo(typ)
	}
	for method := range withMethods.Methods() {
		types = append(types, method.Type)
	}
	switch typ.Kind() { //nolint:exhaustive // The other kinds mention no type.
	case reflect.Struct:
		for field := range typ.Fields() {
			types = append(types, field.Type)
		}
	case reflect.Func:
		for in := range typ.Ins() {
			types = append(types, in)
		}
		for out := range typ.Outs() {
			types = append(types, out)
		}
	case reflect.Map:
		types = append(types, typ.Key(), typ.Elem())
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Chan:
		types = append(types, typ.Elem())
	}
	return types
}
