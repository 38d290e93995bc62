package compat

import (
	"fmt"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"
)

// exportedMark starts with a capital, so it makes a name exported.
const exportedMark = "Public:"

// flatten copies an API, and every type of this module that it reaches, into one package.
//
// Package apidiff knows a type from another package by its path and name alone. So it would report
// that an internal type has moved, and not that it has lost a field. But it pairs a package's own
// unexported types by where they are used, and compares their exported fields and methods. In the
// copy, therefore, internal types are unexported, and only what users can name is exported.
func flatten(packages api) *types.Package {
	f := flattener{
		source: packages,
		flat:   types.NewPackage("api", "api"),
		named:  map[*types.Named]*types.Named{},
		params: map[*types.TypeParam]*types.TypeParam{},
	}
	for _, pkg := range packages {
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				f.flat.Scope().Insert(f.copyObject(pkg.Scope().Lookup(name)))
			}
		}
	}
	return f.flat
}

type flattener struct {
	source api
	flat   *types.Package
	// These hold the copies made so far, which also ends the recursion of a type that refers to itself.
	named  map[*types.Named]*types.Named
	params map[*types.TypeParam]*types.TypeParam
}

func shortPath(path string) string { return strings.TrimPrefix(path, product+"/") }

// nameOf returns a name such as "internal/gen/model.Schema", which need not be an identifier.
func (f flattener) nameOf(object types.Object) string {
	path := object.Pkg().Path()
	name := shortPath(path) + "." + object.Name()
	if object.Exported() && f.source[path] != nil {
		return exportedMark + name
	}
	return name
}

func (f flattener) copyObject(object types.Object) types.Object {
	name := f.nameOf(object)
	copied := f.copyType(object.Type())
	switch object := object.(type) {
	case *types.Const:
		return types.NewConst(token.NoPos, f.flat, name, copied, object.Val())
	case *types.Func:
		return types.NewFunc(token.NoPos, f.flat, name, copied.(*types.Signature))
	case *types.TypeName:
		if object.IsAlias() {
			return types.NewTypeName(token.NoPos, f.flat, name, copied)
		}
		return copied.(*types.Named).Obj()
	default:
		return types.NewVar(token.NoPos, f.flat, name, copied)
	}
}

func (f flattener) copyType(t types.Type) types.Type {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return t
	case *types.Pointer:
		return types.NewPointer(f.copyType(t.Elem()))
	case *types.Slice:
		return types.NewSlice(f.copyType(t.Elem()))
	case *types.Array:
		return types.NewArray(f.copyType(t.Elem()), t.Len())
	case *types.Map:
		return types.NewMap(f.copyType(t.Key()), f.copyType(t.Elem()))
	case *types.Chan:
		return types.NewChan(t.Dir(), f.copyType(t.Elem()))
	case *types.Signature:
		return f.copySignature(nil, t)
	case *types.Struct:
		return f.copyStruct(t)
	case *types.Interface:
		return f.copyInterface(nil, t)
	case *types.Union:
		return f.copyUnion(t)
	case *types.TypeParam:
		return f.copyTypeParam(t)
	case *types.Named:
		return f.copyNamed(t)
	default:
		panic(fmt.Sprintf("cannot copy a %T", t))
	}
}

// copyNamed leaves the types of other modules as they are, but for generic ones: apidiff would
// ignore the type arguments of an iter.Seq2.
func (f flattener) copyNamed(t *types.Named) types.Type {
	if t != t.Origin() {
		return f.copyInstance(t)
	}
	if t.TypeParams().Len() == 0 && !f.owns(t.Obj().Pkg()) {
		return t
	}
	if copied := f.named[t]; copied != nil {
		return copied
	}
	copied := types.NewNamed(types.NewTypeName(token.NoPos, f.flat, f.nameOf(t.Obj()), nil), nil, nil)
	f.named[t] = copied
	copied.SetTypeParams(f.copyTypeParams(t.TypeParams()))
	if methods, ok := t.Underlying().(*types.Interface); ok {
		// Reports name a method by its receiver.
		copied.SetUnderlying(f.copyInterface(types.NewParam(token.NoPos, f.flat, "", copied), methods))
		return copied
	}
	copied.SetUnderlying(f.copyType(t.Underlying()))
	for method := range t.Methods() {
		signature := f.copySignature(f.copyVar(method.Signature().Recv()), method.Signature())
		copied.AddMethod(types.NewFunc(token.NoPos, f.flat, method.Name(), signature))
	}
	return copied
}

// owns is false for a predeclared type, which has no package.
func (f flattener) owns(pkg *types.Package) bool {
	return pkg != nil && (f.source[pkg.Path()] != nil || strings.HasPrefix(pkg.Path(), product+"/"))
}

func (f flattener) copyInstance(t *types.Named) types.Type {
	instance, err := types.Instantiate(nil, f.copyType(t.Origin()), copyEach(t.TypeArgs().Types(), f.copyType), false)
	if err != nil {
		panic(err) // Only validation returns an error, and it is off.
	}
	return instance
}

func (f flattener) copyTypeParam(t *types.TypeParam) *types.TypeParam {
	if copied := f.params[t]; copied != nil {
		return copied
	}
	copied := types.NewTypeParam(types.NewTypeName(token.NoPos, f.flat, t.Obj().Name(), nil), nil)
	f.params[t] = copied
	copied.SetConstraint(f.copyType(t.Constraint()))
	return copied
}

func (f flattener) copyTypeParams(list *types.TypeParamList) []*types.TypeParam {
	return copyEach(list.TypeParams(), f.copyTypeParam)
}

func (f flattener) copySignature(receiver *types.Var, t *types.Signature) *types.Signature {
	var receiverParams []*types.TypeParam
	if receiver != nil {
		receiverParams = f.copyTypeParams(t.RecvTypeParams())
	}
	params := types.NewTuple(copyEach(t.Params().Variables(), f.copyVar)...)
	results := types.NewTuple(copyEach(t.Results().Variables(), f.copyVar)...)
	return types.NewSignatureType(receiver, receiverParams, f.copyTypeParams(t.TypeParams()), params, results, t.Variadic())
}

func (f flattener) copyVar(v *types.Var) *types.Var {
	return types.NewParam(token.NoPos, f.flat, v.Name(), f.copyType(v.Type()))
}

func (f flattener) copyStruct(t *types.Struct) *types.Struct {
	fields := copyEach(t.Fields(), func(field *types.Var) *types.Var {
		return types.NewField(token.NoPos, f.flat, field.Name(), f.copyType(field.Type()), field.Embedded())
	})
	return types.NewStruct(fields, nil)
}

func (f flattener) copyInterface(receiver *types.Var, t *types.Interface) *types.Interface {
	methods := copyEach(t.ExplicitMethods(), func(method *types.Func) *types.Func {
		return types.NewFunc(token.NoPos, f.flat, method.Name(), f.copySignature(receiver, method.Signature()))
	})
	return types.NewInterfaceType(methods, copyEach(t.EmbeddedTypes(), f.copyType))
}

func (f flattener) copyUnion(t *types.Union) *types.Union {
	return types.NewUnion(copyEach(t.Terms(), func(term *types.Term) *types.Term {
		return types.NewTerm(term.Tilde(), f.copyType(term.Type()))
	}))
}

func copyEach[T any](items iter.Seq[T], copyItem func(T) T) []T {
	copies := slices.Collect(items)
	for i, item := range copies {
		copies[i] = copyItem(item)
	}
	return copies
}
