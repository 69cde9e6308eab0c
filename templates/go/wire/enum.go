package wire

import (
	"fmt"
	"slices"
	"sync"
)

// MemberTable holds the members of an enum: either strings or integers.
type MemberTable struct {
	Strings  []string
	Integers []int64

	once sync.Once
	set  stringSet
}

func (t *MemberTable) strings() *stringSet {
	t.once.Do(func() { t.set = newStringSet(t.Strings) })
	return &t.set
}

// StringMember reads one of the members.
func (r *Reader) StringMember(members *MemberTable) string {
	text, ok := r.source.text()
	index := indexIn(members.strings(), text)
	if !ok || index == undeclared {
		rejectMember(members.Strings)
	}
	return members.Strings[index]
}

// StringMember writes one of the members.
func (w *Writer) StringMember(members *MemberTable, value string) {
	if indexIn(members.strings(), value) == undeclared {
		rejectMember(members.Strings)
	}
	w.str(value)
}

// IntegerMember reads one of the members.
func (r *Reader) IntegerMember(members *MemberTable) int64 {
	value, ok := r.source.number().exactInt()
	if !ok || !slices.Contains(members.Integers, value) {
		rejectMember(members.Integers)
	}
	return value
}

// IntegerMember writes one of the members.
func (w *Writer) IntegerMember(members *MemberTable, value int64) {
	if !slices.Contains(members.Integers, value) {
		rejectMember(members.Integers)
	}
	w.sink.integer(value)
}

// maxListed is the size of the largest enum whose members an error lists.
const maxListed = 50

func rejectMember[T any](members []T) {
	if len(members) > maxListed {
		fail(Invalid, fmt.Sprintf("expected one of %d values", len(members)))
	}
	fail(Invalid, "expected one of "+listed(members))
}
