package wire

import (
	"hash/maphash"
	"math"
	"slices"
	"sync"
)

// The seed is new in each process, so no message can be made of values whose digests collide.
var digestSeed = maphash.MakeSeed()

// digestSink gives the same digest to all the values that JSON Schema takes for equal.
type digestSink struct {
	frames []digestFrame
}

type digestFrame struct {
	kind     ValueKind
	key, sum uint64
}

var digestWriters = sync.Pool{New: func() any { return &Writer{sink: new(digestSink), trusting: true} }}

// digestOf aborts on a value that cannot be written.
func digestOf[T any](p *T, write func(*Writer, *T)) uint64 {
	w := digestWriters.Get().(*Writer)
	s := w.sink.(*digestSink)
	s.frames = append(s.frames[:0], digestFrame{})
	write(w, p)
	digest := s.frames[0].sum
	digestWriters.Put(w)
	return digest
}

// distinct is true only if no two items are equal.
func distinct[T any](items []T, write func(*Writer, *T)) bool {
	if len(items) < 2 {
		return true
	}
	digests := make([]uint64, len(items))
	for i := range items {
		digests[i] = digestOf(&items[i], write)
	}
	slices.Sort(digests)
	return len(slices.Compact(digests)) == len(items)
}

func mix(a, b uint64) uint64 { return maphash.Comparable(digestSeed, [2]uint64{a, b}) }

func (s *digestSink) put(kind ValueKind, bits uint64) {
	frame, digest := &s.frames[len(s.frames)-1], mix(uint64(kind), bits)
	if frame.kind == Objects {
		frame.sum += mix(frame.key, digest) // The order of the fields does not count.
	} else {
		frame.sum = mix(frame.sum, digest)
	}
}

func (s *digestSink) null()             { s.put(Nulls, 0) }
func (s *digestSink) integer(n int64)   { s.put(Integers, uint64(n)) }
func (s *digestSink) unsigned(n uint64) { s.put(Integers, n) }
func (s *digestSink) ascii(text []byte) { s.put(Strings, maphash.Bytes(digestSeed, text)) }

func (s *digestSink) boolean(value bool) {
	s.put(Booleans, maphash.Comparable(digestSeed, value))
}

func (s *digestSink) float(f float64) {
	switch {
	case f != math.Trunc(f) || f < -1<<63 || f >= 1<<64:
		s.put(Fractions, math.Float64bits(f))
	case f < 0:
		s.integer(int64(f))
	default:
		s.unsigned(uint64(f))
	}
}

func (s *digestSink) decimal(text string) {
	switch v := decimalValue(text).(type) {
	case int64:
		s.integer(v)
	case uint64:
		s.unsigned(v)
	case float64:
		s.float(v)
	case precise:
		s.put(Fractions, mix(math.Float64bits(v.nearest), maphash.String(digestSeed, significantDigits(text))))
	}
}

func (s *digestSink) str(text string) bool {
	s.put(Strings, maphash.String(digestSeed, text))
	return true
}

func (s *digestSink) plainKey(key string) {
	s.frames[len(s.frames)-1].key = maphash.String(digestSeed, key)
}

func (s *digestSink) key(key string) bool {
	s.plainKey(key)
	return true
}

func (s *digestSink) open(kind ValueKind) int {
	s.frames = append(s.frames, digestFrame{kind: kind})
	return 0
}

func (s *digestSink) close(kind ValueKind, _, _ int) {
	sum := s.frames[len(s.frames)-1].sum
	s.frames = s.frames[:len(s.frames)-1]
	s.put(kind, sum)
}
