package wire

import (
	"maps"
	"slices"
	"strconv"
)

// Edit is the state of one conversion, at one value of the message. It copies an object or an
// array before it changes it. A step about objects or arrays passes any other value through,
// and after a refusal no step does anything.
//
// A refusal has a reason and may name scopes. The nearest enclosing step with one of those
// scopes drops its value instead.
type Edit struct {
	checker
	cursor
	from, to string
	path     []pathStep
	losses   []Loss
	refusal  *RefusalError
	scopes   []string
	trying   int // how many calls of FirstOf are open
	attempts map[attemptKey]attempt
}

type cursor struct {
	value   any // plain
	changed bool
	private bool // an object that nothing else refers to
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
		e.scopes = append(e.scopes[:0], scopes...)
	}
}

func (e *Edit) object() (map[string]any, bool) {
	if e.stopped() {
		return nil, false
	}
	object, ok := e.value.(map[string]any)
	return object, ok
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
		e.cursor = cursor{object, true, true}
	}
	return object
}

// Tag returns a field of the current object, and whether it is there.
func (e *Edit) Tag(key string) (any, bool) {
	value, ok := e.field(key)
	return plain(value), ok
}

// Passes reports whether the current value passes a check.
func (e *Edit) Passes(check Check) bool {
	e.private = false // The verdict is remembered by the object's address.
	return !e.stopped() && e.passes(check, e.value)
}

// Is reports whether the current value has one of these kinds.
func (e *Edit) Is(kinds ...ValueKind) bool {
	return !e.stopped() && kindOf(e.value)&kindSet(kinds) != 0
}

// Refuse refuses the current value.
func (e *Edit) Refuse(reason string, scopes ...string) {
	e.refuse(reason, scopes)
}

// Require refuses the current value unless it passes a check.
func (e *Edit) Require(check Check, reason string, scopes ...string) {
	if !e.Passes(check) {
		e.refuse(reason, scopes)
	}
}

// Respell exchanges one value for another that means the same, and reports whether it did.
func (e *Edit) Respell(old, replacement any) bool {
	if e.stopped() || !equalTrees(e.value, old) {
		return false
	}
	e.cursor = cursor{value: plain(replacement), changed: true}
	return true
}

// Replace is [Edit.Respell] with a loss.
func (e *Edit) Replace(old, replacement any) bool {
	replaced := e.Respell(old, replacement)
	if replaced {
		e.lose(Replaced)
	}
	return replaced
}

// SkipNull removes a field if it is null.
func (e *Edit) SkipNull(key string) {
	if value, ok := e.field(key); ok && value == nil {
		delete(e.writable(), key)
	}
}

// LeaveOut removes a field that holds one of the quiet values, and refuses any other value.
func (e *Edit) LeaveOut(key string, quiet []any, reason string, scopes ...string) {
	if value, ok := e.field(key); ok && amongTrees(value, quiet) {
		delete(e.writable(), key)
	} else if ok {
		e.refuse(reason, scopes, key)
	}
}

// Drop removes a field, with a loss unless it holds one of the quiet values.
func (e *Edit) Drop(key string, quiet ...any) {
	if value, ok := e.field(key); ok {
		if !amongTrees(value, quiet) {
			e.lose(Dropped, key)
		}
		delete(e.writable(), key)
	}
}

// SpellOut writes the value that an absent field stands for.
func (e *Edit) SpellOut(key string, value any) {
	if e.lacks(key) {
		e.writable()[key] = value
	}
}

// Fill is [Edit.SpellOut] with a loss.
func (e *Edit) Fill(key string, value any) {
	if e.lacks(key) {
		e.lose(Filled, key)
		e.writable()[key] = value
	}
}

// Need refuses an object that lacks a field.
func (e *Edit) Need(key, reason string, scopes ...string) {
	if e.lacks(key) {
		e.refuse(reason, scopes, key)
	}
}

// visit converts a part of the current value.
func (e *Edit) visit(at pathStep, part any, function func(*Edit), scope []string) (_ cursor, dropped bool) {
	if !e.mayDescend() {
		return cursor{}, false
	}
	outer, losses := e.cursor, len(e.losses)
	e.cursor, e.path = cursor{value: plain(part)}, append(e.path, at)
	e.depth++
	function(e)
	if dropped = e.refusal != nil && len(scope) > 0 && slices.Contains(e.scopes, scope[0]); dropped {
		e.losses, e.refusal = e.losses[:losses], nil
		e.lose(Dropped)
	}
	e.depth--
	inner := e.cursor
	e.cursor, e.path = outer, e.path[:len(e.path)-1]
	return inner, dropped
}

// OnField converts a field, if it is there.
func (e *Edit) OnField(key string, function func(*Edit), scope ...string) {
	value, ok := e.field(key)
	if !ok {
		return
	}
	if result, dropped := e.visit(pathStep{key, -1}, value, function, scope); dropped {
		delete(e.writable(), key)
	} else if result.changed {
		e.writable()[key] = result.value
	}
}

// OnOthers converts each field whose key is not known.
func (e *Edit) OnOthers(known []string, function func(*Edit), scope ...string) {
	object, _ := e.object()
	var others []string
	for key := range object {
		if !slices.Contains(known, key) {
			others = append(others, key)
		}
	}
	slices.Sort(others)
	for _, key := range others {
		e.OnField(key, function, scope...)
	}
}

// OnItem converts one item, if it is there.
func (e *Edit) OnItem(index int, function func(*Edit)) {
	if array, _ := e.value.([]any); index < len(array) {
		e.onRange(array, index, index+1, function, nil)
	}
}

// OnItems converts each item from an index on.
func (e *Edit) OnItems(start int, function func(*Edit), scope ...string) {
	array, _ := e.value.([]any)
	e.onRange(array, start, len(array), function, scope)
}

func (e *Edit) onRange(array []any, start, end int, function func(*Edit), scope []string) {
	var copied []any
	for i := start; i < end && !e.stopped(); i++ {
		result, dropped := e.visit(pathStep{index: i}, array[i], function, scope)
		if copied == nil && (dropped || result.changed) {
			copied = append(make([]any, 0, len(array)), array[:i]...)
		}
		if result.changed && !dropped {
			copied = append(copied, result.value)
		} else if copied != nil && !dropped {
			copied = append(copied, array[i])
		}
	}
	if copied != nil {
		e.cursor = cursor{value: append(copied, array[end:]...), changed: true}
	}
}

// Route is where a value moves. An object on the way to From that the move empties is removed,
// past the first Keep keys.
type Route struct {
	From, To []string
	Keep     int
}

// Move takes the value of every route, then puts each in its place, and refuses if it is taken.
func (e *Edit) Move(routes []Route, reason string, scopes ...string) {
	object, ok := e.object()
	if !ok {
		return
	}
	values := make([]Opt[any], len(routes))
	for i, route := range routes {
		object, values[i] = takeAt(object, route.From, route.Keep)
	}
	for i, route := range routes {
		if value, found := values[i].Get(); found {
			if object = putAt(object, route.To, value); object == nil {
				e.refuse(reason, scopes, route.From...)
				return
			}
			e.cursor = cursor{object, true, true}
		}
	}
}

func takeAt(object map[string]any, keys []string, keep int) (map[string]any, Opt[any]) {
	value, ok := object[keys[0]]
	if !ok {
		return object, Opt[any]{}
	}
	taken := Some(value)
	var inner map[string]any
	if len(keys) > 1 {
		inner, _ = plain(value).(map[string]any)
		if inner, taken = takeAt(inner, keys[1:], keep-1); !taken.IsSet() {
			return object, taken
		}
	}
	rest := maps.Clone(object)
	if rest[keys[0]] = inner; len(keys) == 1 || keep <= 0 && len(inner) == 0 {
		delete(rest, keys[0])
	}
	return rest, taken
}

// putAt returns nil if the place is taken, or lies under something that is not an object.
func putAt(object map[string]any, keys []string, value any) map[string]any {
	existing, exists := object[keys[0]]
	inner, isObject := plain(existing).(map[string]any)
	if exists && (len(keys) == 1 || !isObject) {
		return nil
	}
	if len(keys) > 1 {
		if inner = putAt(inner, keys[1:], value); inner == nil {
			return nil
		}
		value = inner
	}
	result := make(map[string]any, len(object)+1)
	maps.Copy(result, object)
	result[keys[0]] = value
	return result
}
