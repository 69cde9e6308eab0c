package wire

import (
	"encoding/json"
	"maps"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// These operations give a value another form, and refuse where that would not be exact.

// Wrap puts the current value in an array.
func (e *Edit) Wrap() { e.set([]any{e.value}) }

// Unwrap takes the first item of an array. Each other one is a loss.
func (e *Edit) Unwrap() {
	if array, _ := e.array(); len(array) > 0 {
		for i := 1; i < len(array); i++ {
			e.lose(Dropped, strconv.Itoa(i))
		}
		e.set(array[0])
	}
}

// ToEntries turns an object into an array. The names are the fields for each key and, unless it
// joins it, each value.
func (e *Edit) ToEntries(names []string, reason string, scopes ...string) {
	object, ok := e.object()
	if !ok {
		return
	}
	entries := make([]any, 0, len(object))
	for _, key := range e.others(nil) {
		held := object[key]
		if len(names) > 1 {
			held = map[string]any{names[1]: held}
		}
		entry := graftedTree(held, names[:1], nil, key)
		if entry == nil {
			e.refuse(reason, scopes, key)
			return
		}
		entries = append(entries, entry)
	}
	e.set(entries)
}

// FromEntries is the reverse of [Edit.ToEntries].
func (e *Edit) FromEntries(names []string, reason string, scopes ...string) {
	array, ok := e.array()
	if !ok {
		return
	}
	fields := make(map[string]any, len(array))
	for i, item := range array {
		entry, _ := plain(item).(map[string]any)
		key, ok := plain(entry[names[0]]).(string)
		_, repeated := fields[key]
		rest := maps.Clone(entry)
		delete(rest, names[0])
		if fields[key] = rest; ok && len(names) > 1 {
			fields[key], ok = rest[names[1]]
			ok = ok && len(rest) == 1
		}
		if !ok || repeated {
			e.refuse(reason, scopes, strconv.Itoa(i))
			return
		}
	}
	e.set(fields)
}

var castSyntax = sync.OnceValue(func() (syntax struct{ uuid, integer, dateTime *regexp.Regexp }) {
	const clock = `(?:[01]\d|2[0-3]):[0-5]\d`
	syntax.uuid = regexp.MustCompile(`^[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)
	syntax.integer = regexp.MustCompile(`^(?:0|-?[1-9]\d{0,19})$`)
	syntax.dateTime = regexp.MustCompile(`^(\d{4}-\d\d-\d\d[Tt]` + clock + `:[0-5]\d)(?:\.(\d+))?([Zz]|[+-]` + clock + `)$`)
	return syntax
})

// RespellUUID writes a UUID in lower case.
func (e *Edit) RespellUUID() {
	if text, _ := plain(e.value).(string); castSyntax().uuid.MatchString(text) {
		e.set(strings.ToLower(text))
	}
}

// RespellDateTime writes a date-time in UTC, with no trailing zeros.
func (e *Edit) RespellDateTime() {
	if seconds, fraction, ok := instantIn(e.value); ok {
		e.set(instantText(seconds, fraction))
	}
}

func (e *Edit) cast(result any, ok bool, reason string, scopes []string) {
	if ok {
		e.set(result)
	} else {
		e.refuse(reason, scopes)
	}
}

// ToText writes an integer in decimal.
func (e *Edit) ToText(reason string, scopes ...string) {
	number := integerIn(e.value)
	e.cast(number.String(), number != nil, reason, scopes)
}

// ToInteger takes only the one spelling that would come back.
func (e *Edit) ToInteger(reason string, scopes ...string) {
	var result any
	if text, _ := plain(e.value).(string); castSyntax().integer.MatchString(text) {
		number, _ := new(big.Int).SetString(text, 10)
		result = heldInteger(number)
	}
	e.cast(result, result != nil, reason, scopes)
}

// ToDateTime reads a count since 1970.
func (e *Edit) ToDateTime(perSecond int64, reason string, scopes ...string) {
	number := integerIn(e.value)
	if number == nil {
		e.refuse(reason, scopes)
		return
	}
	seconds, rest := number.DivMod(number, big.NewInt(perSecond), new(big.Int))
	fraction := strings.TrimRight(strconv.FormatInt(perSecond+rest.Int64(), 10)[1:], "0")
	ok := seconds.IsInt64() && withinYears(seconds.Int64())
	e.cast(instantText(seconds.Int64(), fraction), ok, reason, scopes)
}

// ToEpoch writes a count since 1970.
func (e *Edit) ToEpoch(perSecond int64, reason string, scopes ...string) {
	seconds, fraction, ok := instantIn(e.value)
	zeros := strconv.FormatInt(perSecond, 10)[1:]
	rest, _ := strconv.ParseInt("0"+(fraction + zeros)[:len(zeros)], 10, 64)
	e.cast(seconds*perSecond+rest, ok && len(fraction) <= len(zeros), reason, scopes)
}

// Scale multiplies in decimal. A float64 counts as its shortest spelling, going in and coming out.
func (e *Edit) Scale(times, over int64, reason string, scopes ...string) {
	exact := decimalIn(e.value)
	if exact == nil {
		e.refuse(reason, scopes)
		return
	}
	if exact.Mul(exact, big.NewRat(times, over)); exact.IsInt() && heldInteger(exact.Num()) != nil {
		e.set(heldInteger(exact.Num()))
		return
	}
	nearest, _ := exact.Float64()
	spelled := decimalIn(nearest)
	e.cast(nearest, spelled != nil && spelled.Cmp(exact) == 0, reason, scopes)
}

// decimalIn returns a number as it is spelled, or nil.
func decimalIn(tree any) *big.Rat {
	number := plain(tree)
	if !numeric(number) {
		return nil
	}
	text, isText := tree.(json.Number)
	if !isText {
		return rational(number, -1)
	}
	// Far past any float64, an exponent alone would make a huge fraction.
	if _, exponent, ok := strings.Cut(strings.ToLower(string(text)), "e"); ok {
		if n, err := strconv.Atoi(exponent); err != nil || n < -400 || n > 400 {
			return nil
		}
	}
	exact, _ := new(big.Rat).SetString(string(text))
	return exact
}

// integerIn returns an integer of 64 bits, or nil.
func integerIn(tree any) *big.Int {
	switch n := plain(tree).(type) {
	case int64:
		return big.NewInt(n)
	case uint64:
		return new(big.Int).SetUint64(n)
	case float64:
		if n == math.Trunc(n) && math.Abs(n) < 1<<53 {
			return big.NewInt(int64(n))
		}
	}
	return nil
}

// heldInteger returns an integer as a tree holds it, or nil past 64 bits.
func heldInteger(number *big.Int) any {
	if number.IsInt64() {
		return number.Int64()
	} else if number.IsUint64() {
		return number.Uint64()
	}
	return nil
}

// withinYears reports whether seconds since 1970 fall in the years 1 to 9999.
func withinYears(seconds int64) bool { return seconds >= -62135596800 && seconds < 253402300800 }

// instantIn returns a date-time's seconds since 1970, and the digits of their fraction.
func instantIn(tree any) (seconds int64, fraction string, ok bool) {
	text, _ := plain(tree).(string)
	parts := castSyntax().dateTime.FindStringSubmatch(text)
	if parts == nil {
		return 0, "", false
	}
	moment, err := time.Parse(time.RFC3339, strings.ToUpper(parts[1]+parts[3]))
	ok = err == nil && moment.Year() > 0 && withinYears(moment.Unix())
	return moment.Unix(), strings.TrimRight(parts[2], "0"), ok
}

func instantText(seconds int64, fraction string) string {
	text := time.Unix(seconds, 0).UTC().Format("2006-01-02T15:04:05")
	if fraction != "" {
		text += "." + fraction
	}
	return text + "Z"
}
