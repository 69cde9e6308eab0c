package wire

import (
	"fmt"
	"slices"
)

// maxListed is the size of the largest enum whose members an error lists.
const maxListed = 50

// AsStringEnum is the codec of one of the members.
//
//go:noinline
func AsStringEnum[T ~string](members ...T) Codec[T] {
	names := make([]string, len(members))
	for i, member := range members {
		names[i] = string(member)
	}
	known := NewKeys().Optional(names...)
	return Codec[T]{
		Read: func(r *Reader, p *T) {
			text, ok := r.source.text()
			index := keyIndex(known, text)
			if !ok || index == undeclared {
				rejectMember(members)
			}
			*p = members[index]
		},
		Write: func(w *Writer, p *T) {
			if keyIndex(known, string(*p)) == undeclared {
				rejectMember(members)
			}
			w.str(string(*p))
		},
	}
}

// AsIntEnum is the codec of one of the members.
//
//go:noinline
func AsIntEnum[T ~int64](members ...T) Codec[T] {
	return Codec[T]{
		Read: func(r *Reader, p *T) {
			value, ok := r.source.number().exactInt()
			if *p = T(value); !ok || !slices.Contains(members, *p) {
				rejectMember(members)
			}
		},
		Write: func(w *Writer, p *T) {
			if !slices.Contains(members, *p) {
				rejectMember(members)
			}
			w.sink.integer(int64(*p))
		},
	}
}

func rejectMember[T any](members []T) {
	if len(members) > maxListed {
		fail(Invalid, fmt.Sprintf("expected one of %d values", len(members)))
	}
	fail(Invalid, "expected one of "+listed(members))
}
