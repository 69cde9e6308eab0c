package wire

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// jsonParser is kept between messages, because a json.Decoder grows a buffer of its own.
type jsonParser struct {
	input   bytes.Reader
	decoder *json.Decoder
	tree    any
}

var jsonParsers = sync.Pool{New: func() any {
	p := new(jsonParser)
	p.decoder = json.NewDecoder(&p.input)
	p.decoder.UseNumber()
	return p
}}

// ParseJSON returns the tree of one JSON text. Its numbers are json.Number, so none is rounded.
func ParseJSON(data []byte) (any, error) {
	data = bytes.Trim(data, " \t\r\n")
	if err := screenJSON(data); err != nil {
		return nil, err
	}
	p := jsonParsers.Get().(*jsonParser)
	p.input.Reset(data)
	start := p.decoder.InputOffset()
	// The decoder's own error would quote the text.
	if p.decoder.Decode(&p.tree) != nil || p.decoder.InputOffset()-start != int64(len(data)) {
		return nil, &Error{Kind: Invalid, Message: "is not one well-formed JSON value"}
	}
	tree := p.tree
	// A decoder that looked past a scalar has met the end of its input for good.
	if last := data[len(data)-1]; last == '}' || last == ']' {
		p.tree = nil
		p.input.Reset(nil)
		jsonParsers.Put(p)
	}
	return tree, nil
}

// screenJSON finds deep nesting, and the text that encoding/json would turn into U+FFFD.
func screenJSON(data []byte) *Error {
	if !utf8.Valid(data) {
		return &Error{Kind: Invalid, Message: notUnicode}
	}
	brackets := bytes.Count(data, []byte("{")) + bytes.Count(data, []byte("["))
	if brackets > MaxDepth && nestsTooDeep(data) {
		return DepthError()
	}
	for rest := data; ; {
		at := bytes.IndexByte(rest, '\\')
		if at < 0 || at+2 > len(rest) {
			return nil
		}
		if unit := escapedUnit(rest[at:]); utf16.IsSurrogate(unit) {
			if at += 6; utf16.DecodeRune(unit, escapedUnit(rest[at:])) == utf8.RuneError {
				return &Error{Kind: Invalid, Message: notUnicode}
			}
		}
		rest = rest[at+2:]
	}
}

func nestsTooDeep(data []byte) bool {
	depth := 0
	for i := 0; i < len(data) && depth <= MaxDepth; i++ {
		switch data[i] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case '"':
			for i++; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		}
	}
	return depth > MaxDepth
}

// escapedUnit gives the code unit of a leading \uXXXX, and zero for any other text.
func escapedUnit(text []byte) rune {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return 0
	}
	unit, _ := strconv.ParseUint(string(text[2:6]), 16, 16)
	return rune(unit)
}

func appendString(text []byte, s string) []byte {
	for i := range len(s) {
		if b := s[i]; b < ' ' || b == '"' || b == '\\' {
			quoted, _ := json.Marshal(s) // A string always has a JSON form.
			return append(text, quoted...)
		}
	}
	return append(append(append(text, '"'), s...), '"')
}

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
