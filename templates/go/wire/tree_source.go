package wire

import (
	"slices"
	"strconv"
	"sync"
	"time"
	"unicode/utf8"
)

// treeSource gives the declared fields of an object in their order, then the others by key.
type treeSource struct {
	value   any // the next value, plain
	given   any // the same, as the tree has it
	frames  []sourceFrame
	scratch []byte
}

// sourceFrame is an open object or array.
type sourceFrame struct {
	object   map[string]any
	array    []any
	isObject bool
	next     int      // the index of the next item, or of the next declared key
	found    int      // how many fields were given
	others   []string // the undeclared keys to come
	key      string
}

var treeReaders = sync.Pool{New: func() any { return &Reader{tree: new(treeSource)} }}

func readTree(tree any, read func(*Reader)) error {
	r := treeReaders.Get().(*Reader)
	r.source = r.tree
	r.tree.moveTo(tree)
	if fault := catch(func() { read(r) }); fault != nil {
		// Depth comes before any other fault, also where that fault hid it.
		if r.tooDeep || nestsDeeper(tree, MaxDepth) {
			return DepthError()
		}
		fault.Path = r.tree.pointer() + fault.Path
		return fault
	}
	r.tree.moveTo(nil)
	*r = Reader{tree: r.tree}
	treeReaders.Put(r)
	return nil
}

func (s *treeSource) pointer() (path string) {
	for _, frame := range s.frames {
		if frame.isObject {
			path += pointerTo(frame.key)
		} else if frame.next > 0 {
			path += "/" + strconv.Itoa(frame.next-1)
		}
	}
	return path
}

func (s *treeSource) moveTo(value any) { s.given, s.value = value, plain(value) }

func (s *treeSource) kind() ValueKind {
	kind := kindOf(s.value)
	if kind&anyNumber != 0 {
		return anyNumber
	}
	return kind
}

func (s *treeSource) null() bool { return s.value == nil }

func (s *treeSource) boolean() (value, ok bool) {
	value, ok = s.value.(bool)
	return value, ok
}

func (s *treeSource) number() number { return numberOf(s.value) }

func (s *treeSource) spelledNumber() (string, bool) { return spell(s.given) }

func (s *treeSource) str() (string, bool) {
	text, ok := s.value.(string)
	if !utf8.ValidString(text) {
		fail(Invalid, notUnicode)
	}
	return text, ok
}

func (s *treeSource) text() ([]byte, bool) {
	text, ok := s.value.(string)
	s.scratch = append(s.scratch[:0], text...)
	return s.scratch, ok
}

func (s *treeSource) timestamp() (time.Time, bool) {
	stamp, ok := s.given.(time.Time)
	return stamp.UTC(), ok
}

func (s *treeSource) openArray() (int, bool) {
	array, ok := s.value.([]any)
	if ok {
		s.frames = append(s.frames, sourceFrame{array: array})
	}
	return len(array), ok
}

func (s *treeSource) nextItem() bool {
	frame := &s.frames[len(s.frames)-1]
	if frame.next == len(frame.array) {
		s.closeFrame()
		return false
	}
	s.moveTo(frame.array[frame.next])
	frame.next++
	return true
}

func (s *treeSource) closeFrame() {
	s.frames = slices.Delete(s.frames, len(s.frames)-1, len(s.frames))
}

func (s *treeSource) openObject() bool {
	object, ok := s.value.(map[string]any)
	if ok {
		s.frames = append(s.frames, sourceFrame{object: object, isObject: true})
	}
	return ok
}

func (s *treeSource) nextField(keys *KeyTable) int {
	frame := &s.frames[len(s.frames)-1]
	for frame.next < len(keys.names) {
		index := frame.next
		frame.key, frame.next = keys.names[index], index+1
		if value, ok := frame.object[frame.key]; ok {
			frame.found++
			s.moveTo(value)
			return index
		} else if keys.required[index] {
			fail(Invalid, "is required")
		}
	}
	if frame.found == len(frame.object) {
		s.closeFrame()
		return noMore
	}
	if frame.others == nil {
		frame.others = make([]string, 0, len(frame.object)-frame.found)
		for key := range frame.object {
			if keyIndex(keys, key) == undeclared {
				frame.others = append(frame.others, key)
			}
		}
		slices.Sort(frame.others)
	}
	frame.key, frame.others = frame.others[0], frame.others[1:]
	frame.found++
	s.moveTo(frame.object[frame.key])
	return undeclared
}

func (s *treeSource) key() (string, bool) {
	key := s.frames[len(s.frames)-1].key
	return key, utf8.ValidString(key)
}
