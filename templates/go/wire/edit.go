package wire

import (
	"math"
	"slices"
)

// Become names the type of a message whose own became several.
func (e *Edit) Become(key string) { e.typeKey = key }

// Refuse refuses the current value.
func (e *Edit) Refuse(reason string, scopes ...string) { e.refuse(reason, scopes) }

// RefuseNull refuses the current value if it is null.
func (e *Edit) RefuseNull(reason string, scopes ...string) {
	if plain(e.value) == nil {
		e.refuse(reason, scopes)
	}
}

// Require refuses the current value unless it passes a check. A number that is still text may be a
// decimal, so it is not rounded.
func (e *Edit) Require(check Check, reason string, scopes ...string) {
	e.allDigits = true
	passes := e.Passes(check)
	e.allDigits = false
	if !passes {
		e.refuse(reason, scopes)
	}
}

// Swap exchanges a value for one that means the same, and reports whether it did.
func (e *Edit) Swap(old, replacement any) bool {
	if e.stopped() || !sameTrees(e.value, old, 0) {
		return false
	}
	e.set(replacement)
	return true
}

// Replace is [Edit.Swap] with a loss.
func (e *Edit) Replace(old, replacement any) bool {
	replaced := e.Swap(old, replacement)
	if replaced {
		e.lose(Replaced)
	}
	return replaced
}

// IfFrom runs a step if the conversion began at a version or passed through it.
func (e *Edit) IfFrom(version string, step func(*Edit)) {
	if slices.Contains(e.passed, version) {
		step(e)
	}
}

// OrDrop removes the current value, with one loss, if the step refuses within this scope.
func (e *Edit) OrDrop(scope string, step func(*Edit)) {
	mark := len(e.losses)
	if step(e); e.refusal != nil && slices.Contains(e.scopes, scope) {
		e.losses, e.refusal = e.losses[:mark], nil
		e.lose(Dropped)
		e.cursor = cursor{changed: true, dropped: true}
	}
}

// FirstOf keeps the result of the first step that does not refuse.
func (e *Edit) FirstOf(steps []func(*Edit), reason string, scopes ...string) {
	for i := 0; i < len(steps) && !e.stopped(); i++ {
		if found := e.attempt(steps[i]); found.refusal == nil {
			e.cursor = cursor{value: found.result.value, changed: e.changed || found.result.changed}
			e.losses = append(e.losses, found.losses...)
			return
		}
	}
	e.refuse(reason, scopes)
}

type mergePart struct {
	step  func(*Edit)
	holds [][]string
}

// Part adds a part to the next [Edit.Merge], if the current value passes.
func (e *Edit) Part(check Check, step func(*Edit), holds ...[]string) {
	if e.Passes(check) {
		e.parts = append(e.parts, mergePart{step, holds})
	}
}

// Merge converts the current value as each part, and keeps the edits of them all.
func (e *Edit) Merge(otherwise func(*Edit), reason string, scopes ...string) {
	parts := e.parts
	if e.parts = nil; len(parts) == 0 {
		if otherwise != nil {
			otherwise(e)
		}
		return
	}
	results, reported := make([]any, len(parts)), map[Loss]bool{}
	for i, part := range parts {
		found := e.attempt(part.step)
		if e.refusal, e.scopes = found.refusal, found.scopes; e.stopped() {
			return
		}
		results[i], e.changed = found.result.value, e.changed || found.result.changed
		for _, loss := range found.losses {
			if !reported[loss] {
				reported[loss], e.losses = true, append(e.losses, loss)
			}
		}
	}
	whole, ok := results[0], true
	for i := 1; ok && i < len(results); i++ {
		whole, ok = mergedTrees(e.value, whole, results[i])
	}
	for i, part := range parts {
		for _, keys := range part.holds {
			ok = ok && sameTrees(valueAt(whole, keys...), valueAt(results[i], keys...), 0)
		}
	}
	if e.cursor = (cursor{value: whole, changed: e.changed}); !ok {
		e.refuse(reason, scopes)
	}
}

type expectation struct {
	after, before Check
	last          bool
}

// Expect tells the next [Edit.Verify] that only a value that passes before may give one that
// passes after.
func (e *Edit) Expect(after, before Check) {
	e.expectations = append(e.expectations, expectation{after, before, false})
}

// ExpectLast is [Edit.Expect], but if the result passes after, those that follow do not count.
func (e *Edit) ExpectLast(after, before Check) {
	e.expectations = append(e.expectations, expectation{after, before, true})
}

// Verify runs a step, and refuses unless the expectations hold.
func (e *Edit) Verify(step func(*Edit), reason string, scopes ...string) {
	expectations, given := e.expectations, e.value
	if e.expectations, e.private = nil, false; step != nil {
		step(e)
	}
	for _, each := range expectations {
		if !e.Passes(each.after) {
			continue
		}
		if !e.passes(each.before, plain(given)) {
			e.refuse(reason, scopes)
		}
		if each.last {
			break
		}
	}
}

// SkipNull removes a field if it is null.
func (e *Edit) SkipNull(key string) {
	if value, ok := e.field(key); ok && plain(value) == nil {
		delete(e.writable(), key)
	}
}

// CompareAs makes the next operation compare a step's result with its quiet values.
func (e *Edit) CompareAs(key string, step func(*Edit)) {
	if value, ok := e.field(key); ok {
		result := e.visit(pathStep{key, -1}, value, step)
		e.spelled = &result
	}
}

// holdsOther reports whether a field is there with none of the quiet values.
func (e *Edit) holdsOther(key string, quiet []any) bool {
	value, ok := e.field(key)
	if e.spelled != nil {
		value, e.spelled = e.spelled.value, nil
	}
	return ok && !slices.ContainsFunc(quiet, func(each any) bool { return sameTrees(value, each, 0) })
}

// Drop removes a field, with a loss unless it holds one of the quiet values.
func (e *Edit) Drop(key string, quiet ...any) {
	if e.holdsOther(key, quiet) {
		e.lose(Dropped, key)
	}
	if e.Has(key) {
		delete(e.writable(), key)
	}
}

// LeaveOut removes a field that holds one of the quiet values, and refuses any other value.
func (e *Edit) LeaveOut(key string, quiet []any, reason string, scopes ...string) {
	if e.RefuseUndeclared(key, quiet, reason, scopes...); e.Has(key) {
		delete(e.writable(), key)
	}
}

// DropUndeclared is [Edit.Drop], but a field that holds one of the quiet values stays.
func (e *Edit) DropUndeclared(key string, quiet ...any) {
	if e.holdsOther(key, quiet) {
		e.Drop(key)
	}
}

// RefuseUndeclared refuses a field that holds none of the quiet values.
func (e *Edit) RefuseUndeclared(key string, quiet []any, reason string, scopes ...string) {
	if e.holdsOther(key, quiet) {
		e.refuse(reason, scopes, key)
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

// OnField converts a field, if it is there.
func (e *Edit) OnField(key string, step func(*Edit)) {
	value, ok := e.field(key)
	if !ok {
		return
	}
	if result := e.visit(pathStep{key, -1}, value, step); result.dropped {
		delete(e.writable(), key)
	} else if result.changed {
		e.writable()[key] = result.value
	}
}

func (e *Edit) others(known []string) (keys []string) {
	object, _ := e.object()
	for key := range object {
		if !slices.Contains(known, key) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// OnOthers converts each field whose key is not known.
func (e *Edit) OnOthers(known []string, step func(*Edit)) {
	for _, key := range e.others(known) {
		e.OnField(key, step)
	}
}

// OnOthersLike is [Edit.OnOthers] for the keys that pass a check.
func (e *Edit) OnOthersLike(known []string, keys Check, step func(*Edit)) {
	for _, key := range e.others(known) {
		if e.passes(keys, key) {
			e.OnField(key, step)
		}
	}
}

// OnItem converts one item, if it is there.
func (e *Edit) OnItem(index int, step func(*Edit)) { e.visitItems(index, index+1, step) }

// OnItems converts each item.
func (e *Edit) OnItems(step func(*Edit)) { e.visitItems(0, math.MaxInt, step) }

// OnItemsFrom converts each item from an index on.
func (e *Edit) OnItemsFrom(start int, step func(*Edit)) { e.visitItems(start, math.MaxInt, step) }

// Rename gives a field another key, and refuses if that is taken.
func (e *Edit) Rename(old, key, reason string, scopes ...string) {
	if value, ok := e.field(old); ok && e.Has(key) {
		e.refuse(reason, scopes, old)
	} else if ok {
		delete(e.writable(), old)
		e.writable()[key] = value
	}
}

type moveRoute struct {
	source, target []string
	keep           int
	starts         []any
	moved          any
}

// Route adds to the next [Edit.Move]. The starts are for absent objects on the way.
func (e *Edit) Route(source, target []string, keep int, starts ...any) {
	e.routes = append(e.routes, moveRoute{source, target, keep, starts, nil})
}

// Move takes each route's value, converts the rest, and puts each in its place.
func (e *Edit) Move(step func(*Edit), reason string, scopes ...string) {
	routes := e.routes
	e.routes = nil
	if _, ok := e.object(); !ok {
		return
	}
	for i, route := range routes {
		if routes[i].moved = valueAt(e.value, route.source...); !isAbsent(routes[i].moved) {
			e.set(prunedTree(e.value, route.source, route.keep))
			e.private = true
		}
	}
	if step != nil {
		step(e)
	}
	for _, route := range routes {
		if isAbsent(route.moved) || e.stopped() {
			continue
		}
		if object := graftedTree(e.value, route.target, route.starts, route.moved); object != nil {
			e.cursor = cursor{value: object, changed: true, private: true}
		} else {
			e.refuse(reason, scopes, route.source...)
		}
	}
}
