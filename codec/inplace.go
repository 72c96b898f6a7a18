package codec

import (
	"bufio"
	"bytes"
	"io"
	"strings"
)

// Encode and Decode take a leaf straight to and from the standard library's buffers. The
// calls are to concrete types, which keeps the bytes on the stack and needs no pool.

// shortLeaf is the size of the longest leaf that goes through the stack.
const shortLeaf = 128

// decodeAtHand is Decode if v is a leaf that src holds whole. If not, it consumes nothing.
func decodeAtHand(src io.Reader, v Writable) bool {
	if leafID(v) == 0 {
		return false
	}
	var n int
	// No call here can fail, as each stays within the bytes that src holds.
	switch src := src.(type) {
	case *bytes.Buffer:
		if n = consumeLeaf(src.Bytes(), v); n > 0 {
			src.Next(n)
		}
	case *bufio.Reader:
		held, _ := src.Peek(src.Buffered())
		if n = consumeLeaf(held, v); n > 0 {
			_, _ = src.Discard(n - 1)
			_, _ = src.ReadByte() // which UnreadByte can undo, as it can a Read
		}
	case *bytes.Reader:
		var room [shortLeaf]byte
		got, _ := src.Read(room[:])
		n = max(consumeLeaf(room[:got], v), 0)
		_, _ = src.Seek(int64(n-got), io.SeekCurrent)
	case *strings.Reader:
		var room [shortLeaf]byte
		got, _ := src.Read(room[:])
		n = max(consumeLeaf(room[:got], v), 0)
		_, _ = src.Seek(int64(n-got), io.SeekCurrent)
	}
	return n > 0
}

// encodeAtHand is Encode if v is a short leaf and dst has room for it. The bytes are not
// built in the spare capacity of dst, where those of v may lie.
func encodeAtHand(dst io.Writer, v Writable) (done bool, err error) {
	if !isShortLeaf(v) {
		return false, nil
	}
	var room [shortLeaf]byte
	switch dst := dst.(type) {
	case *bytes.Buffer:
		b, _ := appendLeaf(room[:0], v)
		_, err = dst.Write(b)
		return true, err
	case *bufio.Writer:
		if b, _ := appendLeaf(room[:0], v); len(b) <= dst.Available() {
			_, err = dst.Write(append(dst.AvailableBuffer(), b...))
			return true, err
		}
	}
	return false, nil
}

func isShortLeaf(v Writable) bool {
	switch v := v.(type) {
	case *Text:
		return len(*v) <= shortLeaf-MaxVLongSize
	case *BytesWritable:
		return len(*v) <= shortLeaf-MaxVLongSize
	}
	return leafID(v) != 0
}
