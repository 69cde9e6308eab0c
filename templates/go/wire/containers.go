package wire

import (
	"encoding/json"
	"slices"
	"unicode/utf8"
)

// AsModel is the codec of a generated struct, which is held by pointer.
func AsModel[T any](c *Coder, p **T) {
	if c.mode == reading {
		*p = new(T)
	} else if *p == nil {
		c.fail(Invalid, "is nil")
		return
	}
	any(*p).(Model).Transcode(c)
}

// AsValue is the codec of a generated type that is held by value, such as an enum.
func AsValue[T any](c *Coder, p *T) {
	any(p).(Model).Transcode(c)
}

// OrNull adds null to what a codec accepts.
func OrNull[T any](codec Codec[T]) Codec[Opt[T]] {
	return func(c *Coder, p *Opt[T]) { nullOr(c, p, codec) }
}

func nullOr[T any](c *Coder, p *Opt[T], codec Codec[T]) {
	switch {
	case c.mode == reading && c.value == nil:
		*p = Opt[T]{state: null}
	case c.mode == reading:
		p.state = present
		codec(c, &p.value)
	case p.state == present:
		codec(c, &p.value)
	default:
		AsNull(c, nil)
	}
}

// AsList is the codec of an array. A nil slice is written as an empty one.
func AsList[T any](item Codec[T]) Codec[[]T] {
	return func(c *Coder, p *[]T) { listOf(c, p, item) }
}

func listOf[T any](c *Coder, p *[]T, item Codec[T]) {
	if outer, ok := c.open('[', len(*p)); ok {
		remainingItems(c, p, item)
		c.close(']', outer)
	}
}

func remainingItems[T any](c *Coder, p *[]T, item Codec[T]) {
	if c.mode == reading {
		*p = make([]T, len(c.array)-c.count)
	}
	for i := 0; i < len(*p) && c.err == nil; i++ {
		c.startItem()
		item(c, &(*p)[i])
		c.endItem()
	}
}

// AsMap is the codec of an object with free keys. A nil map is written as an empty one.
func AsMap[T any](entry Codec[T]) Codec[map[string]T] {
	return func(c *Coder, p *map[string]T) { mapOf(c, p, entry) }
}

func mapOf[T any](c *Coder, p *map[string]T, entry Codec[T]) {
	outer, ok := c.open('{', len(*p))
	if !ok {
		return
	}
	if c.mode == reading {
		*p = readUndeclared(c, entry)
	} else if len(*p) > 0 {
		encodeUndeclared(c, *p, entry)
	}
	c.close('}', outer)
}

func (c *Coder) isDeclared(key string) bool {
	return slices.Contains(c.keys[c.firstKey:], key)
}

// readUndeclared reports the least faulty key, without sorting the keys of a sound object.
func readUndeclared[T any](c *Coder, entry Codec[T]) map[string]T {
	entries := make(map[string]T, len(c.object)-c.count)
	if len(c.object) == c.count {
		return entries
	}
	var value T
	var least *Error
	var leastKey string
	for key, tree := range c.object {
		if least != nil && key > leastKey || c.isDeclared(key) {
			continue
		}
		if c.value = tree; c.parsed || utf8.ValidString(key) {
			entry(c, &value)
		} else {
			c.fail(Invalid, notUnicode)
		}
		if c.endEntry(key); c.err != nil {
			least, leastKey, c.err = c.err, key, nil
		}
		entries[key] = value
	}
	c.err = least
	return entries
}

func encodeUndeclared[T any](c *Coder, entries map[string]T, entry Codec[T]) {
	keys := make([]string, 0, 8)
	for key := range entries {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	var value T
	for _, key := range keys {
		c.startEntry(key)
		if !utf8.ValidString(key) {
			c.fail(Invalid, notUnicode)
		} else if c.isDeclared(key) {
			c.fail(Invalid, "is a declared field, so it cannot be an additional property")
		} else {
			value = entries[key]
			entry(c, &value)
		}
		if c.endEntry(key); c.err != nil {
			return
		}
	}
}

// AsJSON is the codec of free-form JSON. A number is read as an int64, a float64 or, past
// int64, a uint64.
func AsJSON(c *Coder, p *any) {
	if c.mode != reading {
		c.encodeTree(*p)
		return
	}
	if c.parsed {
		// Copying the tree instead finds the pointer of the number that is not held.
		if *p, c.parsed = adopt(c.value); c.parsed {
			return
		}
	}
	c.value = plain(c.value)
	*p = c.value
	switch v := c.value.(type) {
	case string:
		AsString(c, &v)
	case []any:
		listOf(c, &v, AsJSON)
		*p = v
	case map[string]any:
		mapOf(c, &v, AsJSON)
		*p = v
	default:
		c.rejectNonJSON(v)
	}
}

// adopt gives the numbers of a parsed tree their Go types, in place.
func adopt(tree any) (_ any, held bool) {
	switch v := tree.(type) {
	case json.Number:
		number := plainNumber(string(v))
		_, lost := number.(unheld)
		return number, !lost
	case []any:
		for i, item := range v {
			if item, held = adopt(item); !held {
				return nil, false
			}
			v[i] = item
		}
	case map[string]any:
		for key, entry := range v {
			adopted, held := adopt(entry)
			if !held {
				return nil, false
			}
			if _, changed := entry.(json.Number); changed {
				v[key] = adopted
			}
		}
	}
	return tree, true
}

func (c *Coder) encodeTree(tree any) {
	if m, ok := modelIn(tree); ok {
		c.model(m)
		return
	}
	switch v := plain(tree).(type) {
	case nil:
		AsNull(c, nil)
	case bool:
		AsBool(c, &v)
	case string:
		AsString(c, &v)
	case int64:
		AsInt(c, &v)
	case uint64:
		AsUint(c, &v)
	case float64:
		AsFloat(c, &v)
	case []any:
		listOf(c, &v, AsJSON)
	case map[string]any:
		mapOf(c, &v, AsJSON)
	default:
		c.rejectNonJSON(v)
	}
}

func (c *Coder) rejectNonJSON(value any) {
	switch value.(type) {
	case unheld:
		c.fail(OutOfRange, notHeld)
	case foreign:
		c.fail(Invalid, "is not a JSON value")
	}
}
