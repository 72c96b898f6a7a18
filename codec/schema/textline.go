package schema

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/internal/wtf8"
)

// SerializeTextLine is a short cut for JSON Lines of Text keys and values. If src starts with
// {"key":"..","value":".."} and a line end, with or without Python's spaces, it appends the two
// serialized Texts to dst, and returns where in out the key ends and the length of the line.
// For anything else, and near the end of src, n is 0: give that line to [JSON.ParseRecord].
// It may change dst's spare capacity, and needs as much of it as src is long, or else grows dst.
func SerializeTextLine(dst, src []byte) (out []byte, keyEnd, n int) {
	const key, spacedKey, value, spacedValue = `{"key":"`, `{"key": "`, `","value":"`, `", "value": "`
	switch {
	case len(src) < len(spacedKey) || len(src) > codec.MaxLength:
		return dst, 0, 0
	case string(src[:len(key)]) == key:
		n = len(key)
	case string(src[:len(spacedKey)]) == spacedKey:
		n = len(spacedKey)
	default:
		return dst, 0, 0
	}
	out, n = serializeText(slices.Grow(dst, len(src)), src, n)
	switch rest := src[n:]; {
	case len(rest) < len(spacedValue):
		return dst, 0, 0
	case string(rest[:len(value)]) == value:
		n += len(value)
	case string(rest[:len(spacedValue)]) == spacedValue:
		n += len(spacedValue)
	default:
		return dst, 0, 0
	}
	keyEnd = len(out)
	out, n = serializeText(out, src, n)
	switch rest := src[n:]; {
	case len(rest) >= 3 && string(rest[:3]) == "\"}\n":
		return out, keyEnd, n + 3
	case len(rest) >= 4 && string(rest[:4]) == "\"}\r\n":
		return out, keyEnd, n + 4
	}
	return dst, 0, 0
}

// serializeText appends as a Text the string whose content starts at src[pos]. It returns the offset
// of what ends the content, or on failure that of the end of src. b has room for the rest of src.
func serializeText(b, src []byte, pos int) (_ []byte, end int) {
	start := len(b) + 1 // Most lengths take one byte.
	size, ascii := copyPlain(b[start:cap(b)], src[pos:])
	if size < 0 {
		return b, len(src)
	}
	if b, end = b[:start+size], pos+size; src[end] == '\\' {
		s := scanner{src: src, pos: end}
		var restASCII bool
		if b, restASCII = s.appendUnescaped(b); s.err != nil {
			return b, len(src)
		}
		size, end, ascii = len(b)-start, s.pos, ascii && restASCII
	}
	if !ascii && !wtf8.Valid(b[start:]) {
		return b, len(src)
	}
	var room [16]byte
	length := codec.AppendVInt(room[:0], int32(size))
	if b[start-1] = length[0]; len(length) > 1 {
		b = slices.Insert(b, start, length[1:]...)
	}
	return b, end
}

// copyPlain is plainRun that also copies the run, and up to a block more, to dst. It returns -1
// unless a whole block has a special byte.
func copyPlain(dst, src []byte) (n int, ascii bool) {
	var seen uint64
	for dst = dst[:len(src)]; n <= len(src)-blockSize; n += blockSize {
		block := (*[blockSize]byte)(src[n : n+blockSize])
		*(*[blockSize]byte)(dst[n : n+blockSize]) = *block
		first, second := binary.LittleEndian.Uint64(block[:]), binary.LittleEndian.Uint64(block[8:])
		seen |= first | second
		if first, second = specials(first), specials(second); first|second != 0 {
			at := bits.TrailingZeros64(first)
			return n + (at+at>>6*bits.TrailingZeros64(second))>>3, seen&highBits == 0
		}
	}
	return -1, false
}
