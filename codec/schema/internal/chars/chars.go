// Package chars orders and hashes text as java.lang.String does, for layouts and for
// the code that is generated from them.
package chars

import (
	"bytes"
	"encoding/binary"
	"errors"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/internal/wtf8"
)

// DecodeUTF returns the string in a payload of writeUTF.
func DecodeUTF(payload []byte) ([]byte, error) {
	if wtf8.IsBasic(payload) {
		return payload, nil
	}
	var w codec.Writer
	var r codec.Reader
	codec.UTF8(payload).Write(&w)
	r.Reset(w.Buffer())
	text := r.UTF()
	if w.Err() != nil {
		return nil, errors.Unwrap(w.Err())
	}
	return []byte(text), errors.Unwrap(r.Err())
}

// DecodeLossy returns text with U+FFFD where Java's UTF-8 decoder puts it.
func DecodeLossy(text []byte) []byte {
	if wtf8.Valid(text) {
		return text
	}
	return []byte(codec.Text(text).String())
}

// InOrder returns bytes whose order is that of String.compareTo: each UTF-16 unit by itself, as UTF-8.
func InOrder(text []byte) []byte {
	if wtf8.IsBasic(text) {
		return text
	}
	key := make([]byte, 0, len(text)*3/2)
	for {
		var n int
		if key, n = wtf8.AppendUnits(key, text, "\x00"); n == len(text) {
			return key
		}
		key, text = utf8.AppendRune(key, utf8.RuneError), text[n+1:]
	}
}

// UTFInOrder is InOrder of the string in a payload of writeUTF.
func UTFInOrder(payload []byte) []byte {
	if wtf8.IsBasic(payload) {
		return payload
	}
	text, _ := DecodeUTF(payload) // a key that is malformed may sort anywhere
	return InOrder(text)
}

// AppendTerminated appends text with 00 ff for each zero byte, and 00 00 at its end.
func AppendTerminated(b, text []byte) []byte {
	for {
		zero := bytes.IndexByte(text, 0)
		if zero < 0 {
			return append(append(b, text...), 0, 0)
		}
		b, text = append(append(b, text[:zero]...), 0, 0xff), text[zero+1:]
	}
}

// Hash is String.hashCode.
func Hash(text []byte) int32 {
	hash, i := hashASCII(text)
	for i < len(text) {
		c := rune(text[i])
		if c < utf8.RuneSelf {
			hash, i = 31*hash+c, i+1
			continue
		}
		// The next two cases are only faster than Decode.
		if 0xc2 <= c && c < 0xe0 && i+1 < len(text) && text[i+1]^0x80 < 0x40 {
			hash, i = 31*hash+(c&0x1f<<6|rune(text[i+1]^0x80)), i+2
			continue
		}
		if 0xe1 <= c && c < 0xf0 && i+2 < len(text) && (text[i+1]^0x80)|(text[i+2]^0x80) < 0x40 {
			hash, i = 31*hash+(c&0x0f<<12|rune(text[i+1]^0x80)<<6|rune(text[i+2]^0x80)), i+3
			continue
		}
		c, size := wtf8.Decode(text[i:])
		switch size {
		case 0:
			c, size = utf8.RuneError, 1
		case utf8.UTFMax:
			high, low := utf16.EncodeRune(c)
			hash, c = 31*hash+high, low
		}
		hash, i = 31*hash+c, i+size
	}
	return hash
}

// hashASCII is Hash of the n bytes, in whole words of ASCII, that text starts with.
func hashASCII(text []byte) (hash int32, n int) {
	const pow8 = 31 * 31 * 31 * 31 * 31 * 31 * 31 * 31 % (1 << 32)
	power := uint32(1)
	for len(text)-n >= 8 && binary.LittleEndian.Uint64(text[n:])&0x8080808080808080 == 0 {
		n, power = n+8, power*pow8
	}
	if n == 0 {
		return 0, 0
	}
	return codec.HashBytes(text[:n]) - int32(power), n // HashBytes starts from 1
}
