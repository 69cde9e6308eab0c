package wire

import (
	"encoding/json"
	"maps"
	"slices"
)

type hookFunc = func(fields map[string]any, lose func(key string), refuse func(reason string) map[string]any) map[string]any

// Hook gives hand-written code some fields, and puts in those that it returns.
func (e *Edit) Hook(name string, hook hookFunc, takes, gives []string, check Check, reason string, scopes ...string) {
	object, ok := e.object()
	if !ok {
		return
	} else if hook == nil {
		e.refuse("the hook "+name+" has no Go file", scopes)
		return
	}
	given := map[string]any{}
	for _, key := range takes {
		if value, ok := object[key]; ok {
			given[key] = value
		}
	}
	fields, lost, reasons := callHook(hook, given)
	if len(reasons) > 0 {
		e.refuse("the hook "+name+" refuses: "+reasons[0], scopes)
		return
	}
	ok = fields != nil && e.passes(check, fields)
	for key := range fields {
		ok = ok && slices.Contains(gives, key)
	}
	for i, key := range lost {
		switch taken, given := slices.Contains(takes, key), slices.Contains(gives, key); {
		case slices.Index(lost, key) < i:
		case taken && given:
			e.lose(Replaced, key)
		case taken:
			e.lose(Dropped, key)
		case given:
			e.lose(Filled, key)
		default:
			ok = false
		}
	}
	if !ok {
		e.refuse(reason, scopes)
		return
	}
	for _, key := range takes {
		delete(e.writable(), key)
	}
	maps.Copy(e.writable(), fields)
}

// callHook returns no fields if the hook fails. It can neither alter a message nor leak it.
func callHook(hook hookFunc, given map[string]any) (fields map[string]any, lost, reasons []string) {
	// A panic may quote a value, so it goes no further.
	defer func() { _ = recover() }()
	lose := func(key string) { lost = append(lost, key) }
	refuse := func(reason string) map[string]any {
		reasons = append(reasons, reason)
		return nil
	}
	result := hook(hookCopy(given, 0).(map[string]any), lose, refuse)
	return hookCopy(result, 0).(map[string]any), lost, reasons
}

// hookCopy returns a copy that holds only what JSON has, with 3 for 3.0. It panics on all else.
func hookCopy(tree any, depth int) any {
	if depth > MaxDepth {
		panic("nested too deep")
	}
	switch value := plain(tree).(type) {
	case nil, bool, string, int64, uint64:
		return value
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = hookCopy(item, depth+1)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(value))
		for key, field := range value {
			fields[key] = hookCopy(field, depth+1)
		}
		return fields
	case float64:
		spelled := decimalIn(tree)
		if spelled == nil || spelled.Cmp(decimalIn(value)) != 0 {
			break // The text says more than the float64 does.
		} else if whole := integerIn(value); whole != nil {
			return whole.Int64()
		}
		return value
	}
	return tree.(json.Number)
}
