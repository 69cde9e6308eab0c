package wire

import (
	"math"
	"strconv"
	"unicode/utf8"
)

// jsonSink ends every value with a comma, which a closing bracket then replaces.
type jsonSink struct {
	out []byte
}

func newJSONSink() byteSink { return new(jsonSink) }

func (s *jsonSink) reset()                  { s.out = s.out[:0] }
func (s *jsonSink) offset() int             { return len(s.out) }
func (s *jsonSink) since(offset int) []byte { return s.out[offset : len(s.out)-1] }

func (s *jsonSink) null()               { s.out = append(s.out, "null,"...) }
func (s *jsonSink) boolean(value bool)  { s.out = append(strconv.AppendBool(s.out, value), ',') }
func (s *jsonSink) integer(n int64)     { s.out = append(strconv.AppendInt(s.out, n, 10), ',') }
func (s *jsonSink) unsigned(n uint64)   { s.out = append(strconv.AppendUint(s.out, n, 10), ',') }
func (s *jsonSink) float(f float64)     { s.out = append(appendFloat(s.out, f), ',') }
func (s *jsonSink) decimal(text string) { s.out = append(append(s.out, text...), ',') }

func appendFloat(text []byte, f float64) []byte {
	switch size := math.Abs(f); {
	case size >= 1e21 || size < 1e-6 && size != 0:
		return strconv.AppendFloat(text, f, 'e', -1, 64)
	case size > maxExact:
		// The shortest digits, padded with zeros, would be another integer.
		return strconv.AppendFloat(text, f, 'f', 0, 64)
	}
	return strconv.AppendFloat(text, f, 'f', -1, 64)
}

func (s *jsonSink) ascii(text []byte) {
	s.out = append(s.out, '"')
	s.out = append(s.out, text...)
	s.out = append(s.out, '"', ',')
}

func (s *jsonSink) plainKey(key string) {
	s.out = append(s.out, '"')
	s.out = append(s.out, key...)
	s.out = append(s.out, '"', ':')
}

func (s *jsonSink) str(text string) bool { return s.quote(text, ',') }
func (s *jsonSink) key(key string) bool  { return s.quote(key, ':') }

func (s *jsonSink) quote(text string, end byte) bool {
	s.out = append(s.out, '"')
	for {
		size := plainPrefix(text)
		if s.out = append(s.out, text[:size]...); size == len(text) {
			s.out = append(s.out, '"', end)
			return true
		}
		if text = text[size:]; text[0] < utf8.RuneSelf {
			s.out = append(s.out, jsonEscapes[text[0]]...)
			text = text[1:]
			continue
		}
		for size = 1; size < len(text) && jsonEscapes[text[size]] == ""; {
			size++
		}
		if !utf8.ValidString(text[:size]) {
			return false
		}
		s.out = append(s.out, text[:size]...)
		text = text[size:]
	}
}

func (s *jsonSink) open(kind ValueKind) int {
	if makeRoom(&s.out); kind == Objects {
		s.out = append(s.out, '{')
	} else {
		s.out = append(s.out, '[')
	}
	return 0
}

func (s *jsonSink) close(kind ValueKind, _, size int) {
	if size > 0 {
		s.out = s.out[:len(s.out)-1]
	}
	if kind == Objects {
		s.out = append(s.out, '}', ',')
	} else {
		s.out = append(s.out, ']', ',')
	}
}
