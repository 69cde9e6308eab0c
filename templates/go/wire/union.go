package wire

import "fmt"

// Branch is one member of a union, and the values that go to it.
type Branch struct {
	create   func() any
	tags     []string
	kinds    ValueKind
	guard    Check
	fallback bool
}

// Case returns the branch whose type is *T, for the objects that have one of these tags.
//
//go:noinline
func Case[T any](tags ...string) Branch {
	return Branch{create: func() any { return new(T) }, tags: tags}
}

// Otherwise also gives the branch the objects whose tag no other branch has.
func (b Branch) Otherwise() Branch {
	b.fallback = true
	return b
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
	known    *stringSet // the values of the tag, or nil for a union with none
	byTag    []*Branch
	fallback *Branch
}

// AsUnion is the codec of a union, whose first fitting branch gets the value.
//
//go:noinline
func AsUnion[U Model](branches ...Branch) Codec[U] {
	return dispatchOn[U](&dispatcher{branches: branches})
}

// AsTaggedUnion is [AsUnion], except that an object's tag decides if it has one.
//
//go:noinline
func AsTaggedUnion[U Model](tag string, branches ...Branch) Codec[U] {
	return dispatchOn[U](newTagDispatcher(tag, branches))
}

func newTagDispatcher(tag string, branches []Branch) *dispatcher {
	d := &dispatcher{branches: branches, tag: tag}
	var known []string
	for i, branch := range branches {
		for _, value := range branch.tags {
			d.byTag, known = append(d.byTag, &branches[i]), append(known, value)
		}
		if branch.fallback {
			d.fallback = &branches[i]
		}
	}
	set := newStringSet(known)
	d.known = &set
	return d
}

//go:noinline
func dispatchOn[U Model](d *dispatcher) Codec[U] {
	return Codec[U]{
		Read: func(r *Reader, p *U) {
			branch, next := d.pick(r)
			*p = branch.create().(U)
			(*p).ReadWire(r)
			r.resume(next)
		},
		Write: func(w *Writer, p *U) { notNil(*p).WriteWire(w) },
	}
}

func (d *dispatcher) pick(r *Reader) (*Branch, preview) {
	kind := r.source.kind()
	if kind != Objects || d.known == nil {
		branch, next := d.byKind(r, kind)
		if branch == nil {
			fail(Invalid, "fits no member of the union")
		}
		return branch, next
	}
	branch, next := d.fallback, preview{}
	if index := d.findTag(r); index >= 0 {
		branch = d.byTag[index]
	} else if index == noTag {
		branch, next = d.byKind(r, kind)
	}
	if branch == nil {
		message := fmt.Sprintf("expected the tag %q to be one of %s", d.tag, listed(d.known.names))
		panic(abort{&Error{Kind: Invalid, Path: pointerTo(d.tag), Message: message}})
	}
	return branch, next
}

// findTag looks ahead in an object. It returns the index of the tag's value, undeclared for any
// other value, and noTag if the object has no tag.
func (d *dispatcher) findTag(r *Reader) int {
	if r.tree != nil {
		tag, found := r.tree.value.(map[string]any)[d.tag]
		if !found {
			return noTag
		} else if text, ok := plain(tag).(string); ok {
			return indexIn(d.known, text)
		}
		return undeclared
	}
	return r.stream.findTag(r, d.tag, d.known)
}

// byKind looks at the value only if its first token does not decide, and only as far as it must.
func (d *dispatcher) byKind(r *Reader, kind ValueKind) (*Branch, preview) {
	next, seen := preview{}, -1
	for i := range d.branches {
		b := &d.branches[i]
		if b.kinds&kind == 0 {
			continue
		}
		levels := 0
		if b.guard != nil {
			levels = b.guard.levels
		} else if b.kinds&kind == kind {
			return b, next
		}
		if levels > seen && !next.detached {
			next, seen = r.look(levels), levels
		}
		if b.kinds&kindOf(next.value) != 0 && (b.guard == nil || r.passes(b.guard, next.value)) {
			return b, next
		}
		if r.tooDeep {
			panic(abort{DepthError()})
		}
	}
	return nil, next
}

// NilAsNull adds null to what a union's codec accepts, as the nil interface.
func NilAsNull[U Model](codec Codec[U]) Codec[U] {
	return Codec[U]{
		Read: func(r *Reader, p *U) {
			if !r.source.null() {
				codec.Read(r, p)
			}
		},
		Write: func(w *Writer, p *U) {
			if any(*p) == nil {
				w.sink.null()
			} else {
				codec.Write(w, p)
			}
		},
	}
}
