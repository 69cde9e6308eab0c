package wire

import (
	"bytes"
	"reflect"
	"strconv"
	"sync"
)

// Model is a pointer to a generated type.
type Model interface {
	// Transcode decodes into the model or encodes it, whichever the Coder is doing.
	Transcode(*Coder)
}

// Codec decodes into *p or encodes it, whichever the Coder is doing. Encoding never writes to *p.
type Codec[T any] func(c *Coder, p *T)

type coderMode uint8

const (
	reading  coderMode = iota // from value into a model
	building                  // from a model into value
	writing                   // from a model onto text
)

// Coder is the state of one decoding or encoding. After a fault, all that follows is skipped.
type Coder struct {
	checker
	container
	mode     coderMode
	value    any
	text     []byte
	keys     []string       // the declared keys met so far in each open record
	models   int            // how many calls of model are open
	parsed   bool           // the tree comes from ParseJSON, and nobody else has it
	unsigned bool           // write -0 as 0, so that equal values give equal text
	defaults map[string]any // while resolving, the defaults of the outermost record
	err      *Error
}

// container is the innermost object or array.
type container struct {
	object   map[string]any
	array    []any
	count    int // the declared fields or items met so far
	firstKey int // where its part of Coder.keys starts
}

var coders = sync.Pool{New: func() any { return new(Coder) }}

func newCoder(mode coderMode) *Coder {
	c := coders.Get().(*Coder)
	c.mode = mode
	return c
}

// finish gives the Coder back, and returns its fault.
func (c *Coder) finish() error {
	err := c.err
	if c.tooDeep {
		err = DepthError()
	}
	*c = Coder{text: c.text[:0], keys: c.keys[:0]}
	coders.Put(c)
	if err != nil {
		return err
	}
	return nil
}

// FromJSON checks JSON text and decodes it into the model, replacing all that the model held.
//
//go:noinline
func FromJSON(data []byte, into Model) error {
	return readJSON(data, func(c *Coder) { c.model(into) })
}

// FromTree checks a tree and decodes it into the model, which shares nothing with the tree.
func FromTree(tree any, into Model) error {
	return readTree(tree, false, func(c *Coder) { c.model(into) })
}

// ToJSON checks and encodes a model, or a tree that may hold models.
//
//go:noinline
func ToJSON(value any) ([]byte, error) {
	return Marshal(value, AsJSON)
}

// ToTree checks and encodes a model, or a tree that may hold models. In the result, a number
// is an int64, a float64 or, past int64, a uint64.
func ToTree(value any) (any, error) {
	return Encode(value, AsJSON)
}

// Unmarshal is [FromJSON] for the type of any codec.
func Unmarshal[T any](data []byte, codec Codec[T]) (T, error) {
	var value, zero T
	if err := readJSON(data, func(c *Coder) { codec(c, &value) }); err != nil {
		return zero, err
	}
	return value, nil
}

// Decode is [FromTree] for the type of any codec.
func Decode[T any](tree any, codec Codec[T]) (T, error) {
	var value, zero T
	if err := readTree(tree, false, func(c *Coder) { codec(c, &value) }); err != nil {
		return zero, err
	}
	return value, nil
}

// Marshal is [ToJSON] for the type of any codec.
func Marshal[T any](value T, codec Codec[T]) ([]byte, error) {
	c := newCoder(writing)
	codec(c, &value)
	text := bytes.Clone(c.text)
	if err := c.finish(); err != nil {
		return nil, err
	}
	return text, nil
}

// Encode is [ToTree] for the type of any codec.
func Encode[T any](value T, codec Codec[T]) (any, error) {
	c := newCoder(building)
	codec(c, &value)
	tree := c.value
	if err := c.finish(); err != nil {
		return nil, err
	}
	return tree, nil
}

// RoundTrip decodes a tree into a model, and returns that model's JSON.
type RoundTrip func(tree any) ([]byte, error)

// Through returns the round trip through a codec's type.
func Through[T any](codec Codec[T]) RoundTrip {
	return func(tree any) ([]byte, error) {
		value, err := Decode(tree, codec)
		if err != nil {
			return nil, err
		}
		return Marshal(value, codec)
	}
}

func readJSON(data []byte, read func(*Coder)) error {
	tree, err := ParseJSON(data)
	if err != nil {
		return err
	}
	return readTree(tree, true, read)
}

func readTree(tree any, parsed bool, read func(*Coder)) error {
	c := newCoder(reading)
	c.value, c.parsed = tree, parsed
	read(c)
	// Depth comes before any other fault, also where that fault hid it.
	if c.err != nil && !c.tooDeep && !parsed {
		c.tooDeep = nestsDeeper(tree, MaxDepth)
	}
	return c.finish()
}

func (c *Coder) fail(kind ErrorKind, message string) {
	c.err = &Error{Kind: kind, Message: message}
}

func (c *Coder) model(m Model) {
	if v := reflect.ValueOf(m); m == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		c.fail(Invalid, "is nil")
		return
	}
	// A model around a free-form value can hold itself with no object or array in between.
	if c.models++; c.models > MaxDepth*MaxDepth {
		c.tooDeep, c.err = true, DepthError()
	} else {
		m.Transcode(c)
	}
	c.models--
}

// open starts an object or an array, and returns the container to give to close.
func (c *Coder) open(bracket byte, size int) (outer container, ok bool) {
	inner := container{firstKey: len(c.keys)}
	switch {
	case c.mode == writing:
		c.text = append(c.text, bracket)
	case c.mode == building && bracket == '{':
		inner.object = make(map[string]any, size)
	case c.mode == building:
		inner.array = make([]any, 0, size)
	case bracket == '{':
		if inner.object, ok = plain(c.value).(map[string]any); !ok {
			c.fail(Invalid, "expected an object")
		}
	default:
		if inner.array, ok = plain(c.value).([]any); !ok {
			c.fail(Invalid, "expected an array")
		}
	}
	if c.err == nil && !c.mayDescend() {
		c.err = DepthError()
	}
	if c.err != nil {
		return outer, false
	}
	c.depth++
	outer, c.container = c.container, inner
	return outer, true
}

func (c *Coder) close(bracket byte, outer container) {
	switch {
	case c.mode == writing:
		c.text = append(c.text, bracket)
	case c.mode == building && bracket == '}':
		c.value = c.object
	case c.mode == building:
		c.value = c.array
	}
	c.depth--
	c.keys, c.container = c.keys[:c.firstKey], outer
}

func (c *Coder) writeComma() {
	if last := c.text[len(c.text)-1]; last != '{' && last != '[' {
		c.text = append(c.text, ',')
	}
}

func (c *Coder) startEntry(key string) {
	if c.mode == writing {
		c.writeComma()
		c.text = append(appendString(c.text, key), ':')
	}
}

func (c *Coder) endEntry(key string) {
	if c.err != nil {
		c.err.Path = pointerTo(key) + c.err.Path
	} else if c.mode == building {
		c.object[key] = c.value
	}
}

func (c *Coder) startItem() {
	if c.mode == reading {
		c.value = c.array[c.count]
	} else if c.mode == writing {
		c.writeComma()
	}
}

func (c *Coder) endItem() {
	if c.err != nil {
		c.err.Path = "/" + strconv.Itoa(c.count) + c.err.Path
	} else if c.mode == building {
		c.array = append(c.array, c.value)
	}
	c.count++
}

// Check is a predicate on a plain value. It returns nil for one that passes.
type Check func(k *checker, value any) *fault

// fault is a message, or a step down to the fault inside.
type fault struct {
	message string
	key     string
	inside  *fault
}

// checker is what the checks of one run share.
type checker struct {
	depth    int
	tooDeep  bool
	verdicts map[verdictKey]*fault
}

type verdictKey struct {
	validator *Check
	identity
}

func (k *checker) mayDescend() bool {
	k.tooDeep = k.tooDeep || k.depth >= MaxDepth
	return !k.tooDeep
}

// passes takes a plain value.
func (k *checker) passes(check Check, value any) bool {
	return check(k, value) == nil
}
