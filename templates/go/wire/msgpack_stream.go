package wire

import (
	"bytes"
	"time"

	"github.com/tinylib/msgp/msgp"
)

func init() {
	msgpackFormat = newFormat(
		func() stream { return new(msgpackStream) },
		func() byteSink { return new(msgpackSink) },
	)
}

type msgpackStream struct {
	data      []byte
	at, saved int
	extension msgp.RawExtension
	strings   arena
}

func mustBeMsgpack(ok bool) {
	if !ok {
		fail(Invalid, "is not one well-formed MessagePack value")
	}
}

// advance goes on after a token that the library has read.
func (s *msgpackStream) advance(rest []byte, err error) {
	mustBeMsgpack(err == nil)
	s.at = len(s.data) - len(rest)
}

func (s *msgpackStream) rest() []byte { return s.data[s.at:] }

func (s *msgpackStream) start(data []byte) {
	s.data, s.at, s.strings.messageSize = data, 0, len(data)
}

func (s *msgpackStream) finish() {
	mustBeMsgpack(len(s.rest()) == 0)
	s.data = nil
	s.strings.chunk.Reset()
}

func (s *msgpackStream) save()    { s.saved = s.at }
func (s *msgpackStream) restore() { s.at = s.saved }

func (s *msgpackStream) findTag(r *Reader, tag string, known *stringSet) int {
	s.save()
	defer s.restore()
	size, rest, err := msgp.ReadMapHeaderBytes(s.rest())
	for s.advance(rest, err); size > 0; size-- {
		key, rest, err := msgp.ReadStringZC(s.rest())
		if s.advance(rest, err); string(key) != tag {
			r.skipped(s.skip())
		} else if text, ok := s.text(); ok {
			return indexIn(known, text)
		} else {
			return undeclared
		}
	}
	return noTag
}

func (s *msgpackStream) kind() ValueKind {
	switch msgp.NextType(s.rest()) {
	case msgp.NilType:
		return Nulls
	case msgp.BoolType:
		return Booleans
	case msgp.IntType, msgp.UintType, msgp.Float32Type, msgp.Float64Type:
		return anyNumber
	case msgp.StrType, msgp.TimeType:
		return Strings
	case msgp.ArrayType:
		return Arrays
	case msgp.MapType:
		return Objects
	}
	return 0
}

func (s *msgpackStream) skip() int {
	before := len(s.rest())
	s.advance(msgp.Skip(s.rest()))
	return before - len(s.rest())
}

func (s *msgpackStream) null() bool {
	if !msgp.IsNil(s.rest()) {
		return false
	}
	s.advance(msgp.ReadNilBytes(s.rest()))
	return true
}

func (s *msgpackStream) boolean() (value, ok bool) {
	value, rest, err := msgp.ReadBoolBytes(s.rest())
	s.advance(rest, err)
	return value, true
}

func (s *msgpackStream) number() number {
	if kind := msgp.NextType(s.rest()); kind == msgp.Float64Type {
		f, rest, err := msgp.ReadFloat64Bytes(s.rest())
		if s.advance(rest, err); !isFinite(f) {
			return number{other: foreign{}}
		}
		return floatNumber(f)
	} else if n, rest, err := msgp.ReadInt64Bytes(s.rest()); err == nil {
		s.at = len(s.data) - len(rest)
		return integerNumber(n)
	}
	return numberOf(plain(s.scalar()))
}

func (s *msgpackStream) spelledNumber() (string, bool) { return spell(s.scalar()) }

func (s *msgpackStream) text() ([]byte, bool) {
	text, rest, err := msgp.ReadStringZC(s.rest())
	if err != nil {
		stamp, ok := plain(s.scalar()).(string)
		return []byte(stamp), ok
	}
	s.at = len(s.data) - len(rest)
	return text, true
}

func (s *msgpackStream) str() (string, bool) {
	text, ok := s.text()
	kept := s.strings.keep(text)
	return kept, ok && isUnicode(kept)
}

// timestamp takes only the standard extension, where the library also has one of its own.
func (s *msgpackStream) timestamp() (time.Time, bool) {
	if msgp.NextType(s.rest()) == msgp.StrType {
		return time.Time{}, false
	}
	s.extension.Type = msgp.MsgTimeExtension
	if _, err := msgp.ReadExtensionBytes(s.rest(), &s.extension); err != nil {
		return time.Time{}, false
	}
	stamp, rest, err := msgp.ReadTimeUTCBytes(s.rest())
	s.advance(rest, err)
	return stamp, true
}

func (s *msgpackStream) scalar() (value any) {
	var rest, data []byte
	var err error
	switch msgp.NextType(s.rest()) {
	case msgp.StrType:
		data, rest, err = msgp.ReadStringZC(s.rest())
		value = s.strings.keep(data)
	case msgp.BinType:
		data, rest, err = msgp.ReadBytesZC(s.rest())
		value = bytes.Clone(data)
	case msgp.Float32Type, msgp.Float64Type:
		value, rest, err = msgp.ReadFloat64Bytes(s.rest())
	case msgp.NilType, msgp.BoolType, msgp.IntType, msgp.UintType:
		value, rest, err = msgp.ReadIntfBytes(s.rest())
	default:
		// This does without the library's registry, which any package of a program can change.
		if stamp, ok := s.timestamp(); ok {
			return stamp
		}
		data = s.rest()
		return bytes.Clone(data[:s.skip()])
	}
	s.advance(rest, err)
	return value
}

func (s *msgpackStream) asWalker() walker { return s }

func (s *msgpackStream) open(size uint32, rest []byte, err error) (int, bool) {
	s.advance(rest, err)
	mustBeMsgpack(int64(size) <= int64(len(rest))) // Each item takes at least one byte.
	return int(size), true
}

func (s *msgpackStream) openArray() (int, bool)  { return s.open(msgp.ReadArrayHeaderBytes(s.rest())) }
func (s *msgpackStream) openObject() (int, bool) { return s.open(msgp.ReadMapHeaderBytes(s.rest())) }

func (s *msgpackStream) nextKey(*KeyTable) []byte {
	key, rest, err := msgp.ReadStringZC(s.rest())
	if err != nil {
		mustBeMsgpack(len(s.rest()) > 0 && msgp.NextType(s.rest()) != msgp.StrType)
		fail(Invalid, "has a key that is not a string")
	}
	s.at = len(s.data) - len(rest)
	return key
}

func (s *msgpackStream) key(text []byte) (string, bool) {
	key := s.strings.keep(text)
	return key, isUnicode(key)
}
