package wire

import (
	"encoding/json"
	"strconv"
)

// treeSink builds a tree. Its outermost frame only holds the result.
type treeSink struct {
	frames []sinkFrame
}

// sinkFrame is an open object or array or, with no kind, a place for one value.
type sinkFrame struct {
	kind   ValueKind
	object map[string]any
	array  []any
	key    string
	value  any
}

func newTreeSink() *treeSink { return &treeSink{make([]sinkFrame, 1, 4)} }

func writeTree(write func(*Writer)) (any, error) { return new(Writer).buildTree(write) }

func (w *Writer) buildTree(write func(*Writer)) (any, error) {
	w.tree = newTreeSink()
	w.sink = w.tree
	fault := catch(func() { write(w) })
	if w.tooDeep {
		return nil, DepthError()
	} else if fault != nil {
		fault.Path = w.tree.pointer() + fault.Path
		return nil, fault
	}
	return w.tree.pop().value, nil
}

func (s *treeSink) pointer() (path string) {
	for _, frame := range s.frames {
		if frame.kind == Objects {
			path += pointerTo(frame.key)
		} else if frame.kind == Arrays {
			path += "/" + strconv.Itoa(len(frame.array))
		}
	}
	return path
}

func (s *treeSink) put(value any) {
	switch frame := &s.frames[len(s.frames)-1]; frame.kind {
	case Objects:
		frame.object[frame.key] = value
	case Arrays:
		frame.array = append(frame.array, value)
	default:
		frame.value = value
	}
}

func (s *treeSink) pop() *sinkFrame {
	frame := &s.frames[len(s.frames)-1]
	s.frames = s.frames[:len(s.frames)-1]
	return frame
}

func (s *treeSink) null()               { s.put(nil) }
func (s *treeSink) boolean(value bool)  { s.put(value) }
func (s *treeSink) integer(n int64)     { s.put(n) }
func (s *treeSink) unsigned(n uint64)   { s.put(plain(n)) }
func (s *treeSink) float(f float64)     { s.put(f) }
func (s *treeSink) decimal(text string) { s.put(json.Number(text)) }
func (s *treeSink) ascii(text []byte)   { s.put(string(text)) }

func (s *treeSink) str(text string) bool {
	if !isUnicode(text) {
		return false
	}
	s.put(text)
	return true
}

func (s *treeSink) plainKey(key string) { s.frames[len(s.frames)-1].key = key }

func (s *treeSink) key(key string) bool {
	s.plainKey(key)
	return isUnicode(key)
}

func (s *treeSink) open(kind ValueKind) int {
	frame := sinkFrame{kind: kind, array: []any{}}
	if kind == Objects {
		frame.object = map[string]any{}
	}
	s.frames = append(s.frames, frame)
	return 0
}

func (s *treeSink) close(kind ValueKind, _, _ int) {
	if frame := s.pop(); kind == Objects {
		s.put(frame.object)
	} else {
		s.put(frame.array)
	}
}
