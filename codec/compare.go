package codec

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
)

// CompareBytes returns -1, 0 or 1 by unsigned byte order, a prefix sorting first.
//
//go:norace
func CompareBytes(a, b []byte) int {
	if cap(a) >= 8 && cap(b) >= 8 {
		if order, ok := compareWords(a, b, 0); ok {
			return order
		}
	}
	return compareLongPrefixes(a, b)
}

// compareRawTexts and compareRawBytes settle most comparisons on the first word of
// the payloads, before any slicing or call.
//
//go:norace
func compareRawTexts(a, b []byte) int {
	if cap(a) <= 8 || cap(b) <= 8 {
		return CompareBytes(textPayload(a), textPayload(b))
	}
	firstA, firstB := a[:1][0], b[:1][0]
	if firstA|firstB <= maxOneByte {
		x, y := binary.BigEndian.Uint64(a[1:9]), binary.BigEndian.Uint64(b[1:9])
		if (x^y)&shortTextMasks[uint8(len(a))]&shortTextMasks[uint8(len(b))] != 0 {
			return orderOfUnequal(x, y)
		}
		if len(a) > 0 && len(b) > 0 {
			return compareLongPrefixes(a[1:], b[1:])
		}
	} else if firstA == firstB && len(a) >= MaxVLongSize+8 && len(b) >= MaxVLongSize+8 {
		start := DecodeVIntSize(firstA)
		if x, y := binary.BigEndian.Uint64(a[start:start+8]), binary.BigEndian.Uint64(b[start:start+8]); x != y {
			return orderOfUnequal(x, y)
		}
	}
	return CompareBytes(textPayload(a), textPayload(b))
}

// shortTextMasks[n] keeps what belongs to a key of n bytes in the word after its length.
var shortTextMasks = func() (masks [256]uint64) {
	for n := 1; n < len(masks); n++ {
		masks[n] = ^(uint64(math.MaxUint64) >> (8 * (n - 1)))
	}
	return masks
}()

func compareRawBytes(a, b []byte) int {
	if len(a) >= 12 && len(b) >= 12 {
		if x, y := binary.BigEndian.Uint64(a[4:]), binary.BigEndian.Uint64(b[4:]); x != y {
			return orderOfUnequal(x, y)
		}
	}
	return CompareBytes(skip(a, 4), skip(b, 4))
}

func compareRawMD5s(a, b []byte) int {
	if len(a) >= 8 && len(b) >= 8 {
		if x, y := binary.BigEndian.Uint64(a), binary.BigEndian.Uint64(b); x != y {
			return orderOfUnequal(x, y)
		}
	}
	return CompareBytes(md5Payload(a), md5Payload(b))
}

func orderOfUnequal(x, y uint64) int { return 2*boolToInt(x > y) - 1 }

// compareWords orders a and b by the 8 bytes from start, and reports whether they
// differ before either ends. Bytes past the end are arbitrary: see peekWord.
func compareWords(a, b []byte, start int) (order int, ok bool) {
	x, y := binary.LittleEndian.Uint64(a[start:start+8]), binary.LittleEndian.Uint64(b[start:start+8])
	if x == y || start+bits.TrailingZeros64(x^y)>>3 >= min(len(a), len(b)) {
		return 0, false
	}
	return orderOfUnequal(bits.ReverseBytes64(x), bits.ReverseBytes64(y)), true
}

// compareLongPrefixes is CompareBytes for keys that start alike. It finds the first
// differing word of a block without a branch, as where keys part cannot be predicted.
//
//go:norace
func compareLongPrefixes(a, b []byte) int {
	const block = 64
	if cap(a) < block || cap(b) < block {
		return bytes.Compare(a, b)
	}
	x, y := a[:block], b[:block]
	differs := func(at int) uint64 {
		return uint64(boolToInt(binary.LittleEndian.Uint64(x[at:]) != binary.LittleEndian.Uint64(y[at:]))) << at
	}
	at := bits.TrailingZeros64(differs(0)|differs(8)|differs(16)|differs(24)|differs(32)|differs(40)|differs(48)|1<<56) & 56
	if order, ok := compareWords(a, b, at); ok {
		return order
	}
	if min(len(a), len(b)) <= block {
		return CompareLongs(int64(len(a)), int64(len(b)))
	}
	return bytes.Compare(a[block:], b[block:])
}
