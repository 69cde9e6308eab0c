package wire

import "unicode/utf8"

// These look at eight bytes at a time, since most text is plain ASCII.
const ones, highBits = 0x0101010101010101, 0x8080808080808080

func wordAt(text string, at int) uint64 {
	b := text[at : at+8]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

// isUnicode is utf8.ValidString, and quicker for short text.
func isUnicode(text string) bool {
	var all uint64
	switch {
	case len(text) < 8:
		for i := range len(text) {
			all |= uint64(text[i])
		}
	case len(text) <= 128:
		all = wordAt(text, len(text)-8)
		for at := 0; at+8 < len(text); at += 8 {
			all |= wordAt(text, at)
		}
	default:
		all = highBits
	}
	return all&highBits == 0 || utf8.ValidString(text)
}

const hexDigits = "0123456789abcdef"

var jsonEscapes = func() (escapes [256]string) {
	for char := range ' ' {
		escapes[char] = `\u00` + string(hexDigits[char/16]) + string(hexDigits[char%16])
	}
	escapes['"'], escapes['\\'] = `\"`, `\\`
	escapes['\n'], escapes['\r'], escapes['\t'] = `\n`, `\r`, `\t`
	return escapes
}()

// isPlain has a term for each kind of byte that is not: non-ASCII, control, quote and backslash.
func isPlain(word uint64) bool {
	return (word|(word-ones*' ')|((word^ones*'"')-ones)|((word^ones*'\\')-ones))&highBits == 0
}

// plainPrefix counts the leading bytes that are ASCII and need no escape in JSON.
func plainPrefix(text string) (size int) {
	for size+8 <= len(text) && isPlain(wordAt(text, size)) {
		size += 8
	}
	if last := len(text) - 8; 0 <= last && last < size && isPlain(wordAt(text, last)) {
		return len(text)
	}
	for size < len(text) && text[size] < utf8.RuneSelf && jsonEscapes[text[size]] == "" {
		size++
	}
	return size
}
