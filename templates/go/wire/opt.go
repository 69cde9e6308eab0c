package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// OptState is the state of an [Opt].
type OptState uint8

const (
	OptAbsent OptState = iota
	OptNull
	OptPresent
)

// Opt is absent, null or a value. Its zero value is absent.
//
// Where the schema requires a value but allows null, an absent Opt is written as null.
//
// Its fields are exported for tools such as cmp.Diff. Make one with [Some] or [Null].
type Opt[T any] struct {
	V     T // means nothing unless State is OptPresent
	State OptState
}

// Some returns an Opt that holds the value.
func Some[T any](value T) Opt[T] { return Opt[T]{value, OptPresent} }

// Int is [Some] for integer fields, where Some(0) would make an Opt[int].
func Int(value int64) Opt[int64] { return Some(value) }

// Float is [Some] for number fields.
func Float(value float64) Opt[float64] { return Some(value) }

// Null returns an explicit null.
func Null[T any]() Opt[T] { return Opt[T]{State: OptNull} }

// Get returns the value, and false if it is absent or null.
func (o Opt[T]) Get() (T, bool) { return o.V, o.State == OptPresent }

// Or returns the value, or the fallback if it is absent or null.
func (o Opt[T]) Or(fallback T) T {
	if o.State == OptPresent {
		return o.V
	}
	return fallback
}

// IfUnset returns o, or the fallback if o is absent. A null stays null.
func (o Opt[T]) IfUnset(fallback Opt[T]) Opt[T] {
	if o.State == OptAbsent {
		return fallback
	}
	return o
}

// IsSet reports whether o is a value or an explicit null.
func (o Opt[T]) IsSet() bool { return o.State != OptAbsent }

// IsNull reports whether o is an explicit null.
func (o Opt[T]) IsNull() bool { return o.State == OptNull }

func (o Opt[T]) String() string {
	switch o.State {
	case OptAbsent:
		return "absent"
	case OptNull:
		return "null"
	}
	return fmt.Sprint(o.V)
}

// MarshalJSON implements json.Marshaler.
func (o Opt[T]) MarshalJSON() ([]byte, error) {
	if o.State != OptPresent {
		return []byte("null"), nil
	}
	return json.Marshal(o.V)
}

// UnmarshalJSON implements json.Unmarshaler. In an any, a number is a json.Number.
func (o *Opt[T]) UnmarshalJSON(data []byte) error {
	if *o = Null[T](); string(data) == "null" {
		return nil
	}
	o.State = OptPresent
	return unmarshalExactly(data, &o.V)
}

// MarshalMsgpack implements msgpack.Marshaler.
func (o Opt[T]) MarshalMsgpack() ([]byte, error) {
	if o.State != OptPresent {
		return ToMsgpack(nil)
	}
	return ToMsgpack(o.V)
}

// UnmarshalMsgpack implements msgpack.Unmarshaler, for the values that JSON has.
func (o *Opt[T]) UnmarshalMsgpack(data []byte) error {
	text, err := msgpackAsJSON(data)
	if err != nil {
		return err
	}
	return o.UnmarshalJSON(text)
}

func msgpackAsJSON(data []byte) ([]byte, error) {
	tree, err := ParseMsgpack(data)
	if err != nil {
		return nil, err
	}
	return ToJSON(tree)
}

func unmarshalExactly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}
