package wire

import (
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// AsDecimal is the codec of a number that keeps its digits. The empty one is written as 0.
var AsDecimal = Codec[json.Number]{
	Read: func(r *Reader, p *json.Number) {
		text, ok := r.source.spelledNumber()
		if !ok {
			fail(Invalid, "expected a number")
		}
		checkDecimal(text)
		r.noteDecimal(text)
		*p = json.Number(text)
	},
	Write: func(w *Writer, p *json.Number) {
		text := string(*p)
		if text == "" {
			text = "0"
		}
		checkDecimal(text)
		if !w.trusting {
			w.noteDecimal(text)
		}
		w.decimal(text)
	},
}

// A float64 gives back any decimal of this many digits.
const sureDigits = 15

// noteDecimal tells the checks around a number that its every digit counts. They look at a tree,
// which does not show the type.
func (k *checker) noteDecimal(text string) {
	if len(text) <= sureDigits && !strings.ContainsAny(text, "eE") {
		return
	}
	if k.decimals == nil {
		k.decimals = map[json.Number]bool{}
	}
	k.decimals[json.Number(text)] = true
	k.verdicts = nil // A union's guard may have judged it as a float64.
}

// Exact arithmetic on a longer number would be slow.
const maxDecimalSize = 1000

func checkDecimal(text string) {
	if !isJSONNumber(text) {
		fail(Invalid, "expected a number")
	}
	if !isHeldDecimal(text) {
		fail(OutOfRange, notHeld)
	}
}

// isHeldDecimal keeps to the range of a float64, which every language can check against a bound.
func isHeldDecimal(text string) bool {
	f, err := strconv.ParseFloat(text, 64)
	return err == nil && len(text) <= maxDecimalSize && (f != 0 || significantDigits(text) == "")
}

func isJSONNumber(text string) bool {
	return text != "" && strings.Trim(text, "0123456789+-.eE") == "" && json.Valid([]byte(text))
}

// spell gives the text of a number in a tree.
func spell(value any) (string, bool) {
	if text, ok := value.(json.Number); ok {
		return string(text), true
	}
	switch v := plain(value).(type) {
	case int64:
		return strconv.FormatInt(v, 10), true
	case uint64:
		return strconv.FormatUint(v, 10), true
	case float64:
		if size := math.Abs(v); size > maxExact && size < 1e21 {
			return strconv.FormatFloat(v, 'f', -1, 64), true
		}
		return string(appendFloat(nil, v)), true
	case unheld:
		return v.text, true
	}
	return "", false
}

func significantDigits(text string) string {
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		text = text[:at]
	}
	return strings.Trim(strings.Replace(text, ".", "", 1), "-0")
}

// spellsExactly reports whether the shortest spelling of the nearest float64 has the same value.
func spellsExactly(text string, nearest float64) bool {
	return significantDigits(text) == significantDigits(strconv.FormatFloat(nearest, 'e', -1, 64))
}

// decimalValue gives the plain number whose shortest spelling has the same value, or a precise.
func decimalValue(text string) any {
	if n, ok := plainNumber(text).(int64); ok {
		return n
	}
	nearest, _ := strconv.ParseFloat(text, 64)
	if nearest == 0 || math.Abs(nearest) < maxExact && spellsExactly(text, nearest) {
		return nearest
	}
	exact, _ := new(big.Rat).SetString(text)
	switch {
	case exact.IsInt() && exact.Num().IsInt64():
		return exact.Num().Int64()
	case exact.IsInt() && exact.Num().IsUint64():
		return exact.Num().Uint64()
	case spellsExactly(text, nearest):
		return nearest
	}
	return precise{unheld{text, nearest}, exact.IsInt()}
}

// decimal writes a number that [checkDecimal] takes. MessagePack has only integers and floats.
func (w *Writer) decimal(text string) {
	if w.target == nil || w.target == jsonFormat {
		w.sink.decimal(text)
		return
	}
	value := decimalValue(text)
	if _, lost := value.(precise); lost {
		fail(OutOfRange, notHeld)
	}
	w.freeForm(value)
}

// spelledNumber writes a json.Number from a tree. It may be a decimal, so it is never rounded.
func (w *Writer) spelledNumber(text string) {
	value := plainNumber(text)
	f, isFloat := value.(float64)
	if !isFloat || significantDigits(text) == significantDigits(string(appendFloat(w.scratch[:0], f))) {
		rejectNonJSON(value)
		w.freeForm(value)
		return
	}
	checkDecimal(text)
	w.decimal(text)
}
