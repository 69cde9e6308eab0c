package wire

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"
)

const (
	notUnicode = "has text that is not Unicode"
	notHeld    = "is a number that cannot be held exactly"
)

// maxListed is the size of the largest enum whose members an error lists.
const maxListed = 50

// AsNull is the codec of null.
func AsNull(c *Coder, _ *struct{}) {
	switch {
	case c.mode == writing:
		c.text = append(c.text, "null"...)
	case c.mode == building:
		c.value = nil
	case c.value != nil:
		c.fail(Invalid, "expected null")
	}
}

// AsBool is the codec of a boolean.
func AsBool(c *Coder, p *bool) {
	switch c.mode {
	case writing:
		c.text = strconv.AppendBool(c.text, *p)
	case building:
		c.value = *p
	default:
		var ok bool
		if *p, ok = plain(c.value).(bool); !ok {
			c.fail(Invalid, "expected a boolean")
		}
	}
}

// AsString is the codec of a string.
func AsString(c *Coder, p *string) {
	if c.mode == reading {
		var ok bool
		if *p, ok = plain(c.value).(string); !ok {
			c.fail(Invalid, "expected a string")
		}
	}
	switch {
	case !c.parsed && !utf8.ValidString(*p):
		c.fail(Invalid, notUnicode)
	case c.mode == writing:
		c.text = appendString(c.text, *p)
	case c.mode == building:
		c.value = *p
	}
}

// AsInt is the codec of an integer.
func AsInt(c *Coder, p *int64) {
	switch c.mode {
	case writing:
		c.text = strconv.AppendInt(c.text, *p, 10)
	case building:
		c.value = *p
	default:
		*p = c.readInt()
	}
}

func (c *Coder) readInt() int64 {
	if text, ok := c.value.(json.Number); ok {
		if n, err := strconv.ParseInt(string(text), 10, 64); err == nil {
			return n
		}
	}
	value := plain(c.value)
	if n, ok := value.(int64); ok {
		return n
	}
	if kindOf(value) != Integers {
		c.fail(Invalid, "expected an integer")
	} else if f, ok := value.(float64); ok && math.Abs(f) < maxExact {
		return int64(f)
	} else {
		c.fail(OutOfRange, notHeld)
	}
	return 0
}

// AsUint is the codec of an unsigned integer.
func AsUint(c *Coder, p *uint64) {
	switch c.mode {
	case writing:
		c.text = strconv.AppendUint(c.text, *p, 10)
	case building:
		c.value = plain(*p)
	default:
		if n, ok := plain(c.value).(uint64); ok {
			*p = n
		} else if n := c.readInt(); n >= 0 {
			*p = uint64(n)
		} else {
			c.fail(OutOfRange, "is negative")
		}
	}
}

// AsFloat is the codec of a number.
func AsFloat(c *Coder, p *float64) {
	switch {
	case c.mode == reading:
		*p = c.readFloat()
	case math.IsNaN(*p) || math.IsInf(*p, 0):
		c.fail(Invalid, "is not a finite number")
	case c.mode == building:
		c.value = *p
	case c.unsigned && *p == 0:
		c.text = append(c.text, '0')
	default:
		c.text = appendFloat(c.text, *p)
	}
}

func (c *Coder) readFloat() float64 {
	switch v := plain(c.value).(type) {
	case float64:
		return v
	case int64:
		if f := float64(v); f < 1<<63 && int64(f) == v {
			return f
		}
	case uint64:
		if f := float64(v); f < 1<<64 && uint64(f) == v {
			return f
		}
	case unheld:
	default:
		c.fail(Invalid, "expected a number")
		return 0
	}
	c.fail(OutOfRange, notHeld)
	return 0
}

// Const is the codec of one string, boolean or int, which needs no place in a model.
func (c *Coder) Const(value any) {
	if c.mode != reading {
		c.encodeTree(value)
		return
	}
	got := plain(c.value)
	if f, ok := got.(float64); ok && f == math.Trunc(f) && math.Abs(f) < maxExact {
		got = int64(f)
	}
	if got != plain(value) {
		c.fail(Invalid, fmt.Sprintf("expected %#v", value))
	}
}

// AsConst is the codec of one value.
func AsConst[T string | bool | int64](value T) Codec[T] {
	return func(c *Coder, p *T) {
		if c.mode == reading {
			*p = value
		} else if *p != value {
			c.fail(Invalid, fmt.Sprintf("expected %#v", value))
			return
		}
		c.Const(value)
	}
}

// StringEnum decodes or encodes one of the members.
func StringEnum[T ~string](c *Coder, p *T, members []T) {
	text := string(*p)
	AsString(c, &text)
	keepMember(c, p, T(text), members)
}

// IntEnum decodes or encodes one of the members.
func IntEnum[T ~int64](c *Coder, p *T, members []T) {
	number := int64(*p)
	AsInt(c, &number)
	keepMember(c, p, T(number), members)
}

func keepMember[T comparable](c *Coder, p *T, value T, members []T) {
	switch known := c.err == nil && slices.Contains(members, value); {
	case !known && len(members) > maxListed:
		c.fail(Invalid, fmt.Sprintf("expected one of %d values", len(members)))
	case !known:
		c.fail(Invalid, "expected one of "+listed(members))
	case c.mode == reading:
		*p = value
	}
}

func listed[T any](values []T) string {
	var text []byte
	for i, value := range values {
		if i > 0 {
			text = append(text, ", "...)
		}
		text = fmt.Appendf(text, "%#v", value)
	}
	return string(text)
}
