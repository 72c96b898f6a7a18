package chars

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/gowritable/writable/codec/internal/wtf8"
)

// plainHash is String.hashCode, a character at a time.
func plainHash(text []byte) (hash int32) {
	for len(text) > 0 {
		c, size := wtf8.Decode(text)
		if size == 0 {
			c, size = '\ufffd', 1
		} else if c > 0xffff {
			high, low := utf16.EncodeRune(c)
			hash, c = 31*hash+high, low
		}
		hash, text = 31*hash+c, text[size:]
	}
	return hash
}

func TestHashIsThatOfEachUnitInTurn(t *testing.T) {
	check := func(text []byte) {
		if got, want := Hash(text), plainHash(text); got != want {
			t.Fatalf("%x: %d, want %d", text, got, want)
		}
	}
	edges := []byte{0, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xff}
	for lead := range 256 {
		for _, second := range edges {
			for _, third := range edges {
				text := []byte{byte(lead), second, third, 0x80}
				for n := range len(text) + 1 {
					check(text[:n])
				}
			}
		}
	}
	r := rand.New(rand.NewPCG(1, 2))
	for n := range 100 {
		ascii := make([]byte, n)
		for i := range ascii {
			ascii[i] = byte(r.IntN(128))
		}
		for rest := range strings.SplitSeq(",é,中 and more ASCII,🙂,\xed\xa0\x80,\xff", ",") {
			check(append(ascii[:n:n], rest...))
		}
	}
}
