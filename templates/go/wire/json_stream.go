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
	decoder, saved jx.Decoder
	hasEscapes     bool
	scratch        []byte
	strings        arena
}

func newJSONStream() stream { return new(jsonStream) }

// mustBeJSON says less than the library's own error, which would quote the text.
func mustBeJSON(ok bool) {
	if !ok {
		fail(Invalid, "is not one well-formed JSON value")
	}
}

func (s *jsonStream) start(data []byte) {
	s.hasEscapes = bytes.IndexByte(data, '\\') >= 0
	if !utf8.Valid(data) || s.hasEscapes && hasLoneSurrogate(data) {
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
	s.decoder.ResetBytes(nil)
	s.saved.ResetBytes(nil)
	s.strings.chunk.Reset()
	if cap(s.scratch) > maxKept {
		s.scratch = nil
	}
}

func (s *jsonStream) save()    { s.saved = s.decoder }
func (s *jsonStream) restore() { s.decoder = s.saved }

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
	text, err := s.decoder.Raw()
	mustBeJSON(err == nil)
	for text[0] <= ' ' {
		text = text[1:] // The library includes the white space before an item.
	}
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
		return integerNumber(sign * digits)
	}
	return floatNumber(float64(sign) * float64(digits) / powersOfTen[len(text)-1-point])
}

func (s *jsonStream) spelledNumber() (string, bool) {
	if s.decoder.Next() != jx.Number {
		return "", false
	}
	return s.strings.keep(s.raw()), true
}

func (s *jsonStream) text() ([]byte, bool) {
	// StrBytes copies nothing, but allocates for each string with an escape.
	if !s.hasEscapes {
		text, err := s.decoder.StrBytes()
		return text, err == nil
	}
	text, err := s.decoder.StrAppend(s.scratch[:0])
	if cap(text) > cap(s.scratch) {
		s.scratch = text
	}
	return text, err == nil
}

func (s *jsonStream) str() (string, bool) {
	if !s.hasEscapes {
		text, err := s.decoder.StrBytes()
		return s.strings.keep(text), err == nil
	}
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

func (*jsonStream) asWalker() walker { return nil }

func (s *jsonStream) key(text []byte) (string, bool) { return s.strings.keep(text), true }

func (s *jsonStream) findTag(r *Reader, tag string, known *stringSet) int {
	ahead := s.decoder
	fields, err := ahead.ObjIter()
	for err == nil && fields.Next() {
		if string(fields.Key()) == tag {
			if text, err := ahead.StrBytes(); err == nil {
				return indexIn(known, text)
			}
			return undeclared
		}
		var value jx.Raw
		value, err = ahead.Raw()
		r.skipped(len(value))
	}
	mustBeJSON(err == nil && fields.Err() == nil)
	return noTag
}
