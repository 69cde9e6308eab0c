package wire

import (
	"fmt"
	"math"
	"slices"
	"unicode/utf8"
)

// As in JSON Schema, a check about one kind of value passes every other kind.

func predicate(message string, levels int, passes func(k *checker, value any) bool) Check {
	failure := &fault{message: message}
	return &check{levels: levels, run: func(k *checker, value any) *fault {
		if passes(k, value) {
			return nil
		}
		return failure
	}}
}

// predicateOn is a predicate about the values of type T.
func predicateOn[T any](message string, levels int, passes func(k *checker, value T) bool) Check {
	return predicate(message, levels, func(k *checker, value any) bool {
		v, ok := value.(T)
		return !ok || passes(k, v)
	})
}

var anySize = span{math.Inf(-1), math.Inf(1)}

func noLimits() *limits {
	return &limits{number: anySize, length: anySize, items: anySize, fields: anySize}
}

func (s span) within(other span) span {
	return span{max(s.least, other.least), min(s.most, other.most)}
}

func (l *limits) and(other *limits) *limits {
	if l == nil || other == nil {
		return nil
	}
	return &limits{
		number:   l.number.within(other.number),
		length:   l.length.within(other.length),
		items:    l.items.within(other.items),
		fields:   l.fields.within(other.fields),
		patterns: slices.Concat(l.patterns, other.patterns),
		unique:   l.unique || other.unique,
	}
}

// limiting also states a check as limits.
func (c *check) limiting(set func(*limits)) Check {
	c.limits = noLimits()
	set(c.limits)
	return c
}

// HasKind passes the values of these kinds.
//
//go:noinline
func HasKind(kinds ...ValueKind) Check {
	set := kindSet(kinds)
	return predicate("has the wrong type", 0, func(_ *checker, v any) bool { return kindOf(v)&set != 0 })
}

// Among passes these values.
//
//go:noinline
func Among(values ...any) Check {
	levels := 0
	if slices.ContainsFunc(values, func(v any) bool { return kindOf(v)&(Objects|Arrays) != 0 }) {
		levels = allLevels
	}
	return predicate("is not an allowed value", levels, func(k *checker, v any) bool {
		return k.amongTrees(v, values)
	})
}

func bounded(limit any, message string, allowed span, orders ...int) Check {
	message, limit = fmt.Sprint(message, limit), plain(limit)
	return predicate(message, 0, func(_ *checker, v any) bool {
		return !numeric(v) || slices.Contains(orders, compareNumbers(v, limit))
	}).limiting(func(l *limits) { l.number = allowed })
}

// Minimum passes the numbers from the limit up.
func Minimum(limit any) Check {
	return bounded(limit, "is less than ", span{nearestFloat(plain(limit)), anySize.most}, 0, 1)
}

// Maximum passes the numbers up to the limit.
func Maximum(limit any) Check {
	return bounded(limit, "is more than ", span{anySize.least, nearestFloat(plain(limit))}, -1, 0)
}

// ExclusiveMinimum passes the numbers above the limit.
func ExclusiveMinimum(limit any) Check {
	least := math.Nextafter(nearestFloat(plain(limit)), anySize.most)
	return bounded(limit, "is not more than ", span{least, anySize.most}, 1)
}

// ExclusiveMaximum passes the numbers below the limit.
func ExclusiveMaximum(limit any) Check {
	most := math.Nextafter(nearestFloat(plain(limit)), anySize.least)
	return bounded(limit, "is not less than ", span{anySize.least, most}, -1)
}

// MultipleOf divides the shortest decimal spellings, so that 0.15 is a multiple of 0.05.
func MultipleOf(divisor any) Check {
	whole, isWhole := plain(divisor).(int64)
	exact := rational(plain(divisor), -1)
	return predicate(fmt.Sprint("is not a multiple of ", divisor), 0, func(_ *checker, v any) bool {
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

// FitsDouble passes a decimal that is written back with its value once it is read as a float64.
// A writer gives the shortest spelling or, below 10^21, perhaps all the digits.
func FitsDouble() Check {
	return predicate("would be rounded as a float64", 0, func(_ *checker, v any) bool {
		switch v.(type) {
		case precise, unheld:
			return false
		}
		if !numeric(v) || math.Abs(nearestFloat(v)) < maxExact {
			return true
		}
		f, exact := nearestFloat(v), rational(v, -1)
		return exact.Cmp(rational(f, -1)) == 0 && (math.Abs(f) >= 1e21 || exact.Cmp(rational(f, 0)) == 0)
	})
}

func sized[T any](allowed span, unit string, size func(T) int) Check {
	message := fmt.Sprintf("has fewer than %.0f %s", allowed.least, unit)
	if allowed.least < 0 {
		message = fmt.Sprintf("has more than %.0f %s", allowed.most, unit)
	}
	return predicateOn(message, 1, func(_ *checker, v T) bool { return allowed.has(float64(size(v))) })
}

func lengthIn(allowed span) Check {
	return sized(allowed, "characters", utf8.RuneCountInString).limiting(func(l *limits) { l.length = allowed })
}

func itemCountIn(allowed span) Check {
	count := func(array []any) int { return len(array) }
	return sized(allowed, "items", count).limiting(func(l *limits) { l.items = allowed })
}

func fieldCountIn(allowed span) Check {
	count := func(object map[string]any) int { return len(object) }
	return sized(allowed, "fields", count).limiting(func(l *limits) { l.fields = allowed })
}

// MinLength counts code points.
func MinLength(n float64) Check { return lengthIn(span{n, anySize.most}) }

// MaxLength counts code points.
func MaxLength(n float64) Check { return lengthIn(span{anySize.least, n}) }

// MinItems passes the arrays with at least n items.
func MinItems(n float64) Check { return itemCountIn(span{n, anySize.most}) }

// MaxItems passes the arrays with at most n items.
func MaxItems(n float64) Check { return itemCountIn(span{anySize.least, n}) }

// MinProperties passes the objects with at least n fields.
func MinProperties(n float64) Check { return fieldCountIn(span{n, anySize.most}) }

// MaxProperties passes the objects with at most n fields.
func MaxProperties(n float64) Check { return fieldCountIn(span{anySize.least, n}) }

// Pattern passes the strings that the regex matches.
func Pattern(regex Regex) Check {
	matches := func(_ *checker, v string) bool { return regex(v) }
	return predicateOn("does not match the pattern", 0, matches).limiting(func(l *limits) {
		l.patterns = []Regex{regex}
	})
}

// UniqueItems passes the arrays that have no two equal items.
func UniqueItems() Check {
	return predicateOn("has equal items", allLevels, func(k *checker, array []any) bool {
		seen := make(map[uint64][]any, len(array))
		for _, item := range array {
			var digest uint64
			// An item that is not JSON is for the decoder to report.
			if catch(func() { digest = digestOf(&item, writeFreeForm) }) == nil {
				if k.amongTrees(item, seen[digest]) {
					return false
				}
				seen[digest] = append(seen[digest], item)
			}
		}
		return true
	}).limiting(func(l *limits) { l.unique = true })
}
