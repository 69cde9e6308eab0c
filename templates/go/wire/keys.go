package wire

import (
	"math/bits"
	"slices"
	"sync"
)

// KeyTable holds the declared keys of a record. Faults are reported in the order of its lists. It
// is plain data, since Go cannot compile a package with many thousands of initializers.
type KeyTable struct {
	First    []string // what comes before the required keys, such as a tag that may be absent
	Required []string
	Optional []string
	Escaped  bool // some key is not ASCII, or needs an escape in JSON

	once     sync.Once
	all      stringSet
	required []bool // by index in all
}

var noKeys = new(KeyTable)

func (k *KeyTable) declared() *stringSet {
	k.once.Do(func() {
		isFirst := func(key string) bool { return slices.Contains(k.First, key) }
		others := slices.DeleteFunc(slices.Concat(k.Required, k.Optional), isFirst)
		k.all = newStringSet(slices.Concat(k.First, others))
		k.required = make([]bool, len(k.all.names))
		for _, key := range k.Required {
			k.required[indexIn(&k.all, key)] = true
		}
	})
	return &k.all
}

// stringSet is a hash table that is quicker than a map, since it looks at a few bytes only. A
// message cannot add to it, and so cannot make it slow.
type stringSet struct {
	names []string
	slots []int32 // each index plus one
}

func newStringSet(names []string) stringSet {
	slots := make([]int32, 4<<bits.Len(uint(len(names))))
	for index, name := range names {
		slot := sampleHash(name)
		for slots[slot&(len(slots)-1)] != 0 {
			slot++
		}
		slots[slot&(len(slots)-1)] = int32(index + 1)
	}
	return stringSet{names, slots}
}

func sampleHash[T string | []byte](text T) int {
	size := len(text)
	if size < 2 {
		return size
	}
	sample := uint32(text[0]) | uint32(text[size/2])<<8 | uint32(text[size-2])<<16 | uint32(text[size-1])<<24
	return int((uint64(sample) + uint64(size)<<32) * 0x9e3779b97f4a7c15 >> 44)
}

// indexIn returns the index of a name, or undeclared.
func indexIn[T string | []byte](set *stringSet, name T) int {
	for slot := sampleHash(name); ; slot++ {
		index := int(set.slots[slot&(len(set.slots)-1)]) - 1
		if index == undeclared || set.names[index] == string(name) {
			return index
		}
	}
}
