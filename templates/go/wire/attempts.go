package wire

import (
	"reflect"
	"slices"
)

// attemptKey is a function, and an object or array at one place in the message.
type attemptKey struct {
	function uintptr
	path     string
	identity
}

type attempt struct {
	result  cursor
	losses  []Loss
	refused bool
}

// FirstOf keeps the result of the first function that does not refuse.
func (e *Edit) FirstOf(functions []func(*Edit), reason string, scopes ...string) {
	if e.stopped() {
		return
	}
	for _, function := range functions {
		if outcome := e.try(function); !outcome.refused {
			e.cursor = cursor{value: outcome.result.value, changed: e.changed || outcome.result.changed}
			e.losses = append(e.losses, outcome.losses...)
			return
		}
	}
	e.refuse(reason, scopes)
}

// try runs a function and undoes it. Each try of an outer union meets the inner ones again, so
// their outcomes are remembered, or nested unions would take exponential time.
func (e *Edit) try(function func(*Edit)) attempt {
	var key attemptKey
	id, remember := identityOf(e.value)
	if remember = remember && e.trying > 0; remember {
		key = attemptKey{reflect.ValueOf(function).Pointer(), e.pointer(nil), id}
		if outcome, known := e.attempts[key]; known {
			return outcome
		}
	}
	before, losses := cursor{value: e.value, changed: e.changed}, len(e.losses)
	e.cursor = cursor{value: e.value}
	e.trying++
	function(e)
	e.trying--
	outcome := attempt{e.cursor, slices.Clone(e.losses[losses:]), e.refusal != nil}
	e.cursor, e.losses, e.refusal = before, e.losses[:losses], nil
	if remember {
		if e.attempts == nil {
			e.attempts = map[attemptKey]attempt{}
		}
		e.attempts[key] = outcome
	}
	return outcome
}
