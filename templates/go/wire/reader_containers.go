package wire

import (
	"math/bits"

	"github.com/go-faster/jx"
)

// Record reads an object. It calls the function with each key, which lasts until the function
// reads that field's value. Of a repeated key, the last counts.
func (r *Reader) Record(keys *KeyTable, read func(key []byte)) {
	outer := r.required
	r.required = bitSet{}
	if r.json != nil {
		r.enter()
		err := r.json.decoder.ObjBytes(func(_ *jx.Decoder, key []byte) error {
			read(key)
			return nil
		})
		mustBeJSON(err == nil)
	} else {
		fields := r.walker
		size, ok := fields.openObject()
		if !ok {
			fail(Invalid, "expected an object")
		}
		r.enter()
		for range size {
			read(fields.nextKey(keys))
		}
		if r.tree != nil {
			r.tree.close(keys)
		}
	}
	if r.depth--; r.required.size() < len(keys.Required) {
		giveUp()
	}
	r.required = outer
}

// Required notes a required field, whose value comes next. A record numbers those from zero.
func (r *Reader) Required(number uint) *Reader {
	if number < 64 {
		r.required.low |= 1 << number
	} else {
		r.required.addHigh(number)
	}
	return r
}

// Reject refuses a field that a closed record does not declare.
func (*Reader) Reject() {
	fail(Invalid, "is not a known field")
}

// key returns a key as a string that can be kept.
func (r *Reader) key(text []byte) string {
	key, isUnicode := r.source.key(text)
	if !isUnicode {
		fail(Invalid, notUnicode)
	}
	return key
}

type bitSet struct {
	low  uint64
	high *[]uint64 // from 64 up, which few records need
}

func (s *bitSet) addHigh(number uint) {
	if s.high == nil {
		s.high = new([]uint64)
	}
	for uint(len(*s.high)) < number/64 {
		*s.high = append(*s.high, 0)
	}
	(*s.high)[number/64-1] |= 1 << (number % 64)
}

func (s *bitSet) size() int {
	size := bits.OnesCount64(s.low)
	if s.high != nil {
		for _, word := range *s.high {
			size += bits.OnesCount64(word)
		}
	}
	return size
}

// openArray comes before [Reader.eachItem]. It returns the size, or -1 if that is not known yet.
func (r *Reader) openArray() int {
	size, ok := -1, true
	if r.json == nil {
		size, ok = r.walker.openArray()
	}
	if !ok {
		fail(Invalid, "expected an array")
	}
	r.enter()
	return size
}

func (r *Reader) eachItem(size int, read func()) {
	switch tree := r.tree; {
	case r.json != nil:
		err := r.json.decoder.Arr(func(*jx.Decoder) error {
			read()
			return nil
		})
		mustBeJSON(err == nil)
	case tree != nil:
		for range size {
			tree.nextItem()
			read()
		}
		tree.close(noKeys)
	default:
		for range size {
			read()
		}
	}
	r.depth--
}
