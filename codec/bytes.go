package codec

import (
	"encoding/binary"
	"math"
)

// MaxLength is the longest Text or BytesWritable that the format can describe.
const MaxLength = math.MaxInt32

// AppendText appends a VInt count of bytes and those bytes, of which there must
// be at most [MaxLength].
func AppendText[S ~[]byte | ~string](b []byte, v S) []byte {
	if len(v) <= maxOneByte {
		return append(append(b, byte(len(v))), v...)
	}
	return append(AppendVLong(b, int64(len(v))), v...)
}

// ConsumeText parses a Text. The result aliases b.
func ConsumeText(b []byte) (v []byte, n int) {
	v, n = consumeText(b, consumeLongText)
	return
}

func consumeText(b []byte, long func([]byte) ([]byte, int)) (v []byte, n int) {
	if len(b) > 0 && int(b[0]) < min(len(b), maxOneByte+1) {
		n = 1 + int(b[0])
		return b[1:n], n
	}
	v, n = long(b)
	return
}

func consumeLongText(b []byte) (v []byte, n int) {
	length, n := ConsumeVInt(b)
	if n < 0 {
		return nil, n
	}
	return consumePayload(b, n, length)
}

// SizeText returns the serialized size of a Text of length bytes.
func SizeText(length int) int { return SizeVLong(int64(length)) + length }

// AppendBytes appends a 4-byte count of bytes and those bytes, of which there
// must be at most [MaxLength].
func AppendBytes[S ~[]byte | ~string](b []byte, v S) []byte {
	return append(AppendInt(b, int32(len(v))), v...)
}

// ConsumeBytes parses a BytesWritable. The result aliases b.
func ConsumeBytes(b []byte) (v []byte, n int) {
	if len(b) < 4 {
		return nil, failTruncated
	}
	return consumePayload(b, 4, int32(binary.BigEndian.Uint32(b)))
}

func consumePayload(b []byte, start int, length int32) (v []byte, n int) {
	if uint(length) > uint(len(b)-start) {
		return nil, failTruncated + boolToInt(length < 0)*(failNegative-failTruncated)
	}
	n = start + int(length)
	return b[start:n], n
}

// peekWord returns the first 8 bytes of b as a big-endian number. If b is
// shorter, the low bytes are arbitrary and the caller must discard them: one
// load from b's spare capacity beats branching on its length. Discarded bytes
// cannot race, which is why the functions that load them are marked norace.
//
//go:norace
func peekWord(b []byte) uint64 {
	if cap(b) >= 8 {
		return binary.BigEndian.Uint64(b[:8])
	}
	return paddedWord(b)
}

// paddedWord returns the at most 8 bytes of b as the high bytes of a number.
func paddedWord(b []byte) (word uint64) {
	for i, c := range b {
		word |= uint64(c) << (uint(56-8*i) & 63)
	}
	return word
}

// BytesPrefix is a [Comparator] Prefix for byte order: the first 8 bytes, padded with zeros.
func BytesPrefix(b []byte) uint64 {
	return peekWord(b) &^ (math.MaxUint64 >> (8 * uint(min(len(b), 8))))
}

// copyBlock is the longest slice that copyInto moves at once.
const copyBlock = 32

// copyInto returns src in the memory of dst. A short src is moved as one block, from
// and into spare capacity, which spares the branches on its length.
//
//go:norace
func copyInto(dst, src []byte) []byte {
	const block = copyBlock
	if len(src) > block || cap(src) < block || cap(dst) < block {
		if 0 < cap(dst) && cap(dst) < min(len(src), block) {
			dst = make([]byte, block) // it is being reused, and has to grow anyway
		}
		return append(dst[:0], src...)
	}
	moved := [block]byte(src[:block]) // see peekWord
	*(*[block]byte)(dst[:block]) = moved
	return dst[:len(src)]
}
