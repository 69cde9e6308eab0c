package wire

import "maps"

// Record decodes or encodes an object, whose fields the function visits in order.
func (c *Coder) Record(fields func()) {
	if outer, ok := c.open('{', 0); ok {
		fields()
		c.close('}', outer)
	}
}

// startField reports whether there is a value to decode or, if it is set, to encode.
func (c *Coder) startField(key string, set bool) bool {
	if c.err != nil {
		return false
	}
	c.keys = append(c.keys, key)
	if c.mode == reading {
		c.value, set = c.object[key]
	}
	if set {
		c.count++
		c.startEntry(key)
	}
	return set
}

func (c *Coder) missing(key string) {
	if c.err == nil {
		c.err = &Error{Kind: Invalid, Path: pointerTo(key), Message: "is required"}
	}
}

// Fixed visits a constant field that must be there.
func Fixed(c *Coder, key string, value any) {
	if c.startField(key, true) {
		c.Const(value)
		c.endEntry(key)
	} else {
		c.missing(key)
	}
}

// Implied visits a constant field that is always written, but need not be there.
func Implied(c *Coder, key string, value any) {
	if c.startField(key, true) {
		c.Const(value)
		c.endEntry(key)
	}
}

// ImpliedOrNull is [Implied], and reads null as absent.
func ImpliedOrNull(c *Coder, key string, value any) {
	if c.startField(key, true) && (c.mode != reading || c.value != nil) {
		c.Const(value)
		c.endEntry(key)
	}
}

// Required visits a field that must be there.
func Required[T any](c *Coder, key string, p *T, codec Codec[T]) Visited {
	if c.startField(key, true) {
		codec(c, p)
		c.endEntry(key)
	} else {
		c.missing(key)
	}
	return Visited{c, key}
}

// RequiredOrNull visits a field that must be there, and may be null.
func RequiredOrNull[T any](c *Coder, key string, p *Opt[T], codec Codec[T]) Visited {
	if c.startField(key, p.state != absent || !c.resolving(1)) {
		nullOr(c, p, codec)
		c.endEntry(key)
	} else if c.mode == reading {
		c.missing(key)
	}
	return Visited{c, key}
}

// OptionalOrNull visits a field that may be absent or null.
func OptionalOrNull[T any](c *Coder, key string, p *Opt[T], codec Codec[T]) Visited {
	if c.startField(key, p.state != absent) {
		nullOr(c, p, codec)
		c.endEntry(key)
	} else if c.mode == reading {
		*p = Opt[T]{}
	}
	return Visited{c, key}
}

// Optional visits a field that may be absent.
func Optional[T any](c *Coder, key string, p *Opt[T], codec Codec[T]) Visited {
	if c.startField(key, p.state != absent) {
		notNull(c, p, codec)
		c.endEntry(key)
	} else if c.mode == reading {
		*p = Opt[T]{}
	}
	return Visited{c, key}
}

// NullAsAbsent is [Optional], and reads null as absent.
func NullAsAbsent[T any](c *Coder, key string, p *Opt[T], codec Codec[T]) Visited {
	if c.startField(key, p.state != absent) && (c.mode != reading || c.value != nil) {
		notNull(c, p, codec)
		c.endEntry(key)
	} else if c.mode == reading {
		*p = Opt[T]{}
	}
	return Visited{c, key}
}

func notNull[T any](c *Coder, p *Opt[T], codec Codec[T]) {
	if c.mode == reading {
		p.state = present
	}
	if p.state == null {
		c.fail(Invalid, "cannot be null")
	} else {
		codec(c, &p.value)
	}
}

// Additional visits the fields that a record does not declare.
func Additional[T any](c *Coder, p *map[string]T, codec Codec[T]) {
	switch {
	case c.err != nil:
	case c.mode == reading && len(c.object) == c.count:
		*p = nil
	case c.mode == reading:
		*p = readUndeclared(c, codec)
	case len(*p) > 0:
		encodeUndeclared(c, *p, codec)
	}
}

// NoAdditional rejects the fields that a record does not declare.
func NoAdditional(c *Coder) {
	if c.err == nil && c.mode == reading && len(c.object) > c.count {
		readUndeclared(c, func(c *Coder, _ *struct{}) { c.fail(Invalid, "is not a known field") })
	}
}

// Visited is a field that has just been decoded or encoded.
type Visited struct {
	coder *Coder
	key   string
}

// Default tells [Resolve] the field's default, as JSON text.
func (f Visited) Default(text string) {
	if f.coder.resolving(1) {
		f.coder.defaults[f.key] = literalTree(text)
	}
}

func (c *Coder) resolving(depth int) bool {
	return c.defaults != nil && c.depth == depth
}

func literalTree(text string) any {
	tree, err := ParseJSON([]byte(text))
	if err != nil {
		panic(err)
	}
	return tree
}

// OrDecode is [Opt.Or] for a default that Go has no literal for, given as JSON text. It panics
// if it needs a default that is out of the type's range.
func OrDecode[T any](o Opt[T], text string, codec Codec[T]) T {
	if o.state == present {
		return o.value
	}
	value, err := Decode(literalTree(text), codec)
	if err != nil {
		panic(err)
	}
	return value
}

// IfUnsetDecode is [OrDecode], except that a null stays null.
func IfUnsetDecode[T any](o Opt[T], text string, codec Codec[T]) Opt[T] {
	if o.state == null {
		return o
	}
	return Some(OrDecode(o, text, codec))
}

// Resolve returns a copy of a record. Each field comes from the record if it is set there (null
// counts), else from the overlay, which is a tree by wire key, else from the schema's default.
func Resolve[T any, P interface {
	*T
	Model
}](record P, overlay map[string]any) (P, error) {
	layered := map[string]any{}
	c := newCoder(building)
	c.defaults = layered
	c.model(record)
	own, isObject := c.value.(map[string]any)
	if c.err == nil && !isObject {
		c.fail(Invalid, "expected a record")
	}
	if err := c.finish(); err != nil {
		return nil, err
	}
	maps.Copy(layered, overlay)
	maps.Copy(layered, own)
	return Decode(layered, AsModel[T])
}
