package templates

import "github.com/dave/jennifer/jen"

// A method describes one method of a repository. The struct's method and the interface's are both
// printed from it, so the two cannot drift apart.
type method struct {
	name    string
	doc     string // what follows the name in the comment
	params  []param
	results []jen.Code
	body    []jen.Code // nil passes the parameters to the runtime's method of the same name
}

type param struct {
	name     string
	typ      jen.Code
	variadic bool
}

func (p param) declared() jen.Code {
	if p.variadic {
		return jen.Id(p.name).Op("...").Add(p.typ)
	}
	return jen.Id(p.name).Add(p.typ)
}

func (p param) passed() jen.Code {
	if p.variadic {
		return jen.Id(p.name).Op("...")
	}
	return jen.Id(p.name)
}

// call describes the usual method, which takes a context first and returns a result and an error.
func call(name, doc string, result jen.Code, params ...param) method {
	m := voidCall(name, doc, params...)
	m.results = []jen.Code{result, jen.Error()}
	return m
}

// voidCall describes a method that takes a context first and returns only an error.
func voidCall(name, doc string, params ...param) method {
	return method{name: name, doc: doc, params: append([]param{contextParam()}, params...), results: []jen.Code{jen.Error()}}
}

// withBody gives the method a body of its own.
func (m method) withBody(body ...jen.Code) method {
	m.body = body
	return m
}

func (m method) signature() *jen.Statement {
	params := make([]jen.Code, len(m.params))
	for i, p := range m.params {
		params[i] = p.declared()
	}
	if len(m.results) == 1 {
		return jen.Id(m.name).Params(params...).Add(m.results[0])
	}
	return jen.Id(m.name).Params(params...).Params(m.results...)
}

func (m method) statements() []jen.Code {
	if m.body != nil {
		return m.body
	}
	args := make([]jen.Code, len(m.params))
	for i, p := range m.params {
		args[i] = p.passed()
	}
	return []jen.Code{jen.Return(receiverStore().Dot(m.name).Call(args...))}
}

// receiverStore is the runtime's collection, as a repository's method sees it.
func receiverStore() *jen.Statement { return jen.Id("r").Dot("store") }
