package wire

import (
	"math"
	"slices"
	"strconv"
)

var tooDeepFault = &fault{message: "is nested too deep"}

// descend checks a part of the current object or array.
func (k *checker) descend(check Check, part any) *fault {
	if !k.mayDescend() {
		return tooDeepFault
	}
	k.depth++
	f := check.run(k, k.plain(part))
	k.depth--
	return f
}

//go:noinline
func itemRange(start, end int, inner Check) Check {
	return &check{levels: inner.levels + 1, run: func(k *checker, value any) *fault {
		array, _ := value.([]any)
		for i := start; i < min(end, len(array)); i++ {
			if f := k.descend(inner, array[i]); f != nil {
				return &fault{key: strconv.Itoa(i), inside: f}
			}
		}
		return nil
	}}
}

// ItemAt checks one item, if it is there.
func ItemAt(index int, check Check) Check { return itemRange(index, index+1, check) }

// ItemsFrom checks each item from an index on.
func ItemsFrom(index int, check Check) Check { return itemRange(index, math.MaxInt, check) }

// Contains counts the items that pass. most is -1 for no limit.
func Contains(check Check, least, most float64) Check {
	const message = "has too few or too many matching items"
	return predicateOn(message, check.levels+1, func(k *checker, array []any) bool {
		count := 0.0
		for _, item := range array {
			if k.descend(check, item) == nil {
				count++
			}
		}
		return count >= least && (most < 0 || count <= most)
	})
}

// HasKeys passes the objects that have all of the keys.
//
//go:noinline
func HasKeys(keys ...string) Check {
	missing := &fault{message: "is required"}
	return &check{levels: 1, run: func(_ *checker, value any) *fault {
		if object, ok := value.(map[string]any); ok {
			for _, key := range keys {
				if _, ok := object[key]; !ok {
					return &fault{key: key, inside: missing}
				}
			}
		}
		return nil
	}}
}

// Prop checks one field, if it is there.
//
//go:noinline
func Prop(key string, inner Check) Check {
	return &check{levels: inner.levels + 1, run: func(k *checker, value any) *fault {
		object, _ := value.(map[string]any)
		if entry, ok := object[key]; ok {
			if f := k.descend(inner, entry); f != nil {
				return &fault{key: key, inside: f}
			}
		}
		return nil
	}}
}

// eachEntry reports the least faulty key.
func eachEntry(levels int, visit func(k *checker, key string, entry any) *fault) Check {
	return &check{levels: levels, run: func(k *checker, value any) (least *fault) {
		object, _ := value.(map[string]any)
		for key, entry := range object {
			if least == nil || key < least.key {
				if f := visit(k, key, entry); f != nil {
					least = &fault{key: key, inside: f}
				}
			}
		}
		return least
	}}
}

// PropNames checks each key.
func PropNames(check Check) Check {
	return eachEntry(1, func(k *checker, key string, _ any) *fault { return check.run(k, key) })
}

// PatternProps checks each field whose key the regex matches.
func PatternProps(regex Regex, check Check) Check {
	return eachEntry(check.levels+1, func(k *checker, key string, entry any) *fault {
		if !regex(key) {
			return nil
		}
		return k.descend(check, entry)
	})
}

// OtherProps checks each field whose key is not listed, and that no regex matches.
//
//go:noinline
func OtherProps(keys []string, regexes []Regex, check Check) Check {
	return eachEntry(check.levels+1, func(k *checker, key string, entry any) *fault {
		matches := func(regex Regex) bool { return regex(key) }
		if slices.Contains(keys, key) || slices.ContainsFunc(regexes, matches) {
			return nil
		}
		return k.descend(check, entry)
	})
}

func deepest(checks ...Check) (levels int) {
	for _, check := range checks {
		levels = max(levels, check.levels)
	}
	return levels
}

// AllOf reports the fault of the first check that fails.
//
//go:noinline
func AllOf(checks ...Check) Check {
	all := noLimits()
	for _, part := range checks {
		all = all.and(part.limits)
	}
	return &check{levels: deepest(checks...), limits: all, run: func(k *checker, value any) *fault {
		for _, part := range checks {
			if f := part.run(k, value); f != nil {
				return f
			}
		}
		return nil
	}}
}

// passing counts the checks that a value passes, up to enough.
func (k *checker) passing(checks []Check, value any, enough int) (count int) {
	for i := 0; i < len(checks) && count < enough; i++ {
		if k.passes(checks[i], value) {
			count++
		}
	}
	return count
}

// AnyOf passes what at least one check passes.
//
//go:noinline
func AnyOf(checks ...Check) Check {
	return predicate("is not allowed here", deepest(checks...), func(k *checker, v any) bool {
		return k.passing(checks, v, 1) == 1
	})
}

// OneOf passes what exactly one check passes.
func OneOf(checks ...Check) Check {
	return predicate("must fit exactly one alternative", deepest(checks...), func(k *checker, v any) bool {
		return k.passing(checks, v, 2) == 1
	})
}

// NoneOf passes what no check passes.
func NoneOf(checks ...Check) Check {
	return predicate("has a form that is ruled out", deepest(checks...), func(k *checker, v any) bool {
		return k.passing(checks, v, 1) == 0
	})
}

// IfElse applies one of two checks.
func IfElse(condition, then, otherwise Check) Check {
	return &check{levels: deepest(condition, then, otherwise), run: func(k *checker, value any) *fault {
		if k.passes(condition, value) {
			return then.run(k, value)
		}
		return otherwise.run(k, value)
	}}
}

// Remembering a verdict costs more than most checks, so a small message does without.
const forgottenMatches = 100

// Matches applies a validator, which may be defined later. It remembers the verdict on each
// object and array, or nested unions would take exponential time.
//
//go:noinline
func Matches(validator *Check) Check {
	return &check{levels: allLevels, run: func(k *checker, value any) *fault {
		if k.matches++; k.matches < forgottenMatches {
			return (*validator).run(k, value)
		}
		id, ok := identityOf(value)
		if !ok {
			return (*validator).run(k, value)
		}
		key := verdictKey{validator, id, k.allDigits}
		verdict, known := k.verdicts[key]
		if !known {
			if verdict = (*validator).run(k, value); k.verdicts == nil {
				k.verdicts = map[verdictKey]*fault{}
			}
			k.verdicts[key] = verdict
		}
		return verdict
	}}
}
