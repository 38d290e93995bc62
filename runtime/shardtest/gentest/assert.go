package gentest

import (
	"errors"
	"reflect"
	"testing"
)

func must(t testing.TB, what string, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%s: %v", what, err)
	}
}

func wantError(t testing.TB, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("%s gave the error %v; want %q", what, got, want)
	}
}

func wantEqual[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s is %+v; want %+v", what, got, want)
	}
}

// expect returns a check for a call's two results: expect(t, "Len", int64(3))(r.Len(ctx)).
func expect[T any](t testing.TB, what string, want T) func(T, error) {
	return func(got T, err error) {
		t.Helper()
		must(t, what, err)
		wantEqual(t, "the result of "+what, got, want)
	}
}
