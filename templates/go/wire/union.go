package wire

import "fmt"

// Branch is one member of a union, and the values that go to it.
type Branch struct {
	create func() any
	tags   []string
	kinds  ValueKind
	guard  Check
}

// Case returns the branch whose type is *T, for the objects that have one of these tags.
//
//go:noinline
func Case[T any](tags ...string) Branch {
	return Branch{create: func() any { return new(T) }, tags: tags}
}

// For also gives the branch the values of these kinds that have no tag.
//
//go:noinline
func (b Branch) For(kinds ...ValueKind) Branch {
	b.kinds = kindSet(kinds)
	return b
}

// If narrows [Branch.For] to the values that pass the guard.
//
//go:noinline
func (b Branch) If(guard Check) Branch {
	b.guard = guard
	return b
}

type dispatcher struct {
	branches []Branch
	tag      string
	byTag    map[string]*Branch // nil for a union with no tag
	expected string
}

// AsUnion is the codec of a union, whose first fitting branch gets the value.
func AsUnion[U Model](branches ...Branch) Codec[U] {
	return dispatchOn[U](&dispatcher{branches: branches})
}

// AsTaggedUnion is [AsUnion], except that an object's tag decides if it has one.
func AsTaggedUnion[U Model](tag string, branches ...Branch) Codec[U] {
	d := &dispatcher{branches: branches, tag: tag, byTag: map[string]*Branch{}}
	var known []string
	for i, branch := range branches {
		for _, value := range branch.tags {
			d.byTag[value], known = &branches[i], append(known, value)
		}
	}
	d.expected = fmt.Sprintf("expected the tag %q to be one of %s", tag, listed(known))
	return dispatchOn[U](d)
}

//go:noinline
func dispatchOn[U Model](d *dispatcher) Codec[U] {
	return func(c *Coder, p *U) {
		if c.mode != reading {
			c.model(*p)
		} else if branch := d.pick(c); branch != nil {
			*p = branch.create().(U)
			(*p).Transcode(c)
		}
	}
}

func (d *dispatcher) pick(c *Coder) *Branch {
	value := plain(c.value)
	object, isObject := value.(map[string]any)
	tagged := isObject && d.byTag != nil
	if tag, ok := object[d.tag]; ok && tagged {
		if text, ok := plain(tag).(string); ok && d.byTag[text] != nil {
			return d.byTag[text]
		}
	} else {
		kind := kindOf(value)
		for i, b := range d.branches {
			if b.kinds&kind != 0 && (b.guard == nil || b.guard(&c.checker, value) == nil) {
				return &d.branches[i]
			}
		}
	}
	if tagged {
		c.err = &Error{Kind: Invalid, Path: pointerTo(d.tag), Message: d.expected}
	} else {
		c.fail(Invalid, "fits no member of the union")
	}
	return nil
}

// NilAsNull adds null to what a union's codec accepts, as the nil interface.
func NilAsNull[U Model](codec Codec[U]) Codec[U] {
	return func(c *Coder, p *U) {
		if c.mode == reading && c.value == nil || c.mode != reading && any(*p) == nil {
			AsNull(c, nil)
		} else {
			codec(c, p)
		}
	}
}
