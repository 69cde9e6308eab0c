package wire

import "reflect"

// Model is a pointer to a generated type.
type Model interface {
	// ReadWire replaces the model with the reader's next value.
	ReadWire(*Reader)
	// WriteWire writes the model, and never changes it.
	WriteWire(*Writer)
}

// ModelPointer is a [Model] that points to a T.
type ModelPointer[T any] interface {
	*T
	Model
}

// Codec reads and writes the values of one place in a schema.
type Codec[T any] struct {
	Read  func(r *Reader, p *T)
	Write func(w *Writer, p *T)
	// judge returns the check as a test on typed values, or nil if it needs a tree.
	judge func(check Check) typedCheck[T]
}

// typedCheck is true only for a value that passes. Where it is false, the tree decides.
type typedCheck[T any] func(k *checker, p *T) bool

// FromJSON checks JSON text and decodes it into the model, replacing all that the model held.
//
//go:noinline
func FromJSON(data []byte, into Model) error {
	return jsonFormat.read(data, func(r *Reader) { notNil(into).ReadWire(r) })
}

// FromMsgpack is [FromJSON] for MessagePack.
//
//go:noinline
func FromMsgpack(data []byte, into Model) error {
	return msgpackFormat.read(data, func(r *Reader) { notNil(into).ReadWire(r) })
}

// FromTree checks a tree and decodes it into the model, which shares nothing with the tree.
func FromTree(tree any, into Model) error {
	return readTree(tree, func(r *Reader) { notNil(into).ReadWire(r) })
}

// ToJSON checks and encodes a model, or a tree that may hold models.
//
//go:noinline
func ToJSON(value any) ([]byte, error) {
	return jsonFormat.write(func(w *Writer) { w.freeForm(value) })
}

// ToMsgpack is [ToJSON] for MessagePack.
//
//go:noinline
func ToMsgpack(value any) ([]byte, error) {
	return msgpackFormat.write(func(w *Writer) { w.freeForm(value) })
}

// ToTree checks and encodes a model, or a tree that may hold models. In the result, a number is
// an int64, a float64, a uint64 past int64, or a json.Number for a decimal.
func ToTree(value any) (any, error) {
	return writeTree(func(w *Writer) { w.freeForm(value) })
}

// ParseJSON returns the tree of one JSON text. Its numbers are json.Number, so none is rounded.
func ParseJSON(data []byte) (any, error) {
	return jsonFormat.parse(data)
}

// ParseMsgpack returns the tree of one MessagePack value. A timestamp is a time.Time. Bytes and
// other extensions are []byte, which no decoder accepts.
func ParseMsgpack(data []byte) (any, error) {
	return msgpackFormat.parse(data)
}

// Unmarshal is [FromJSON] for the type of any codec.
func Unmarshal[T any](data []byte, codec Codec[T]) (T, error) {
	value := new(T)
	return valueOrError(value, jsonFormat.read(data, func(r *Reader) { codec.Read(r, value) }))
}

// Unpack is [FromMsgpack] for the type of any codec.
func Unpack[T any](data []byte, codec Codec[T]) (T, error) {
	value := new(T)
	return valueOrError(value, msgpackFormat.read(data, func(r *Reader) { codec.Read(r, value) }))
}

// Decode is [FromTree] for the type of any codec.
func Decode[T any](tree any, codec Codec[T]) (T, error) {
	value := new(T)
	return valueOrError(value, readTree(tree, func(r *Reader) { codec.Read(r, value) }))
}

func valueOrError[T any](value *T, err error) (zero T, _ error) {
	if err != nil {
		return zero, err
	}
	return *value, nil
}

// Marshal is [ToJSON] for the type of any codec.
func Marshal[T any](value T, codec Codec[T]) ([]byte, error) {
	return jsonFormat.write(func(w *Writer) { codec.Write(w, &value) })
}

// Encode is [ToTree] for the type of any codec.
func Encode[T any](value T, codec Codec[T]) (any, error) {
	return writeTree(func(w *Writer) { codec.Write(w, &value) })
}

// ReadModel reads a generated struct, which is held by pointer.
func ReadModel[T any, P ModelPointer[T]](r *Reader, p *P) {
	*p = new(T)
	(*p).ReadWire(r)
}

// WriteModel writes a generated struct.
func WriteModel[T any, P ModelPointer[T]](w *Writer, p *P) {
	if *p == nil {
		fail(Invalid, "is nil")
	}
	(*p).WriteWire(w)
}

// AsModel is the codec of a generated struct.
//
//go:noinline
func AsModel[T any, P ModelPointer[T]]() Codec[P] {
	return Codec[P]{Read: ReadModel[T, P], Write: WriteModel[T, P]}
}

// ReadValue reads a generated type that is held by value, such as an enum.
func ReadValue[P Model](r *Reader, p P) { p.ReadWire(r) }

// WriteValue writes a generated type that is held by value.
func WriteValue[P Model](w *Writer, p P) { p.WriteWire(w) }

// AsValue is the codec of a generated type that is held by value.
//
//go:noinline
func AsValue[T any]() Codec[T] {
	return Codec[T]{
		Read:  func(r *Reader, p *T) { any(p).(Model).ReadWire(r) },
		Write: func(w *Writer, p *T) { any(p).(Model).WriteWire(w) },
	}
}

func notNil(m Model) Model {
	if v := reflect.ValueOf(m); m == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		fail(Invalid, "is nil")
	}
	return m
}
