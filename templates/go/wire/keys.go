package wire

import "math/bits"

// KeyTable holds the declared keys of a record, in the order in which faults are reported.
type KeyTable struct {
	names         []string
	required      []bool
	requiredCount int
	plain         bool    // all are ASCII and need no escapes
	slots         []int32 // a hash table of each index plus one, which is quicker than a map
}

var noKeys = NewKeys()

// NewKeys returns the keys of a record with no fields.
//
//go:noinline
func NewKeys() *KeyTable { return &KeyTable{plain: true} }

// Required adds the keys of fields that must be there.
//
//go:noinline
func (k *KeyTable) Required(names ...string) *KeyTable {
	k.requiredCount += len(names)
	return k.add(names, true)
}

// Optional adds the keys of fields that may be absent.
//
//go:noinline
func (k *KeyTable) Optional(names ...string) *KeyTable { return k.add(names, false) }

func (k *KeyTable) add(names []string, required bool) *KeyTable {
	for _, name := range names {
		k.names, k.required = append(k.names, name), append(k.required, required)
		k.plain = k.plain && plainPrefix(name) == len(name)
	}
	k.slots = make([]int32, 4<<bits.Len(uint(len(k.names))))
	for index, name := range k.names {
		slot := keyHash(name)
		for k.slots[slot&(len(k.slots)-1)] != 0 {
			slot++
		}
		k.slots[slot&(len(k.slots)-1)] = int32(index + 1)
	}
	return k
}

// keyHash looks at a few bytes only. A message cannot add keys, so it cannot make the table slow.
func keyHash[T string | []byte](key T) int {
	size := len(key)
	if size < 2 {
		return size
	}
	sample := uint32(key[0]) | uint32(key[size/2])<<8 | uint32(key[size-2])<<16 | uint32(key[size-1])<<24
	return int((uint64(sample) + uint64(size)<<32) * 0x9e3779b97f4a7c15 >> 44)
}

// keyIndex returns the index of a key, or undeclared.
func keyIndex[T string | []byte](k *KeyTable, key T) int {
	if len(k.slots) == 0 {
		return undeclared
	}
	for slot := keyHash(key); ; slot++ {
		index := int(k.slots[slot&(len(k.slots)-1)]) - 1
		if index == undeclared || k.names[index] == string(key) {
			return index
		}
	}
}
