package seqfile

import "github.com/gowritable/writable/codec/compress"

// A lender is a codec that is faster on many short streams if one goroutine has it to itself.
type lender interface {
	Borrow() (c compress.Codec, end func())
}

// borrow returns c for the use of one goroutine, until end is called.
func borrow(c compress.Codec) (_ compress.Codec, end func()) {
	if l, ok := c.(lender); ok {
		return l.Borrow()
	}
	return c, func() {}
}

// A rangeDecompressor is a codec with no checksum that can decompress a part of a
// stream alone: the bytes from up to to of its size, and some around them from start on.
type rangeDecompressor interface {
	DecompressRange(dst, src []byte, from, to, size int) (_ []byte, start int, err error)
}
