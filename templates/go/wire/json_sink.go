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
	s.out = append(append(append(s.out, '"'), text...), '"', ',')
}

func (s *jsonSink) str(text string) bool { return s.quote(text, ',') }
func (s *jsonSink) key(key string) bool  { return s.quote(key, ':') }

func (s *jsonSink) quote(text string, end byte) bool {
	out := append(s.out, '"')
	for {
		size := plainPrefix(text)
		if out = append(out, text[:size]...); size == len(text) {
			s.out = append(out, '"', end)
			return true
		}
		if text = text[size:]; text[0] < utf8.RuneSelf {
			out, text = append(out, jsonEscapes[text[0]]...), text[1:]
			continue
		}
		for size = 1; size < len(text) && jsonEscapes[text[size]] == ""; {
			size++
		}
		if !utf8.ValidString(text[:size]) {
			return false
		}
		out, text = append(out, text[:size]...), text[size:]
	}
}

var jsonEscapes = func() (escapes [256]string) {
	const hex = "0123456789abcdef"
	for char := range ' ' {
		escapes[char] = `\u00` + string(hex[char/16]) + string(hex[char%16])
	}
	escapes['"'], escapes['\\'] = `\"`, `\\`
	escapes['\n'], escapes['\r'], escapes['\t'] = `\n`, `\r`, `\t`
	return escapes
}()

// plainPrefix counts the leading bytes that are ASCII and need no escape.
func plainPrefix(text string) (size int) {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for ; size+8 <= len(text); size += 8 {
		b := text[size : size+8]
		word := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		// Each term sets the high bit of one kind of byte: not ASCII, control, quote, backslash.
		if (word|(word-ones*' ')|((word^ones*'"')-ones)|((word^ones*'\\')-ones))&highBits != 0 {
			break
		}
	}
	for size < len(text) && text[size] < utf8.RuneSelf && jsonEscapes[text[size]] == "" {
		size++
	}
	return size
}

func (s *jsonSink) open(kind ValueKind) int {
	if kind == Objects {
		s.out = append(roomy(s.out), '{')
	} else {
		s.out = append(roomy(s.out), '[')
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
