package wire

import "fmt"

// Tuple decodes or encodes an array, whose items the function visits in order. most is -1 for
// no limit.
func (c *Coder) Tuple(least, most int, items func()) {
	outer, ok := c.open('[', least)
	if !ok {
		return
	}
	switch size := len(c.array); {
	case c.mode == reading && size < least:
		c.fail(Invalid, fmt.Sprintf("has fewer than %d items", least))
	case c.mode == reading && size > most && most >= 0:
		c.fail(Invalid, fmt.Sprintf("has more than %d items", most))
	default:
		items()
	}
	c.close(']', outer)
}

// RequiredItem visits an item that must be there.
func RequiredItem[T any](c *Coder, p *T, codec Codec[T]) {
	if c.err == nil {
		c.startItem()
		codec(c, p)
		c.endItem()
	}
}

// OptionalItem visits an item that the array may end before.
func OptionalItem[T any](c *Coder, index int, p *Opt[T], codec Codec[T]) {
	if c.mode == reading && index >= len(c.array) {
		*p = Opt[T]{}
	} else if (c.mode == reading || p.state != absent) && c.reached(index) {
		c.startItem()
		notNull(c, p, codec)
		c.endItem()
	}
}

// RestItems visits the items from an index on.
func RestItems[T any](c *Coder, index int, p *[]T, codec Codec[T]) {
	if c.mode == reading && index >= len(c.array) {
		*p = nil
	} else if (c.mode == reading || len(*p) > 0) && c.reached(index) {
		remainingItems(c, p, codec)
	}
}

func (c *Coder) reached(index int) bool {
	if c.err == nil && c.count < index {
		c.fail(Invalid, "is absent, but a later item is set")
		c.endItem()
	}
	return c.err == nil
}
