package wire

import (
	"fmt"
	"math"
	"unicode/utf8"
)

const (
	notUnicode = "has text that is not Unicode"
	notHeld    = "is a number that cannot be held exactly"
)

// AsNull is the codec of null.
var AsNull = Codec[struct{}]{
	Read: func(r *Reader, _ *struct{}) {
		if !r.source.null() {
			fail(Invalid, "expected null")
		}
	},
	Write: func(w *Writer, _ *struct{}) { w.sink.null() },
}

// AsBool is the codec of a boolean.
var AsBool = Codec[bool]{
	Read:  func(r *Reader, p *bool) { *p = r.boolean() },
	Write: func(w *Writer, p *bool) { w.sink.boolean(*p) },
}

func (r *Reader) boolean() bool {
	value, ok := r.source.boolean()
	if !ok {
		fail(Invalid, "expected a boolean")
	}
	return value
}

// AsString is the codec of a string.
var AsString = Codec[string]{
	Read: func(r *Reader, p *string) {
		var ok bool
		if *p, ok = r.source.str(); !ok {
			fail(Invalid, "expected a string")
		}
	},
	Write: func(w *Writer, p *string) { w.str(*p) },
	judge: func(check Check) typedCheck[string] {
		if check.limits == nil {
			return func(k *checker, p *string) bool { return k.passes(check, *p) }
		}
		return judgeText(check.limits)
	},
}

func (w *Writer) str(text string) {
	if !w.sink.str(text) {
		fail(Invalid, notUnicode)
	}
}

func (s span) has(n float64) bool { return s.least <= n && n <= s.most }

func judgeText(l *limits) typedCheck[string] {
	// A character has one to four bytes, so a string of these sizes needs no counting.
	least, most := int64(max(4*l.length.least-3, 0)), int64(min(l.length.most, maxExact))
	return func(_ *checker, p *string) bool {
		size := int64(len(*p))
		if (size < least || size > most) && !l.length.has(float64(utf8.RuneCountInString(*p))) {
			return false
		}
		for _, matches := range l.patterns {
			if !matches(*p) {
				return false
			}
		}
		return true
	}
}

// judgeNumber leaves the numbers that a float64 would round to the check itself.
func judgeNumber[T int64 | uint64 | float64](check Check) typedCheck[T] {
	return func(k *checker, p *T) bool {
		if f := float64(*p); check.limits != nil && math.Abs(f) < maxExact {
			return check.limits.number.has(f)
		}
		return k.passes(check, plain(*p))
	}
}

// AsInt is the codec of an integer.
var AsInt = Codec[int64]{
	Read:  func(r *Reader, p *int64) { *p = r.source.number().asInt() },
	Write: func(w *Writer, p *int64) { w.sink.integer(*p) },
	judge: judgeNumber[int64],
}

// exactInt gives the value of an integer that an int64 holds and that no rounding has touched.
func (n number) exactInt() (int64, bool) {
	if n.form == Fractions && n.float() == math.Trunc(n.float()) && math.Abs(n.float()) < maxExact {
		return int64(n.float()), true
	}
	return n.integer(), n.form == Integers
}

func (n number) asInt() int64 {
	if n.form == Integers {
		return n.integer()
	}
	value, ok := n.exactInt()
	if !ok && (kindOf(n.other) == Integers || n.form == Fractions && kindOf(n.float()) == Integers) {
		fail(OutOfRange, notHeld)
	} else if !ok {
		fail(Invalid, "expected an integer")
	}
	return value
}

// AsUint is the codec of an unsigned integer.
var AsUint = Codec[uint64]{
	Read: func(r *Reader, p *uint64) {
		n := r.source.number()
		if large, ok := n.other.(uint64); ok {
			*p = large
		} else if value := n.asInt(); value >= 0 {
			*p = uint64(value)
		} else {
			fail(OutOfRange, "is negative")
		}
	},
	Write: func(w *Writer, p *uint64) { w.sink.unsigned(*p) },
	judge: judgeNumber[uint64],
}

// AsFloat is the codec of a number.
var AsFloat = Codec[float64]{
	Read:  func(r *Reader, p *float64) { *p = r.source.number().asFloat() },
	Write: func(w *Writer, p *float64) { w.float(*p) },
	judge: func(check Check) typedCheck[float64] {
		passes := judgeNumber[float64](check)
		if check.limits != nil {
			return passes
		}
		// A large integer and its float64 have other shortest spellings, which multipleOf divides.
		return func(k *checker, p *float64) bool { return math.Abs(*p) < maxExact && passes(k, p) }
	},
}

func (n number) asFloat() float64 {
	if n.form == Fractions {
		return n.float()
	}
	if f := float64(n.integer()); n.form == Integers && f < 1<<63 && int64(f) == n.integer() {
		return f
	}
	if large, ok := n.other.(uint64); ok && float64(large) < 1<<64 && uint64(float64(large)) == large {
		return float64(large)
	}
	if n.form == Integers || kindOf(n.other) == Integers {
		fail(OutOfRange, notHeld)
	}
	fail(Invalid, "expected a number")
	return 0
}

func (w *Writer) float(f float64) {
	if !isFinite(f) {
		fail(Invalid, "is not a finite number")
	}
	w.sink.float(f)
}

// Const reads one string, boolean or integer, which needs no place in a model.
func (r *Reader) Const(value any) {
	var same bool
	switch want := value.(type) {
	case string:
		text, ok := r.source.text()
		same = ok && string(text) == want
	case bool:
		got, ok := r.source.boolean()
		same = ok && got == want
	default:
		got, ok := r.source.number().exactInt()
		same = ok && got == plain(value)
	}
	if !same {
		fail(Invalid, fmt.Sprintf("expected %#v", value))
	}
}

// ConstOrNull is [Reader.Const], and reads null as absent.
func (r *Reader) ConstOrNull(value any) {
	if !r.source.null() {
		r.Const(value)
	}
}

// Const writes one string, boolean or integer.
func (w *Writer) Const(value any) { w.freeForm(value) }

// AsConst is the codec of one value.
func AsConst[T string | bool | int64](value T) Codec[T] {
	boxed := any(value)
	return Codec[T]{
		Read: func(r *Reader, p *T) {
			r.Const(boxed)
			*p = value
		},
		Write: func(w *Writer, p *T) {
			if *p != value {
				fail(Invalid, fmt.Sprintf("expected %#v", value))
			}
			w.Const(boxed)
		},
	}
}
