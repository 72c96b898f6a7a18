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

const (
	// escapeStep is how many bytes are escaped at once. At 6 bytes each, their offsets fit escapedMask.
	escapeStep  = 128
	escapedMask = 1023
	// notASCII is added to the size of such a byte, above the bits that the sizes of a step add up in.
	notASCII = escapedMask + 1
)

// escaped has room for a word at any offset of a step.
type escaped [escapedMask + 8]byte

// appendEscaped appends s with its special bytes escaped. ascii is true only if s is ASCII.
func appendEscaped(b, s []byte) (_ []byte, ascii bool) {
	for ascii = true; len(s) > 0; {
		step := s[:min(len(s), escapeStep)]
		var sum uint
		if cap(b)-len(b) >= len(escaped{}) {
			sum = (*escaped)(b[len(b):cap(b)]).spell(step)
			b = b[:len(b)+int(sum&escapedMask)]
		} else {
			var out escaped
			sum = out.spell(step)
			b = append(b, out[:sum&escapedMask]...)
		}
		if s, ascii = s[len(step):], ascii && sum < notASCII; sum&escapedMask <= escapeStep+1 && len(s) > 0 { // Escapes are sparse.
			n, runASCII := plainRun(s)
			b, s, ascii = append(b, s[:n]...), s[n:], ascii && runASCII
		}
	}
	return b, ascii
}

// spell puts s in e, with no branch on what its bytes are, and returns the sum of their sizes.
func (e *escaped) spell(s []byte) (sum uint) {
	t, i := spellings, 0
	_, _ = e[0], t.size[0] // spares a nil check in each round
	for ; i <= len(s)-8; i += 8 {
		w := (*[8]byte)(s[i : i+8])
		sum = t.put(e, sum, w[0])
		sum = t.put(e, sum, w[1])
		sum = t.put(e, sum, w[2])
		sum = t.put(e, sum, w[3])
		sum = t.put(e, sum, w[4])
		sum = t.put(e, sum, w[5])
		sum = t.put(e, sum, w[6])
		sum = t.put(e, sum, w[7])
	}
	if len(s) < 8 {
		for _, c := range s {
			sum = t.put(e, sum, c)
		}
		return sum
	}
	left := uint(len(s) - i) // The rest is filled up with spaces, as a loop's end would be mispredicted.
	w := binary.LittleEndian.Uint64(s[len(s)-8:])>>(64-8*left) | ' '*eachByte<<(8*left)
	sum = t.put(e, t.put(e, t.put(e, t.put(e, sum, byte(w)), byte(w>>8)), byte(w>>16)), byte(w>>24))
	sum = t.put(e, t.put(e, t.put(e, sum, byte(w>>32)), byte(w>>40)), byte(w>>48))
	return sum - (7 - left)
}

// A spellingTable has how each byte stands in a JSON string.
type spellingTable struct {
	text [256][8]byte
	size [256]uint
}

func (t *spellingTable) put(e *escaped, at uint, c byte) uint {
	*(*[8]byte)(e[at&escapedMask:]) = t.text[c]
	return at + t.size[c]
}

var spellings = func() *spellingTable {
	var t spellingTable
	for c := range t.text {
		if t.text[c], t.size[c] = [8]byte{byte(c)}, 1+uint(c>>7)*notASCII; c < ' ' {
			t.text[c], t.size[c] = [8]byte{'\\', 'u', '0', '0', byte('0' + c>>4), "0123456789abcdef"[c&15]}, 6
		}
	}
	for _, letter := range []byte(`"\nrt`) {
		t.text[meanings[letter]], t.size[meanings[letter]] = [8]byte{'\\', letter}, 2
	}
	return &t
}()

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
