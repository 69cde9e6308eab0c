package wire

import (
	"bytes"
	"encoding/json"
	"io"
	"strconv"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-faster/jx"
)

type jsonStream struct {
	decoder jx.Decoder
	objects []jx.ObjIter
	arrays  []jx.ArrIter
	scratch []byte
	strings arena
	ahead   *jsonStream
}

func newJSONStream() stream { return &jsonStream{ahead: new(jsonStream)} }

// mustBeJSON says less than the library's own error, which would quote the text.
func mustBeJSON(ok bool) {
	if !ok {
		fail(Invalid, "is not one well-formed JSON value")
	}
}

func (s *jsonStream) start(data []byte) {
	if !utf8.Valid(data) || hasLoneSurrogate(data) {
		fail(Invalid, notUnicode)
	}
	s.decoder.ResetBytes(data)
	s.strings.messageSize = len(data)
}

// hasLoneSurrogate finds the escapes that the library would turn into U+FFFD.
func hasLoneSurrogate(data []byte) bool {
	if !bytes.Contains(data, []byte(`\u`)) {
		return false
	}
	for {
		at := bytes.IndexByte(data, '\\')
		if at < 0 || at+2 > len(data) {
			return false
		}
		if unit := escapedUnit(data[at:]); utf16.IsSurrogate(unit) {
			if at += 6; utf16.DecodeRune(unit, escapedUnit(data[at:])) == utf8.RuneError {
				return true
			}
		}
		data = data[at+2:]
	}
}

// escapedUnit gives the code unit of a leading \uDXXX, and zero for any other text.
func escapedUnit(text []byte) rune {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' || text[2] != 'd' && text[2] != 'D' {
		return 0
	}
	unit, _ := strconv.ParseUint(string(text[2:6]), 16, 16)
	return rune(unit)
}

func (s *jsonStream) finish() {
	mustBeJSON(s.decoder.Next() == jx.Invalid && s.decoder.Skip() == io.EOF)
}

func (s *jsonStream) release() {
	s.decoder.ResetBytes(nil)
	s.strings = arena{}
	// The iterators point into the message.
	clear(s.objects[:cap(s.objects)])
	s.objects, s.arrays = s.objects[:0], s.arrays[:0]
	if cap(s.scratch) > maxKept {
		s.scratch = nil
	}
	if s.ahead != nil {
		s.ahead.release()
	}
}

func (s *jsonStream) fork() stream {
	ahead := s.ahead
	ahead.decoder, ahead.objects, ahead.arrays = s.decoder, ahead.objects[:0], ahead.arrays[:0]
	ahead.strings.messageSize = s.strings.messageSize
	return ahead
}

var jsonKinds = [...]ValueKind{
	jx.Null: Nulls, jx.Bool: Booleans, jx.Number: anyNumber,
	jx.String: Strings, jx.Array: Arrays, jx.Object: Objects,
}

func (s *jsonStream) kind() ValueKind { return jsonKinds[s.decoder.Next()] }

func (s *jsonStream) null() bool {
	if s.decoder.Next() != jx.Null {
		return false
	}
	mustBeJSON(s.decoder.Null() == nil)
	return true
}

func (s *jsonStream) boolean() (value, ok bool) {
	value, err := s.decoder.Bool()
	return value, err == nil
}

// raw returns the text of the next value.
func (s *jsonStream) raw() []byte {
	s.decoder.Next() // Steps over white space.
	text, err := s.decoder.Raw()
	mustBeJSON(err == nil)
	return text
}

func (s *jsonStream) skip() int { return len(s.raw()) }

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14}

// number converts the digits itself, because the library's Float64 rounds some numbers twice.
// Up to 15 digits and their power of ten are exact as float64, so one division rounds rightly.
func (s *jsonStream) number() number {
	text := s.raw()
	digits, point := int64(0), len(text)
	for at, char := range text {
		switch {
		case at < len(powersOfTen) && '0' <= char && char <= '9':
			digits = digits*10 + int64(char-'0')
		case char == '.':
			point = at
		case char != '-':
			return numberOf(plainNumber(string(text)))
		}
	}
	sign := int64(1)
	if text[0] == '-' {
		sign = -1
	}
	if point == len(text) {
		return number{form: Integers, integer: sign * digits}
	}
	return number{form: Fractions, float: float64(sign) * float64(digits) / powersOfTen[len(text)-1-point]}
}

func (s *jsonStream) spelledNumber() (string, bool) {
	if s.decoder.Next() != jx.Number {
		return "", false
	}
	return s.strings.keep(s.raw()), true
}

func (s *jsonStream) text() ([]byte, bool) {
	text, err := s.decoder.StrAppend(s.scratch[:0])
	s.scratch = text
	return text, err == nil
}

func (s *jsonStream) str() (string, bool) {
	text, ok := s.text()
	return s.strings.keep(text), ok
}

func (*jsonStream) timestamp() (time.Time, bool) { return time.Time{}, false }

func (s *jsonStream) scalar() (value any) {
	ok := true
	switch s.kind() {
	case Strings:
		value, ok = s.str()
	case Booleans:
		value, ok = s.boolean()
	case anyNumber:
		value = json.Number(s.strings.keep(s.raw()))
	default:
		ok = s.null()
	}
	mustBeJSON(ok)
	return value
}

func (s *jsonStream) openArray() (int, bool) {
	items, err := s.decoder.ArrIter()
	mustBeJSON(err == nil)
	s.arrays = append(s.arrays, items)
	return -1, true
}

func (s *jsonStream) nextItem() bool {
	last := len(s.arrays) - 1
	if s.arrays[last].Next() {
		return true
	}
	mustBeJSON(s.arrays[last].Err() == nil)
	s.arrays = s.arrays[:last]
	return false
}

func (s *jsonStream) openObject() bool {
	fields, err := s.decoder.ObjIter()
	mustBeJSON(err == nil)
	s.objects = append(s.objects, fields)
	return true
}

func (s *jsonStream) nextField(keys *KeyTable) int {
	last := len(s.objects) - 1
	fields := &s.objects[last]
	if fields.Next() {
		return keyIndex(keys, fields.Key())
	}
	mustBeJSON(fields.Err() == nil)
	s.objects = s.objects[:last]
	return noMore
}

func (s *jsonStream) key() (string, bool) {
	return s.strings.keep(s.objects[len(s.objects)-1].Key()), true
}
