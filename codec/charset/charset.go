// Package charset converts Text that is not UTF-8, such as GBK, by the name of
// its character set. It never replaces a character: what does not convert is an error.
package charset

import (
	"bytes"
	"fmt"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/transform"

	"github.com/gowritable/writable/codec/internal/wtf8"
)

// Charset is a character set. It is safe for concurrent use.
type Charset struct {
	name               string
	decoders, encoders sync.Pool // of *converter
}

// Lookup finds a character set by its IANA name or alias, or else by its label on
// the web, in any letter case: "GBK", "Shift_JIS", "latin1", "cp1252".
func Lookup(name string) (*Charset, error) {
	found, err := ianaindex.IANA.Encoding(name)
	if err != nil || found == nil {
		found, err = htmlindex.Get(name)
	}
	if err != nil || found == encoding.Replacement {
		return nil, fmt.Errorf("unknown character set %q: use an IANA name such as GBK or ISO-8859-1", name)
	}
	c := &Charset{name: name}
	c.decoders.New = func() any { return &converter{Transformer: found.NewDecoder()} }
	c.encoders.New = func() any { return &converter{Transformer: found.NewEncoder()} }
	return c, nil
}

// A converter has a buffer of its own, as callers may convert a text into its own memory.
type converter struct {
	transform.Transformer
	out []byte
}

func (c *converter) convert(text []byte) (err error) {
	c.out, _, err = transform.Append(c, c.out[:0], text)
	return err
}

// Decode appends text, which is in this character set, to dst as UTF-8.
func (c *Charset) Decode(dst, text []byte) ([]byte, error) {
	decoder := c.decoders.Get().(*converter)
	defer c.decoders.Put(decoder)
	err := decoder.convert(text)
	if err == nil && bytes.Contains(decoder.out, []byte(string(utf8.RuneError))) {
		// The decoder's sign of bad input, unless the text really holds that character.
		if again, encodeErr := c.Encode(nil, decoder.out); encodeErr != nil || !bytes.Equal(again, text) {
			err = encoding.ErrInvalidUTF8
		}
	}
	if err != nil {
		return dst, fmt.Errorf("the text is not valid %s", c.name)
	}
	return append(dst, decoder.out...), nil
}

// Encode appends text, which is UTF-8, to dst in this character set.
func (c *Charset) Encode(dst, text []byte) ([]byte, error) {
	if !wtf8.Valid(text) {
		return dst, fmt.Errorf("the text to convert to %s is not UTF-8", c.name)
	}
	encoder := c.encoders.Get().(*converter)
	defer c.encoders.Put(encoder)
	if encoder.convert(text) != nil {
		return dst, fmt.Errorf("the text has a character that %s lacks", c.name)
	}
	return append(dst, encoder.out...), nil
}
