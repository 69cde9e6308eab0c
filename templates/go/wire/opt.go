package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
)

type presence uint8

const (
	absent presence = iota
	null
	present
)

// Opt is absent, null or a value. Its zero value is absent.
//
// Where the schema requires a value but allows null, an absent Opt is written as null.
type Opt[T any] struct {
	value T
	state presence
}

// Some returns an Opt that holds the value.
func Some[T any](value T) Opt[T] { return Opt[T]{value, present} }

// Int is [Some] for integer fields, where Some(0) would make an Opt[int].
func Int(value int64) Opt[int64] { return Some(value) }

// Float is [Some] for number fields.
func Float(value float64) Opt[float64] { return Some(value) }

// Null returns an explicit null.
func Null[T any]() Opt[T] { return Opt[T]{state: null} }

// Get returns the value, and false if it is absent or null.
func (o Opt[T]) Get() (T, bool) { return o.value, o.state == present }

// Or returns the value, or the fallback if it is absent or null.
func (o Opt[T]) Or(fallback T) T {
	if o.state == present {
		return o.value
	}
	return fallback
}

// IfUnset returns o, or the fallback if o is absent. A null stays null.
func (o Opt[T]) IfUnset(fallback Opt[T]) Opt[T] {
	if o.state == absent {
		return fallback
	}
	return o
}

// IsSet reports whether o is a value or an explicit null.
func (o Opt[T]) IsSet() bool { return o.state != absent }

// IsNull reports whether o is an explicit null.
func (o Opt[T]) IsNull() bool { return o.state == null }

func (o Opt[T]) String() string {
	switch o.state {
	case absent:
		return "absent"
	case null:
		return "null"
	}
	return fmt.Sprint(o.value)
}

// MarshalJSON implements json.Marshaler.
func (o Opt[T]) MarshalJSON() ([]byte, error) {
	if o.state != present {
		return []byte("null"), nil
	}
	return json.Marshal(o.value)
}

// UnmarshalJSON implements json.Unmarshaler. In an any, a number is a json.Number.
func (o *Opt[T]) UnmarshalJSON(data []byte) error {
	if *o = Null[T](); string(data) == "null" {
		return nil
	}
	o.state = present
	return unmarshalExactly(data, &o.value)
}

func unmarshalExactly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}
