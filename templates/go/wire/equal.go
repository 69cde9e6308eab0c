package wire

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strconv"
)

// equalTrees is equality as JSON Schema defines it. It goes no deeper than the shallower tree.
func (k *checker) equalTrees(a, b any) bool {
	a, b = k.plain(a), k.plain(b)
	switch a := a.(type) {
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, k.equalTrees)
	case map[string]any:
		b, ok := b.(map[string]any)
		if !ok || len(a) != len(b) {
			return false
		}
		for key, entry := range a {
			if other, ok := b[key]; !ok || !k.equalTrees(entry, other) {
				return false
			}
		}
		return true
	}
	if numeric(a) && numeric(b) {
		return compareNumbers(a, b) == 0
	}
	return a == b
}

func (k *checker) amongTrees(value any, trees []any) bool {
	return slices.ContainsFunc(trees, func(tree any) bool { return k.equalTrees(value, tree) })
}

func numeric(value any) bool {
	return kindOf(value)&(Integers|Fractions) != 0
}

// compareNumbers is exact for plain numbers of any two types.
func compareNumbers(a, b any) int {
	x, y := nearestFloat(a), nearestFloat(b)
	_, isDecimal := a.(precise)
	if _, isOtherDecimal := b.(precise); (isDecimal || isOtherDecimal) && x == y {
		return rational(a, -1).Cmp(rational(b, -1))
	}
	if x != y || math.Abs(x) < maxExact || math.IsInf(x, 0) {
		return cmp.Compare(x, y)
	}
	return rational(a, 0).Cmp(rational(b, 0))
}

func nearestFloat(number any) float64 {
	switch n := number.(type) {
	case int64:
		return float64(n)
	case uint64:
		return float64(n)
	case unheld:
		return n.nearest
	case precise:
		return n.nearest
	}
	return number.(float64)
}

// rational takes a finite number, and rounds a float64 to this precision: -1 for its shortest.
func rational(number any, precision int) *big.Rat {
	r := new(big.Rat)
	switch n := number.(type) {
	case int64:
		r.SetInt64(n)
	case uint64:
		r.SetUint64(n)
	case unheld:
		r.SetString(n.text)
	case precise:
		r.SetString(n.text)
	case float64:
		r.SetString(strconv.FormatFloat(n, 'f', precision, 64))
	}
	return r
}
