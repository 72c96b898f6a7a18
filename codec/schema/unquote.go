package schema

import (
	"bytes"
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

// appendUnescaped appends the rest of a string to b. It stops at a quote, a control character or
// the end. ascii is true only if the input was ASCII that far.
func (s *scanner) appendUnescaped(b []byte) (_ []byte, ascii bool) {
	var padded window
	var out spelled
	for ascii = true; s.err == nil; {
		rest := s.src[s.pos:]
		w := padded.of(rest)
		mask, windowASCII := w.specials()
		taken, made := w.unescape(&out, mask)
		if made > cap(b)-len(b) { // all at once, as each step of growing a huge string would be garbage
			b = slices.Grow(b, mostOfString(rest))
		}
		if b, s.pos, ascii = append(b, out[:made]...), s.pos+taken, ascii && windowASCII; taken >= windowSize {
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
		} else if r, ok := codeUnit((*[6]byte)(w[at:])); ok && !utf16.IsSurrogate(r) {
			taken, dropped = at+6, dropped+6-utf8.EncodeRune(dst[to:], r)
		} else {
			return at, at - dropped
		}
		mask &^= 3 << at
	}
	w.moveTo(dst, taken-dropped, taken, windowSize)
	taken = max(taken, windowSize)
	return taken, taken - dropped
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
	r, ok := codeUnit((*[6]byte)(rest))
	if !ok {
		return 0, false
	}
	s.pos += 6
	return r, true
}

// codeUnit returns what an escape stands for if it is a \uXXXX, and else any number.
func codeUnit(escape *[6]byte) (rune, bool) {
	high, highOK := hexPair(escape[2], escape[3])
	low, lowOK := hexPair(escape[4], escape[5])
	return rune(high)<<8 | rune(low), escape[1] == 'u' && highOK && lowOK
}

// hexPair is hex.Decode for one byte, where a call of that would take several times as long.
func hexPair(high, low byte) (b byte, ok bool) {
	h, l := hexDigits[high], hexDigits[low]
	return h<<4 | l&15, h&l >= isHexDigit
}

const isHexDigit = 16

var hexDigits = func() (table [256]byte) {
	for i := range byte(16) {
		table["0123456789abcdef"[i]], table["0123456789ABCDEF"[i]] = isHexDigit|i, isHexDigit|i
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
