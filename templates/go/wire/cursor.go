package wire

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
)

// Edit is the state of one conversion, at one value of the message. It copies an object or an
// array before it changes it. An operation about objects or arrays passes any other value
// through, and after a refusal no operation does anything.
//
// A refusal has a reason and may name scopes. The nearest enclosing [Edit.OrDrop] with one of
// those scopes drops its value instead.
type Edit struct {
	checker
	cursor
	from, to string
	passed   []string // the versions that the message was in before
	typeKey  string
	path     []pathStep
	losses   []Loss
	refusal  *RefusalError
	scopes   []string
	trying   int // how many calls of attempt are open
	outcomes map[outcomeKey]outcome

	// What CompareAs, Part, Expect and Route leave for the next operation.
	spelled      *cursor
	parts        []mergePart
	expectations []expectation
	routes       []moveRoute
}

type cursor struct {
	value   any // opened
	changed bool
	private bool // an object that nothing else refers to
	dropped bool
}

// opened is plain for objects and arrays. A scalar keeps its own type, which may hold more.
func opened(tree any) any {
	switch value := plain(tree); value.(type) {
	case map[string]any, []any:
		return value
	}
	return tree
}

// pathStep is a key, if its index is -1.
type pathStep struct {
	key   string
	index int
}

func (e *Edit) err() error {
	if e.tooDeep {
		return DepthError()
	} else if e.refusal != nil {
		return e.refusal
	}
	return nil
}

func (e *Edit) stopped() bool { return e.refusal != nil || e.tooDeep }

func (e *Edit) pointer(keys []string) (path string) {
	for _, step := range e.path {
		if step.index < 0 {
			path += pointerTo(step.key)
		} else {
			path += "/" + strconv.Itoa(step.index)
		}
	}
	for _, key := range keys {
		path += pointerTo(key)
	}
	return path
}

func (e *Edit) lose(kind LossKind, keys ...string) {
	e.losses = append(e.losses, Loss{e.pointer(keys), e.from, e.to, kind})
}

func (e *Edit) refuse(reason string, scopes []string, keys ...string) {
	if !e.stopped() {
		e.refusal = &RefusalError{e.pointer(keys), e.from, e.to, reason}
		e.scopes = slices.Clone(scopes)
	}
}

func (e *Edit) set(value any) {
	e.cursor = cursor{value: opened(value), changed: true}
}

func (e *Edit) object() (map[string]any, bool) {
	object, ok := e.value.(map[string]any)
	if e.stopped() {
		return nil, false
	}
	return object, ok
}

func (e *Edit) array() ([]any, bool) {
	array, ok := e.value.([]any)
	if e.stopped() {
		return nil, false
	}
	return array, ok
}

func (e *Edit) field(key string) (any, bool) {
	object, _ := e.object()
	value, ok := object[key]
	return value, ok
}

func (e *Edit) lacks(key string) bool {
	object, isObject := e.object()
	_, has := object[key]
	return isObject && !has
}

// writable returns the current object, as a copy that may be changed.
func (e *Edit) writable() map[string]any {
	object := e.value.(map[string]any)
	if !e.private {
		if object = maps.Clone(object); object == nil {
			object = map[string]any{}
		}
		e.cursor = cursor{value: object, changed: true, private: true}
	}
	return object
}

// Passes reports whether the current value passes a check.
func (e *Edit) Passes(check Check) bool {
	e.private = false // The verdict is remembered by the object's address.
	return !e.stopped() && e.passes(check, e.plain(e.value))
}

// Has reports whether the current value is an object with this field.
func (e *Edit) Has(key string) bool {
	_, ok := e.field(key)
	return ok
}

// Tag returns a field of the current object, or nil.
func (e *Edit) Tag(key string) any {
	value, _ := e.field(key)
	return plain(value)
}

// visit returns what a step makes of a part of the current value.
func (e *Edit) visit(at pathStep, part any, step func(*Edit)) cursor {
	if !e.mayDescend() {
		return cursor{}
	}
	outer := e.cursor
	e.cursor, e.path = cursor{value: opened(part)}, append(e.path, at)
	e.depth++
	step(e)
	e.depth--
	inner := e.cursor
	e.cursor, e.path = outer, e.path[:len(e.path)-1]
	return inner
}

func (e *Edit) visitItems(start, end int, step func(*Edit)) {
	array, _ := e.array()
	end = min(end, len(array))
	var copied []any
	for i := start; i < end && !e.stopped(); i++ {
		result := e.visit(pathStep{index: i}, array[i], step)
		if copied == nil && result.changed {
			copied = append(make([]any, 0, len(array)), array[:i]...)
		}
		if result.changed && !result.dropped {
			copied = append(copied, result.value)
		} else if copied != nil && !result.dropped {
			copied = append(copied, array[i])
		}
	}
	if copied != nil {
		e.set(append(copied, array[end:]...))
	}
}

// outcomeKey is a step, and an object or array at one place in the message.
type outcomeKey struct {
	step uintptr
	path string
	identity
}

type outcome struct {
	result  cursor
	losses  []Loss
	refusal *RefusalError
	scopes  []string
}

// attempt runs a step and undoes it. Each attempt of an outer union meets the inner ones again,
// so their outcomes are remembered, or nested unions would take exponential time.
func (e *Edit) attempt(step func(*Edit)) outcome {
	if step == nil {
		return outcome{result: cursor{value: e.value}}
	}
	var key outcomeKey
	id, remember := identityOf(e.value)
	e.private = false
	if remember = remember && e.trying > 0; remember {
		key = outcomeKey{reflect.ValueOf(step).Pointer(), e.pointer(nil), id}
		if known, ok := e.outcomes[key]; ok {
			return known
		}
	}
	before, mark := e.cursor, len(e.losses)
	e.cursor = cursor{value: e.value}
	e.trying++
	step(e)
	e.trying--
	found := outcome{e.cursor, slices.Clone(e.losses[mark:]), e.refusal, e.scopes}
	e.cursor, e.losses, e.refusal = before, e.losses[:mark], nil
	if remember {
		if e.outcomes == nil {
			e.outcomes = map[outcomeKey]outcome{}
		}
		e.outcomes[key] = found
	}
	return found
}
