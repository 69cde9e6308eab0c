package wire

import (
	"slices"

	"github.com/tinylib/msgp/msgp"
)

type msgpackSink struct {
	out []byte
}

func (s *msgpackSink) reset()                  { s.out = s.out[:0] }
func (s *msgpackSink) offset() int             { return len(s.out) }
func (s *msgpackSink) since(offset int) []byte { return s.out[offset:] }

func (s *msgpackSink) null()              { s.out = msgp.AppendNil(s.out) }
func (s *msgpackSink) boolean(value bool) { s.out = msgp.AppendBool(s.out, value) }
func (s *msgpackSink) unsigned(n uint64)  { s.out = msgp.AppendUint64(s.out, n) }
func (s *msgpackSink) float(f float64)    { s.out = msgp.AppendFloat64(s.out, f) }
func (s *msgpackSink) ascii(text []byte)  { s.out = msgp.AppendStringFromBytes(s.out, text) }

func (s *msgpackSink) integer(n int64) {
	if n >= 0 {
		s.unsigned(uint64(n)) // The signed forms can be longer.
	} else {
		s.out = msgp.AppendInt64(s.out, n)
	}
}

func (s *msgpackSink) decimal(string) { fail(OutOfRange, notHeld) }

func (s *msgpackSink) str(text string) bool {
	s.plainKey(text)
	return isUnicode(text)
}

// The first byte of a short string, object or array also holds its size.
const (
	shortString, maxShortString                = 0xa0, 31
	shortObject, shortArray, maxShortContainer = 0x80, 0x90, 15
)

func (s *msgpackSink) plainKey(key string) {
	if len(key) > maxShortString {
		s.out = msgp.AppendString(s.out, key)
		return
	}
	s.out = append(s.out, shortString|byte(len(key)))
	s.out = append(s.out, key...)
}

func (s *msgpackSink) key(key string) bool { return s.str(key) }

// open leaves one byte for the header, which is enough for up to 15 fields or items.
func (s *msgpackSink) open(ValueKind) int {
	makeRoom(&s.out)
	s.out = append(s.out, 0)
	return len(s.out) - 1
}

func (s *msgpackSink) close(kind ValueKind, start, size int) {
	switch {
	case size <= maxShortContainer && kind == Objects:
		s.out[start] = shortObject | byte(size)
	case size <= maxShortContainer:
		s.out[start] = shortArray | byte(size)
	case kind == Objects:
		s.out = slices.Replace(s.out, start, start+1, msgp.AppendMapHeader(make([]byte, 0, 5), uint32(size))...)
	default:
		s.out = slices.Replace(s.out, start, start+1, msgp.AppendArrayHeader(make([]byte, 0, 5), uint32(size))...)
	}
}
