package schema

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"math/bits"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gowritable/writable/codec/internal/wtf8"
)

// string takes a JSON string and returns its UTF-8, which is valid until the next string is read.
func (s *scanner) string(what string) []byte {
	text, copied := s.unquote(s.unquoted, what)
	if copied {
		s.unquoted = text
	}
	return text
}

// stringInto is string, with the result in buf's memory.
func (s *scanner) stringInto(buf []byte, what string) []byte {
	text, copied := s.unquote(buf, what)
	if copied {
		return text
	}
	return append(buf[:0], text...)
}

// unquote takes a JSON string. It returns a part of the input, or if there are escapes a copy in buf's memory.
func (s *scanner) unquote(buf []byte, what string) (text []byte, copied bool) {
	if !s.accept('"') {
		s.expected(what)
		return nil, false
	}
	start := s.pos - 1
	n, ascii := plainRun(s.src[s.pos:])
	text = s.src[s.pos : s.pos+n]
	if s.pos += n; s.pos < len(s.src) && s.src[s.pos] == '\\' {
		var restASCII bool
		text, restASCII = s.appendUnescaped(append(buf[:0], text...))
		copied, ascii = true, ascii && restASCII
	}
	switch {
	case s.pos >= len(s.src):
		s.failf(start, "the string has no closing quote")
	case s.src[s.pos] != '"':
		s.failf(s.pos, `a control character in a string must be written \u%04x`, s.src[s.pos])
	case !ascii && !wtf8.Valid(text):
		s.failf(start, `the string is not UTF-8; give other bytes as {"hex":".."}`)
	default:
		s.pos++
		return text, copied
	}
	return nil, false
}

// A string with escapes is read a window at a time. All of a window's special bytes are found at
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

// spelled has room for what a window stands for, and a block more.
type spelled [spelledMask + 1 + blockSize]byte

const spelledMask = 2*windowSize - 1

// appendUnescaped appends the rest of a string to b. It stops at a quote, a control character or
// the end. ascii is true only if the input was ASCII that far.
func (s *scanner) appendUnescaped(b []byte) (_ []byte, ascii bool) {
	var padded window
	for ascii = true; s.err == nil; {
		rest := s.src[s.pos:]
		w := padded.of(rest)
		mask, windowASCII := w.specials()
		var taken, made int
		if cap(b)-len(b) >= len(spelled{}) {
			taken, made = w.unescape((*spelled)(b[len(b):cap(b)]), mask)
			b = b[:len(b)+made]
		} else {
			var out spelled
			if taken, made = w.unescape(&out, mask); made > cap(b)-len(b) {
				b = slices.Grow(b, mostOfString(rest)) // all at once, as each step of growing a huge string would be garbage
			}
			b = append(b, out[:made]...)
		}
		if s.pos, ascii = s.pos+taken, ascii && windowASCII; taken >= windowSize {
			continue
		}
		if s.at(s.pos) != '\\' {
			break
		}
		b = utf8.AppendRune(b, s.unicodeEscape())
	}
	return b, ascii
}

// unescape puts what w stands for in dst. It takes less than windowSize only if it meets a special
// byte that starts no escape, or that of a surrogate.
func (w *window) unescape(dst *spelled, mask uint64) (taken, made int) {
	dropped := 0
	for mask != 0 {
		at := bits.TrailingZeros64(mask) & (windowSize - 1)
		if w.moveTo(dst, taken-dropped, taken, at); w[at] != '\\' {
			return at, at - dropped
		}
		to := (at - dropped) & spelledMask
		if c := meanings[w[at+1]]; c != 0 {
			dst[to], taken, dropped = c, at+2, dropped+1
		} else if r := codeUnit((*[6]byte)(w[at : at+6])); r >= 0 && !utf16.IsSurrogate(r) {
			encoded, size := encodeUnit(uint32(r))
			binary.LittleEndian.PutUint32(dst[to:to+4], encoded)
			taken, dropped = at+6, dropped+6-size
		} else {
			return at, at - dropped
		}
		mask &^= 3 << at
	}
	w.moveTo(dst, taken-dropped, taken, windowSize)
	taken = max(taken, windowSize)
	return taken, taken - dropped
}

// encodeUnit is utf8.EncodeRune below U+10000, with the first byte lowest. It needs no call and no branch.
func encodeUnit(r uint32) (encoded uint32, size int) {
	last := r & 0x3f
	encoded, size = 0x8080e0|r>>12|r<<2&0x3f00|last<<16, 3
	if two := 0x80c0 | r>>6 | last<<8; r < 0x800 {
		encoded, size = two, 2
	}
	if r < utf8.RuneSelf {
		encoded, size = r, 1
	}
	return encoded, size
}

var meanings = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// mostOfString returns the offset of the first quote that has no backslash before it, or else the end.
func mostOfString(rest []byte) int {
	for at := 0; ; at++ {
		n := bytes.IndexByte(rest[at:], '"')
		if n < 0 {
			return len(rest)
		}
		if at += n; at == 0 || rest[at-1] != '\\' {
			return at
		}
	}
}

// unicodeEscape takes one \uXXXX, or two that make a surrogate pair.
func (s *scanner) unicodeEscape() rune {
	start := s.pos
	r, ok := s.unit()
	if !ok {
		s.failf(start, "invalid escape %s", quote(s.src[start:min(start+6, len(s.src))]))
	} else if utf16.IsSurrogate(r) {
		low, _ := s.unit()
		if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
			s.failf(start, `%s is half of a surrogate pair; give such text as {"hex":".."}`, s.src[start:start+6])
		}
	}
	return r
}

// unit takes \uXXXX, or returns 0.
func (s *scanner) unit() (rune, bool) {
	rest := s.src[s.pos:]
	if len(rest) < 6 || rest[0] != '\\' {
		return 0, false
	}
	r := codeUnit((*[6]byte)(rest))
	if r < 0 {
		return 0, false
	}
	s.pos += 6
	return r, true
}

// codeUnit returns what an escape stands for if it is a \uXXXX, and else a negative number.
func codeUnit(escape *[6]byte) rune {
	if escape[1] != 'u' {
		return -1
	}
	return hexDigits[escape[2]]<<12 | hexDigits[escape[3]]<<8 | hexDigits[escape[4]]<<4 | hexDigits[escape[5]]
}

// hexPair is hex.Decode for one byte, where a call of that would take several times as long.
func hexPair(high, low byte) (b byte, ok bool) {
	n := hexDigits[high]<<4 | hexDigits[low]
	return byte(n), n >= 0
}

// hexDigits has the value of each hex digit, and -1 for other bytes.
var hexDigits = func() (table [256]int32) {
	for c := range table {
		table[c] = -1
	}
	for i := range int32(16) {
		table["0123456789abcdef"[i]], table["0123456789ABCDEF"[i]] = i, i
	}
	return table
}()

var hexShape = newShape("hex")

// hex takes {"hex":"..."} and appends its bytes to b.
func (s *scanner) hex(b []byte) []byte {
	s.object(hexShape, func(int) { b = s.hexString(b) })
	return b
}

// hexString takes a string of hex digits and appends its bytes to b.
func (s *scanner) hexString(b []byte) []byte {
	at := s.here()
	b, err := hex.AppendDecode(b, s.string("a string of hex digits"))
	if err != nil {
		s.failf(at, "expected pairs of hex digits: %w", err)
	}
	return b
}
