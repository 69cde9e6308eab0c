package wire

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"
)

// As in JSON Schema, a check about one kind of value passes every other kind.

// Mark is where a checked value starts.
type Mark struct {
	mode  coderMode
	value any
}

// Mark starts a value that [Coder.Verify] ends. Checks need a tree, so it builds one.
func (c *Coder) Mark() Mark {
	mark := Mark{c.mode, c.value}
	if c.mode == writing {
		c.mode = building
	}
	return mark
}

// Verify checks what was decoded or encoded since the mark.
func (c *Coder) Verify(check Check, mark Mark) {
	if c.mode = mark.mode; c.err != nil || c.resolving(0) {
		return
	}
	if c.mode == reading {
		c.value = mark.value
	}
	if f := check(&c.checker, plain(c.value)); f != nil {
		path := ""
		for ; f.inside != nil; f = f.inside {
			path += pointerTo(f.key)
		}
		c.err = &Error{Kind: Invalid, Path: path, Message: f.message}
	} else if c.mode == writing {
		c.encodeTree(c.value)
	}
}

// Checked adds a check to a codec.
func Checked[T any](codec Codec[T], check Check) Codec[T] {
	return func(c *Coder, p *T) {
		mark := c.Mark()
		codec(c, p)
		c.Verify(check, mark)
	}
}

func predicate(message string, passes func(k *checker, value any) bool) Check {
	failure := &fault{message: message}
	return func(k *checker, value any) *fault {
		if passes(k, value) {
			return nil
		}
		return failure
	}
}

// predicateOn is a predicate about the values of type T.
func predicateOn[T any](message string, passes func(k *checker, value T) bool) Check {
	return predicate(message, func(k *checker, value any) bool {
		v, ok := value.(T)
		return !ok || passes(k, v)
	})
}

var tooDeepFault = &fault{message: "is nested too deep"}

// descend checks a part of the current object or array.
func (k *checker) descend(check Check, part any) *fault {
	if !k.mayDescend() {
		return tooDeepFault
	}
	k.depth++
	f := check(k, plain(part))
	k.depth--
	return f
}

// HasKind passes the values of these kinds.
//
//go:noinline
func HasKind(kinds ...ValueKind) Check {
	set := kindSet(kinds)
	return predicate("has the wrong type", func(_ *checker, v any) bool { return kindOf(v)&set != 0 })
}

// Among passes these values.
//
//go:noinline
func Among(values ...any) Check {
	return predicate("is not an allowed value", func(_ *checker, v any) bool {
		return amongTrees(v, values)
	})
}

func bounded(limit any, message string, orders ...int) Check {
	message, limit = fmt.Sprint(message, limit), plain(limit)
	return predicate(message, func(_ *checker, v any) bool {
		return !numeric(v) || slices.Contains(orders, compareNumbers(v, limit))
	})
}

// Minimum passes the numbers from the limit up.
func Minimum(limit any) Check { return bounded(limit, "is less than ", 0, 1) }

// Maximum passes the numbers up to the limit.
func Maximum(limit any) Check { return bounded(limit, "is more than ", -1, 0) }

// ExclusiveMinimum passes the numbers above the limit.
func ExclusiveMinimum(limit any) Check { return bounded(limit, "is not more than ", 1) }

// ExclusiveMaximum passes the numbers below the limit.
func ExclusiveMaximum(limit any) Check { return bounded(limit, "is not less than ", -1) }

// MultipleOf divides the shortest decimal spellings, so that 0.15 is a multiple of 0.05.
func MultipleOf(divisor any) Check {
	whole, isWhole := plain(divisor).(int64)
	exact := rational(plain(divisor), -1)
	return predicate(fmt.Sprint("is not a multiple of ", divisor), func(_ *checker, v any) bool {
		if n, ok := v.(int64); ok && isWhole {
			return n%whole == 0
		}
		if !numeric(v) || math.IsInf(nearestFloat(v), 0) {
			return true
		}
		quotient := rational(v, -1)
		return quotient.Quo(quotient, exact).IsInt()
	})
}

func atLeast[T any](limit float64, unit string, size func(T) int) Check {
	message := fmt.Sprintf("has fewer than %.0f %s", limit, unit)
	return predicateOn(message, func(_ *checker, v T) bool { return float64(size(v)) >= limit })
}

func atMost[T any](limit float64, unit string, size func(T) int) Check {
	message := fmt.Sprintf("has more than %.0f %s", limit, unit)
	return predicateOn(message, func(_ *checker, v T) bool { return float64(size(v)) <= limit })
}

func itemCount(array []any) int { return len(array) }

func keyCount(object map[string]any) int { return len(object) }

// MinLength counts code points.
func MinLength(n float64) Check { return atLeast(n, "characters", utf8.RuneCountInString) }

// MaxLength counts code points.
func MaxLength(n float64) Check { return atMost(n, "characters", utf8.RuneCountInString) }

// MinItems passes the arrays with at least n items.
func MinItems(n float64) Check { return atLeast(n, "items", itemCount) }

// MaxItems passes the arrays with at most n items.
func MaxItems(n float64) Check { return atMost(n, "items", itemCount) }

// MinProperties passes the objects with at least n fields.
func MinProperties(n float64) Check { return atLeast(n, "fields", keyCount) }

// MaxProperties passes the objects with at most n fields.
func MaxProperties(n float64) Check { return atMost(n, "fields", keyCount) }

// Regex reports whether a pattern matches anywhere in the text.
type Regex func(text string) bool

// Pattern passes the strings that the regex matches.
func Pattern(regex Regex) Check {
	return predicateOn("does not match the pattern", func(_ *checker, v string) bool { return regex(v) })
}

// UniqueItems passes the arrays that have no two equal items.
func UniqueItems() Check {
	return predicateOn("has equal items", func(_ *checker, array []any) bool {
		seen := make(map[string]bool, len(array))
		for _, item := range array {
			c := newCoder(writing)
			c.unsigned = true
			c.encodeTree(item)
			text := string(c.text)
			// An item that is not JSON is for the decoder to report.
			if c.finish() == nil {
				if seen[text] {
					return false
				}
				seen[text] = true
			}
		}
		return true
	})
}

//go:noinline
func itemRange(start, end int, check Check) Check {
	return func(k *checker, value any) *fault {
		array, _ := value.([]any)
		for i := start; i < min(end, len(array)); i++ {
			if f := k.descend(check, array[i]); f != nil {
				return &fault{key: strconv.Itoa(i), inside: f}
			}
		}
		return nil
	}
}

// ItemAt checks one item, if it is there.
func ItemAt(index int, check Check) Check { return itemRange(index, index+1, check) }

// ItemsFrom checks each item from an index on.
func ItemsFrom(index int, check Check) Check { return itemRange(index, math.MaxInt, check) }

// Contains counts the items that pass. most is -1 for no limit.
func Contains(check Check, least, most float64) Check {
	return predicateOn("has too few or too many matching items", func(k *checker, array []any) bool {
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
	return func(_ *checker, value any) *fault {
		if object, ok := value.(map[string]any); ok {
			for _, key := range keys {
				if _, ok := object[key]; !ok {
					return &fault{key: key, inside: missing}
				}
			}
		}
		return nil
	}
}

// Prop checks one field, if it is there.
//
//go:noinline
func Prop(key string, check Check) Check {
	return func(k *checker, value any) *fault {
		object, _ := value.(map[string]any)
		if entry, ok := object[key]; ok {
			if f := k.descend(check, entry); f != nil {
				return &fault{key: key, inside: f}
			}
		}
		return nil
	}
}

// eachEntry reports the least faulty key.
func eachEntry(visit func(k *checker, key string, entry any) *fault) Check {
	return func(k *checker, value any) (least *fault) {
		object, _ := value.(map[string]any)
		for key, entry := range object {
			if least == nil || key < least.key {
				if f := visit(k, key, entry); f != nil {
					least = &fault{key: key, inside: f}
				}
			}
		}
		return least
	}
}

// PropNames checks each key.
func PropNames(check Check) Check {
	return eachEntry(func(k *checker, key string, _ any) *fault { return check(k, key) })
}

// PatternProps checks each field whose key the regex matches.
func PatternProps(regex Regex, check Check) Check {
	return eachEntry(func(k *checker, key string, entry any) *fault {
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
	return eachEntry(func(k *checker, key string, entry any) *fault {
		matches := func(regex Regex) bool { return regex(key) }
		if slices.Contains(keys, key) || slices.ContainsFunc(regexes, matches) {
			return nil
		}
		return k.descend(check, entry)
	})
}

// AllOf reports the fault of the first check that fails.
//
//go:noinline
func AllOf(checks ...Check) Check {
	return func(k *checker, value any) *fault {
		for _, check := range checks {
			if f := check(k, value); f != nil {
				return f
			}
		}
		return nil
	}
}

// passing counts the checks that a value passes, up to enough.
func (k *checker) passing(checks []Check, value any, enough int) (count int) {
	for i := 0; i < len(checks) && count < enough; i++ {
		if checks[i](k, value) == nil {
			count++
		}
	}
	return count
}

// AnyOf passes what at least one check passes.
//
//go:noinline
func AnyOf(checks ...Check) Check {
	return predicate("is not allowed here", func(k *checker, v any) bool {
		return k.passing(checks, v, 1) == 1
	})
}

// OneOf passes what exactly one check passes.
func OneOf(checks ...Check) Check {
	return predicate("must fit exactly one alternative", func(k *checker, v any) bool {
		return k.passing(checks, v, 2) == 1
	})
}

// NoneOf passes what no check passes.
func NoneOf(checks ...Check) Check {
	return predicate("has a form that is ruled out", func(k *checker, v any) bool {
		return k.passing(checks, v, 1) == 0
	})
}

// IfElse applies one of two checks.
func IfElse(condition, then, otherwise Check) Check {
	return func(k *checker, value any) *fault {
		if condition(k, value) == nil {
			return then(k, value)
		}
		return otherwise(k, value)
	}
}

// Matches applies a validator, which may be defined later. It remembers the verdict on each
// object and array, or nested unions would take exponential time.
//
//go:noinline
func Matches(validator *Check) Check {
	return func(k *checker, value any) *fault {
		id, ok := identityOf(value)
		if !ok {
			return (*validator)(k, value)
		}
		key := verdictKey{validator, id}
		verdict, known := k.verdicts[key]
		if !known {
			if verdict = (*validator)(k, value); k.verdicts == nil {
				k.verdicts = map[verdictKey]*fault{}
			}
			k.verdicts[key] = verdict
		}
		return verdict
	}
}
