// Package use calls the generated bindings as an SDK would.
package use

import (
	"encoding/json"
	"errors"
	"reflect"
	"testing"

	"protocols/wire"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func tree(text string) any {
	return must(wire.ParseJSON([]byte(text)))
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

// writes compares what encoding/json writes, in any order of keys.
func writes(t *testing.T, value any, want string) {
	t.Helper()
	equal(t, tree(string(must(json.Marshal(value)))), tree(want))
}

func as[E error](t *testing.T, err error) (typed E) {
	t.Helper()
	if !errors.As(err, &typed) {
		t.Fatalf("got the error %v, want a %T", err, typed)
	}
	return typed
}

func fails(t *testing.T, err error, kind wire.ErrorKind, path string) {
	t.Helper()
	if fault := as[*wire.Error](t, err); fault.Kind != kind || fault.Path != path {
		t.Errorf("got %s at %q (%v), want %s at %q", fault.Kind, fault.Path, err, kind, path)
	}
}

func errorOf[T any](_ T, err error) error { return err }
