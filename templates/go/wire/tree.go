package wire

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// Below this, no two integers share a float64. 2^53 + 1 already rounds to it.
const maxExact = 1 << 53

// unheld is a number that neither an int64, a uint64 nor a float64 holds.
type unheld struct {
	text    string
	nearest float64
}

// precise is a decimal that no float64 holds. Only checks meet one.
type precise struct {
	unheld
	whole bool
}

// foreign stands for anything that JSON lacks.
type foreign struct {
	tooDeep bool // it is a model or a struct that nests past the limit
}

// plain gives the top level of a tree its one spelling: nil, bool, string, int64, uint64 (only
// past int64), a finite float64, []any, map[string]any, unheld or foreign.
func plain(tree any) any {
	switch v := tree.(type) {
	case nil, bool, string, int64, []any, map[string]any, unheld, precise:
		return tree
	case float64:
		if !isFinite(v) {
			return foreign{}
		}
		return tree
	case int:
		return int64(v)
	case uint64:
		if v <= math.MaxInt64 {
			return int64(v)
		}
		return tree
	case json.Number:
		return plainNumber(string(v))
	case time.Time:
		if v = v.UTC(); v.Year() < 1 || v.Year() > 9999 {
			return foreign{}
		}
		return v.Format(time.RFC3339Nano)
	}
	return plainOfOther(tree)
}

func isFinite(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }

func plainNumber(text string) any {
	if strings.ContainsAny(text, ".eE") {
		return plainFloat(text)
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n
	}
	if n, err := strconv.ParseUint(text, 10, 64); err == nil {
		return n
	}
	number := plainFloat(text)
	if f, ok := number.(float64); ok && strconv.FormatFloat(f, 'f', 0, 64) != text {
		return unheld{text, f}
	}
	return number
}

func plainFloat(text string) any {
	f, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrRange) {
		return unheld{text, f}
	} else if err != nil {
		return foreign{}
	}
	return plain(f)
}

// ValueKind is a kind of JSON value. 3.0 is an integer.
type ValueKind uint8

const (
	Nulls ValueKind = 1 << iota
	Booleans
	Integers
	Fractions
	Strings
	Arrays
	Objects
)

// kindOf takes a plain value, and gives zero for a foreign one.
func kindOf(value any) ValueKind {
	switch v := value.(type) {
	case nil:
		return Nulls
	case bool:
		return Booleans
	case int64, uint64, unheld:
		return Integers
	case precise:
		if v.whole {
			return Integers
		}
		return Fractions
	case float64:
		if v == math.Trunc(v) {
			return Integers
		}
		return Fractions
	case string:
		return Strings
	case []any:
		return Arrays
	case map[string]any:
		return Objects
	}
	return 0
}

func kindSet(kinds []ValueKind) (set ValueKind) {
	for _, kind := range kinds {
		set |= kind
	}
	return set
}

// identity tells an object or array from all others, and keeps its address from being reused.
type identity struct {
	address any
	size    int
}

// identityOf takes a plain value. Scalars and empty containers have no address of their own.
func identityOf(value any) (identity, bool) {
	v := reflect.ValueOf(value)
	if kindOf(value)&(Objects|Arrays) == 0 || v.Len() == 0 {
		return identity{}, false
	}
	return identity{v.UnsafePointer(), v.Len()}, true
}

// nestsDeeper reports whether a tree has more than this many levels. It ends on a cycle too.
func nestsDeeper(tree any, levels int) bool {
	switch v := plain(tree).(type) {
	case []any:
		for _, item := range v {
			if levels == 0 || nestsDeeper(item, levels-1) {
				return true
			}
		}
	case map[string]any:
		for _, entry := range v {
			if levels == 0 || nestsDeeper(entry, levels-1) {
				return true
			}
		}
	case foreign:
		return v.tooDeep
	default:
		return false
	}
	return levels == 0
}
