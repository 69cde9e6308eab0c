package wire

import (
	"slices"
	"strconv"
	"sync"
	"time"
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
	others   []string // the undeclared keys to come
	key      string
}

var treeReaders = sync.Pool{New: func() any { return &Reader{tree: new(treeSource)} }}

func readTree(tree any, read func(*Reader)) error {
	r := treeReaders.Get().(*Reader)
	r.useTree(r.tree, tree)
	if fault := catch(func() { read(r) }); fault != nil {
		// Depth comes before any other fault, also where that fault hid it.
		if r.tooDeep || nestsDeeper(tree, MaxDepth) {
			return DepthError()
		}
		fault.Path = r.tree.pointer() + fault.Path
		return fault
	}
	r.tree.moveTo(nil)
	r.checker = checker{}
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
	if !isUnicode(text) {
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

func (s *treeSource) nextItem() {
	frame := &s.frames[len(s.frames)-1]
	s.moveTo(frame.array[frame.next])
	frame.next++
}

func (s *treeSource) openObject() (int, bool) {
	object, ok := s.value.(map[string]any)
	if ok {
		s.frames = append(s.frames, sourceFrame{object: object, isObject: true})
	}
	return len(object), ok
}

func (s *treeSource) nextKey(keys *KeyTable) []byte {
	frame := &s.frames[len(s.frames)-1]
	value, found := frame.nextDeclared(keys)
	if !found {
		value = frame.nextUndeclared(keys)
	}
	s.moveTo(value)
	s.scratch = append(s.scratch[:0], frame.key...)
	return s.scratch
}

func (f *sourceFrame) nextDeclared(keys *KeyTable) (value any, found bool) {
	for names := keys.declared().names; !found && f.next < len(names); f.next++ {
		f.key = names[f.next]
		if value, found = f.object[f.key]; !found && keys.required[f.next] {
			fail(Invalid, "is required")
		}
	}
	return value, found
}

func (f *sourceFrame) nextUndeclared(keys *KeyTable) any {
	if f.others == nil {
		isDeclared := func(key string) bool { return indexIn(keys.declared(), key) != undeclared }
		f.others = slices.DeleteFunc(sortedKeys(f.object, nil), isDeclared)
	}
	f.key, f.others = f.others[0], f.others[1:]
	return f.object[f.key]
}

func (s *treeSource) close(keys *KeyTable) {
	last := len(s.frames) - 1
	s.frames[last].nextDeclared(keys) // Reports a required field after the last that was there.
	s.frames = slices.Delete(s.frames, last, last+1)
}

func (s *treeSource) key([]byte) (string, bool) {
	key := s.frames[len(s.frames)-1].key
	return key, isUnicode(key)
}
