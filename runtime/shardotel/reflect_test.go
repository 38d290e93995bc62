package shardotel_test

import (
	"context"
	"io"
	"reflect"
	"strings"
	"time"

	"github.com/shardgen/shardgen/examples/locations/users"
	"github.com/shardgen/shardgen/runtime/shard"
)

// operationsOf lists the methods of a repository that take a context.
func operationsOf(repository any) (names []string) {
	for method := range reflect.TypeOf(repository).Methods() {
		if method.Type.NumIn() > 1 && method.Type.In(1) == reflect.TypeFor[context.Context]() {
			names = append(names, method.Name)
		}
	}
	return names
}

// invoke calls a method with sample arguments, and reads any sequence that it returns to the end.
func invoke(ctx context.Context, repository any, name string) (err error) {
	method := reflect.ValueOf(repository).MethodByName(name)
	arguments := []reflect.Value{reflect.ValueOf(ctx)}
	for i := 1; i < method.Type().NumIn(); i++ {
		arguments = append(arguments, sample(method.Type().In(i)))
	}
	call := method.Call
	if method.Type().IsVariadic() {
		call = method.CallSlice
	}
	results := call(arguments)
	last := results[len(results)-1]
	if last.Kind() != reflect.Func {
		err, _ = last.Interface().(error)
		return err
	}
	for _, failure := range last.Seq2() {
		err, _ = failure.Interface().(error)
	}
	return err
}

// fixedSamples has the types that their kind says too little about.
var fixedSamples = map[reflect.Type]func() any{
	reflect.TypeFor[io.Reader]():          func() any { return strings.NewReader(secret) },
	reflect.TypeFor[users.Location]():     func() any { return users.Location{Country: 1} },
	reflect.TypeFor[users.State]():        func() any { return users.StateUSNY },
	reflect.TypeFor[io.Writer]():          func() any { return io.Discard },
	reflect.TypeFor[time.Duration]():      func() any { return time.Minute },
	reflect.TypeFor[[]shard.MoveOption](): func() any { return []shard.MoveOption{} },
}

// sample makes a valid argument of a type. Each text is the secret, and each number is 1.
func sample(of reflect.Type) reflect.Value {
	fixed, ok := fixedSamples[of]
	if ok {
		return reflect.ValueOf(fixed())
	}
	value := reflect.New(of).Elem()
	switch kind := of.Kind(); {
	case value.CanInt():
		value.SetInt(1)
	case value.CanUint():
		value.SetUint(1)
	case kind == reflect.Bool:
		value.SetBool(true)
	case kind == reflect.String:
		value.SetString(secret)
	case kind == reflect.Slice:
		return reflect.Append(value, sample(of.Elem()))
	case kind == reflect.Struct:
		for _, field := range value.Fields() {
			field.Set(sample(field.Type()))
		}
	case kind == reflect.Func:
		return sampleFunc(of)
	}
	return value
}

// sampleFunc makes a sequence of one entry, or a callback that succeeds.
func sampleFunc(of reflect.Type) reflect.Value {
	return reflect.MakeFunc(of, func(arguments []reflect.Value) (results []reflect.Value) {
		if of.CanSeq2() {
			yield := arguments[0]
			yield.Call([]reflect.Value{sample(yield.Type().In(0)), sample(yield.Type().In(1))})
		}
		for result := range of.Outs() {
			results = append(results, sample(result))
		}
		return results
	})
}
