package wire

import (
	"slices"
	"unicode/utf8"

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
	s.out = msgp.AppendString(s.out, text)
	return utf8.ValidString(text)
}

func (s *msgpackSink) key(key string) bool { return s.str(key) }

// open leaves one byte for the header, which is enough for up to 15 fields or items.
func (s *msgpackSink) open(ValueKind) int {
	s.out = append(roomy(s.out), 0)
	return len(s.out) - 1
}

func (s *msgpackSink) close(kind ValueKind, start, size int) {
	header := make([]byte, 0, 5)
	if kind == Objects {
		header = msgp.AppendMapHeader(header, uint32(size))
	} else {
		header = msgp.AppendArrayHeader(header, uint32(size))
	}
	if s.out[start] = header[0]; len(header) > 1 {
		s.out = slices.Insert(s.out, start+1, header[1:]...)
	}
}
