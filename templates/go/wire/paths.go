package wire

import (
	"encoding/json"
	"maps"
	"slices"
)

// These compare, merge and move the parts of trees. None of them changes its input.

// absentValue stands for a field that is not there.
type absentValue struct{}

func isAbsent(tree any) bool {
	_, absent := tree.(absentValue)
	return absent
}

func valueAt(tree any, keys ...string) any {
	for _, key := range keys {
		if isAbsent(tree) {
			break
		}
		object, _ := plain(tree).(map[string]any)
		var ok bool
		if tree, ok = object[key]; !ok {
			return absentValue{}
		}
	}
	return tree
}

// sameTrees is equalTrees, but it does not look into parts that both share, and it does not round
// a number that is still text.
func sameTrees(a, b any, depth int) bool {
	if isAbsent(a) || isAbsent(b) {
		return isAbsent(a) && isAbsent(b)
	}
	_, isText := a.(json.Number)
	if _, isOtherText := b.(json.Number); isText || isOtherText {
		if x, y := decimalIn(a), decimalIn(b); x != nil && y != nil {
			return x.Cmp(y) == 0
		}
	}
	a, b = plain(a), plain(b)
	if id, ok := identityOf(a); ok {
		if other, _ := identityOf(b); id == other {
			return true
		}
	}
	same := func(x, y any) bool { return depth < MaxDepth && sameTrees(x, y, depth+1) }
	switch a := a.(type) {
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, same)
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, same)
	}
	return new(checker).equalTrees(a, b)
}

// mergedTrees returns base with the edits of both, or false if those conflict.
func mergedTrees(base, a, b any) (any, bool) {
	switch {
	case sameTrees(b, base, 0) || sameTrees(a, b, 0):
		return a, true
	case sameTrees(a, base, 0):
		return b, true
	case isAbsent(base) || isAbsent(a) || isAbsent(b):
		return nil, false
	}
	base, a, b = plain(base), plain(a), plain(b)
	switch kindOf(base) & kindOf(a) & kindOf(b) {
	case Objects:
		fields := map[string]any{}
		for _, each := range []any{base, a, b} {
			maps.Copy(fields, each.(map[string]any))
		}
		for key := range fields {
			field, ok := mergedTrees(valueAt(base, key), valueAt(a, key), valueAt(b, key))
			if !ok {
				return nil, false
			} else if fields[key] = field; isAbsent(field) {
				delete(fields, key)
			}
		}
		return fields, true
	case Arrays:
		items, left, right := slices.Clone(base.([]any)), a.([]any), b.([]any)
		ok := len(left) == len(items) && len(right) == len(items)
		for i := 0; ok && i < len(items); i++ {
			items[i], ok = mergedTrees(items[i], left[i], right[i])
		}
		return items, ok
	}
	return nil, false
}

// prunedTree returns a copy without the value at keys, which is there. Past the first keep keys,
// an object that this empties goes too.
func prunedTree(holder any, keys []string, keep int) map[string]any {
	rest := maps.Clone(plain(holder).(map[string]any))
	if len(keys) > 1 {
		inner := prunedTree(rest[keys[0]], keys[1:], keep-1)
		if rest[keys[0]] = inner; keep > 0 || len(inner) > 0 {
			return rest
		}
	}
	delete(rest, keys[0])
	return rest
}

// graftedTree returns a copy with a value at keys, or nil if that place is taken.
func graftedTree(holder any, keys []string, starts []any, moved any) map[string]any {
	object, isObject := plain(holder).(map[string]any)
	held, exists := object[keys[0]]
	if !isObject || exists && len(keys) == 1 {
		return nil
	}
	if len(keys) > 1 {
		if len(starts) == 0 {
			starts = []any{map[string]any{}}
		}
		if !exists {
			held = starts[0]
		}
		inner := graftedTree(held, keys[1:], starts[1:], moved)
		if inner == nil {
			return nil
		}
		moved = inner
	}
	result := make(map[string]any, len(object)+1)
	maps.Copy(result, object)
	result[keys[0]] = moved
	return result
}
