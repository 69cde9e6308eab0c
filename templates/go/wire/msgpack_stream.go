package wire

import (
	"bytes"
	"time"
	"unicode/utf8"

	"github.com/tinylib/msgp/msgp"
)

func init() {
	msgpackFormat = newFormat(
		func() stream { return &msgpackStream{ahead: new(msgpackStream)} },
		func() byteSink { return new(msgpackSink) },
	)
}

type msgpackStream struct {
	rest      []byte
	remaining []uint32 // the fields or items to come in each open container
	lastKey   []byte
	extension msgp.RawExtension
	strings   arena
	ahead     *msgpackStream
}

func mustBeMsgpack(ok bool) {
	if !ok {
		fail(Invalid, "is not one well-formed MessagePack value")
	}
}

// advance goes on after a token that the library has read.
func (s *msgpackStream) advance(rest []byte, err error) {
	mustBeMsgpack(err == nil)
	s.rest = rest
}

func (s *msgpackStream) start(data []byte) { s.rest, s.strings.messageSize = data, len(data) }

func (s *msgpackStream) finish() { mustBeMsgpack(len(s.rest) == 0) }

func (s *msgpackStream) release() {
	*s = msgpackStream{remaining: s.remaining[:0], ahead: s.ahead}
	if s.ahead != nil {
		s.ahead.release()
	}
}

func (s *msgpackStream) fork() stream {
	s.ahead.rest, s.ahead.remaining = s.rest, s.ahead.remaining[:0]
	s.ahead.strings.messageSize = s.strings.messageSize
	return s.ahead
}

func (s *msgpackStream) kind() ValueKind {
	switch msgp.NextType(s.rest) {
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
	before := len(s.rest)
	s.advance(msgp.Skip(s.rest))
	return before - len(s.rest)
}

func (s *msgpackStream) null() bool {
	if !msgp.IsNil(s.rest) {
		return false
	}
	s.advance(msgp.ReadNilBytes(s.rest))
	return true
}

func (s *msgpackStream) boolean() (value, ok bool) {
	value, rest, err := msgp.ReadBoolBytes(s.rest)
	s.advance(rest, err)
	return value, true
}

func (s *msgpackStream) number() number {
	if kind := msgp.NextType(s.rest); kind == msgp.Float64Type {
		f, rest, err := msgp.ReadFloat64Bytes(s.rest)
		if s.advance(rest, err); !isFinite(f) {
			return number{other: foreign{}}
		}
		return number{form: Fractions, float: f}
	} else if n, rest, err := msgp.ReadInt64Bytes(s.rest); err == nil {
		s.rest = rest
		return number{form: Integers, integer: n}
	}
	return numberOf(plain(s.scalar()))
}

func (s *msgpackStream) spelledNumber() (string, bool) { return spell(s.scalar()) }

func (s *msgpackStream) text() ([]byte, bool) {
	text, rest, err := msgp.ReadStringZC(s.rest)
	if err != nil {
		stamp, ok := plain(s.scalar()).(string)
		return []byte(stamp), ok
	}
	s.rest = rest
	return text, true
}

func (s *msgpackStream) str() (string, bool) {
	text, ok := s.text()
	return s.strings.keep(text), ok && utf8.Valid(text)
}

// timestamp takes only the standard extension, where the library also has one of its own.
func (s *msgpackStream) timestamp() (time.Time, bool) {
	if msgp.NextType(s.rest) == msgp.StrType {
		return time.Time{}, false
	}
	s.extension.Type = msgp.MsgTimeExtension
	if _, err := msgp.ReadExtensionBytes(s.rest, &s.extension); err != nil {
		return time.Time{}, false
	}
	stamp, rest, err := msgp.ReadTimeUTCBytes(s.rest)
	s.advance(rest, err)
	return stamp, true
}

func (s *msgpackStream) scalar() (value any) {
	var rest, data []byte
	var err error
	switch msgp.NextType(s.rest) {
	case msgp.StrType:
		data, rest, err = msgp.ReadStringZC(s.rest)
		value = s.strings.keep(data)
	case msgp.BinType:
		data, rest, err = msgp.ReadBytesZC(s.rest)
		value = bytes.Clone(data)
	case msgp.Float32Type, msgp.Float64Type:
		value, rest, err = msgp.ReadFloat64Bytes(s.rest)
	case msgp.NilType, msgp.BoolType, msgp.IntType, msgp.UintType:
		value, rest, err = msgp.ReadIntfBytes(s.rest)
	default:
		// This does without the library's registry, which any package of a program can change.
		if stamp, ok := s.timestamp(); ok {
			return stamp
		}
		data = s.rest
		return bytes.Clone(data[:s.skip()])
	}
	s.advance(rest, err)
	return value
}

func (s *msgpackStream) open(size uint32, rest []byte, err error) {
	s.advance(rest, err)
	mustBeMsgpack(int64(size) <= int64(len(rest))) // Each item takes at least one byte.
	s.remaining = append(s.remaining, size)
}

func (s *msgpackStream) openArray() (int, bool) {
	s.open(msgp.ReadArrayHeaderBytes(s.rest))
	return int(s.remaining[len(s.remaining)-1]), true
}

func (s *msgpackStream) nextItem() bool {
	last := len(s.remaining) - 1
	if s.remaining[last] == 0 {
		s.remaining = s.remaining[:last]
		return false
	}
	s.remaining[last]--
	return true
}

func (s *msgpackStream) openObject() bool {
	s.open(msgp.ReadMapHeaderBytes(s.rest))
	return true
}

func (s *msgpackStream) nextField(keys *KeyTable) int {
	if !s.nextItem() {
		return noMore
	}
	key, rest, err := msgp.ReadStringZC(s.rest)
	if err != nil && len(s.rest) > 0 && msgp.NextType(s.rest) != msgp.StrType {
		fail(Invalid, "has a key that is not a string")
	}
	s.advance(rest, err)
	index := keyIndex(keys, key)
	if index == undeclared {
		s.lastKey = key
	}
	return index
}

func (s *msgpackStream) key() (string, bool) {
	return s.strings.keep(s.lastKey), utf8.Valid(s.lastKey)
}
