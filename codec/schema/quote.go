package schema

import (
	"encoding/binary"
	"encoding/hex"
	"math/bits"

	"github.com/gowritable/writable/codec/internal/wtf8"
)

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// isPlain reports whether c stands for itself in a JSON string.
func isPlain(c byte) bool { return c >= ' ' && c != '"' && c != '\\' }

// specials sets the high bit of each byte of w that JSON must escape.
func specials(w uint64) uint64 {
	low := w &^ highBits
	aboveQuote := (low ^ 2*eachByte) + (0x7f-' ')*eachByte // The flip puts the quote next to the controls.
	notBackslash := (low ^ '\\'*eachByte) + 0x7f*eachByte
	return ^(aboveQuote&notBackslash | w) & highBits
}

// plainRun counts the leading bytes of s that stand for themselves in a JSON string, eight at a time.
// ascii is true only if they are all ASCII.
func plainRun(s []byte) (n int, ascii bool) {
	var seen uint64
	for ; n+8 <= len(s); n += 8 {
		if n == longRun {
			blocks, seenInBlocks := plainBlocks(s[n : len(s)-8])
			n, seen = n+blocks, seen|seenInBlocks
		}
		w := binary.LittleEndian.Uint64(s[n:])
		seen |= w
		if m := specials(w); m != 0 {
			return n + bits.TrailingZeros64(m)/8, seen&highBits == 0
		}
	}
	if len(s) >= 8 { // the tail, as a word that overlaps bytes known to be plain
		w := binary.LittleEndian.Uint64(s[len(s)-8:])
		return len(s) - 8 + bits.TrailingZeros64(specials(w))/8, (seen|w)&highBits == 0
	}
	for ; n < len(s) && isPlain(s[n]); n++ {
		seen |= uint64(s[n])
	}
	return n, seen&highBits == 0
}

// longRun is the length from which a run is likely to go on for many more words.
const longRun = 128

// plainBlocks is plainRun in steps of four words. seen has the bits of all of them.
func plainBlocks(s []byte) (n int, seen uint64) {
	le := binary.LittleEndian
	for ; n+32 <= len(s); n += 32 {
		block := (*[32]byte)(s[n:])
		a, b, c, d := le.Uint64(block[:]), le.Uint64(block[8:]), le.Uint64(block[16:]), le.Uint64(block[24:])
		if specials(a)|specials(b)|specials(c)|specials(d) != 0 {
			break
		}
		seen |= a | b | c | d
	}
	return n, seen
}

// appendString appends s as a JSON string. If s is not UTF-8 it appends nothing and reports false.
func appendString(b, s []byte) ([]byte, bool) {
	n, ascii := plainRun(s)
	out := append(append(b, '"'), s[:n]...)
	if n < len(s) {
		var restASCII bool
		out, restASCII = appendEscaped(out, s[n:])
		ascii = ascii && restASCII
	}
	if !ascii && !wtf8.Valid(s) {
		return b, false
	}
	return append(out, '"'), true
}

// Text with escapes is worked on a window at a time. All of a window's special bytes are found at
// once, so that none waits for the one before it, and the runs between them are moved in blocks.
const (
	windowSize = 64
	blockSize  = 16
)

// A window is windowSize bytes of text, and after them room for a block or an escape to reach into.
type window [2 * windowSize]byte

// of returns the window at the start of s. If s is short, that is w, with zeros after s.
func (w *window) of(s []byte) *window {
	if len(s) >= len(w) {
		return (*window)(s)
	}
	*w = window{}
	copy(w[:], s)
	return w
}

// specials has a bit for each byte that JSON must escape.
func (w *window) specials() (mask uint64, ascii bool) {
	const gather = 0x0002040810204081 // moves the high bit of each byte to the top byte
	var seen uint64
	for i := 0; i < windowSize; i += 16 {
		first, second := binary.LittleEndian.Uint64(w[i:i+8]), binary.LittleEndian.Uint64(w[i+8:i+16])
		mask = mask>>16 | specials(first)*gather>>56<<48 | specials(second)*gather>>56<<56
		seen |= first | second
	}
	return mask, seen&highBits == 0
}

// moveTo copies w[from:to] to dst[at:], and up to a block of what follows. The masks only spare bounds checks.
func (w *window) moveTo(dst *spelled, at, from, to int) {
	for {
		*(*[blockSize]byte)(dst[at&spelledMask:]) = [blockSize]byte(w[from&(windowSize-1):])
		if at, from = at+blockSize, from+blockSize; from >= to {
			return
		}
	}
}

// spelled has room for a window of the longest escapes, and a block more.
type spelled [spelledMask + 1 + blockSize]byte

const spelledMask = 8*windowSize - 1

// appendEscaped appends s with its special bytes escaped. ascii is true only if s is ASCII.
func appendEscaped(b, s []byte) (_ []byte, ascii bool) {
	var padded window
	for ascii = true; len(s) > 0; {
		w, size := padded.of(s), min(len(s), windowSize)
		mask, windowASCII := w.specials()
		if mask &= 1<<uint(size) - 1; cap(b)-len(b) >= len(spelled{}) {
			b = b[:len(b)+w.escape((*spelled)(b[len(b):cap(b)]), mask, size)]
		} else {
			var out spelled
			b = append(b, out[:w.escape(&out, mask, size)]...)
		}
		s, ascii = s[size:], ascii && windowASCII
	}
	return b, ascii
}

// escape puts the first size bytes of w in dst, and returns how many they become.
func (w *window) escape(dst *spelled, mask uint64, size int) int {
	from, added := 0, 0
	for ; mask != 0; mask &= mask - 1 {
		at := bits.TrailingZeros64(mask)
		w.moveTo(dst, from+added, from, at)
		c, escape := w[at], (*[6]byte)(dst[(at+added)&spelledMask:])
		if from = at + 1; escapeLetters[c] != 0 {
			escape[0], escape[1] = '\\', escapeLetters[c]
			added++
		} else {
			*escape = [6]byte{'\\', 'u', '0', '0', '0' + c>>4, "0123456789abcdef"[c&15]}
			added += 5
		}
	}
	w.moveTo(dst, from+added, from, size)
	return size + added
}

var escapeLetters = [256]byte{'"': '"', '\\': '\\', '\n': 'n', '\r': 'r', '\t': 't'}

// appendHex appends {"hex":"..."}.
func appendHex(b, payload []byte) []byte {
	return append(hex.AppendEncode(append(b, `{"hex":"`...), payload), '"', '}')
}

// appendStringOrHex appends s as a string if it is UTF-8, and in hex if not.
func appendStringOrHex(b, s []byte) []byte {
	b, ok := appendString(b, s)
	if !ok {
		return appendHex(b, s)
	}
	return b
}
