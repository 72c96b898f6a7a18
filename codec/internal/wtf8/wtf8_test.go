package wtf8_test

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gowritable/writable/codec/internal/wtf8"
)

func check(t *testing.T, b []byte) {
	want := 0
	for want < len(b) {
		c, size := utf8.DecodeRune(b[want:])
		if c == 0 || size == utf8.UTFMax || c == utf8.RuneError && size == 1 {
			break
		}
		want += size
	}
	if got, valid := wtf8.BasicPrefix(b), wtf8.Valid(b); got != want || valid != utf8.Valid(b) {
		t.Fatalf("%x: a prefix of %d, want %d; valid is %v", b, got, want, valid)
	}
}

func TestEveryPairOfBytesAtEveryPlaceInAWord(t *testing.T) {
	for before := range 17 {
		for _, after := range []string{"", "\x80", "\xbfmore of it"} {
			b := []byte(strings.Repeat("a", before+2) + after)
			for pair := range 1 << 16 {
				b[before], b[before+1] = byte(pair>>8), byte(pair)
				check(t, b)
			}
		}
	}
}

func TestDamagedText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "\x7f", "\u0080", "\u07ff", "\u0800", "\ud7ff", "\ue000", "\uffff", "🙂", strings.Repeat("ascii ", 9)}
	for range 50_000 {
		var b []byte
		for kinds, n := 1+r.IntN(len(pieces)), r.IntN(60); n > 0; n-- {
			b = append(b, pieces[len(pieces)-1-r.IntN(kinds)]...)
		}
		if r.IntN(2) == 0 {
			b = bytes.ReplaceAll(b, []byte("🙂"), nil)
		}
		check(t, b)
		if len(b) > 0 {
			b[r.IntN(len(b))] = byte(r.IntN(2) * r.IntN(256))
			check(t, b[:len(b)-r.IntN(2)])
		}
	}
}
