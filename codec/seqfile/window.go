package seqfile

import (
	"errors"
	"io"
	"math"
	"sync"

	"github.com/gowritable/writable/codec"
)

// Reads start small, for tiny files and look-ups, and double up to a size that
// still fits the processor's cache.
const (
	firstReadSize = 4 << 10
	lastReadSize  = 128 << 10
	maxEmptyReads = 100
)

// A window is the buffered part of the input.
type window struct {
	buf      []byte
	pos      int   // the first unread byte of buf
	base     int64 // the offset of buf[0]
	src      io.Reader
	size     int64 // of the input, which then is an io.Seeker; -1 for a stream
	readSize int
	err      error   // what ended src
	pooled   *[]byte // where buf goes back to
}

// buffers outlive their windows, as fresh memory costs more than reading a small file.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (w *window) borrowBuffer() {
	w.pooled = buffers.Get().(*[]byte)
	w.buf, *w.pooled = (*w.pooled)[:0], nil
}

func (w *window) returnBuffer() {
	if w.pooled != nil && cap(w.buf) <= maxPooled {
		*w.pooled = w.buf
		buffers.Put(w.pooled)
	}
	w.buf, w.pos, w.base, w.pooled = nil, 0, w.offset(), nil
}

// swap gives away the buffer with what has been read, and goes on in spare.
func (w *window) swap(spare []byte) (old []byte) {
	old = w.buf
	w.buf, w.pos, w.base = append(spare[:0], w.unread()...), 0, w.offset()
	return old
}

func (w *window) offset() int64  { return w.base + int64(w.pos) }
func (w *window) unread() []byte { return w.buf[w.pos:] }

// fill makes n unread bytes available, or reports that there are fewer.
func (w *window) fill(n int) bool { return len(w.buf)-w.pos >= n || w.read(n) }

// shortfall returns why fill failed.
func (w *window) shortfall() error {
	if w.err == nil || w.err == io.EOF {
		return errTruncated
	}
	return w.err
}

func (w *window) read(n int) bool {
	if w.size >= 0 && n > lastReadSize && int64(n) > w.size-w.offset() {
		return false
	}
	if w.pos > 0 {
		w.base += int64(w.pos)
		w.buf, w.pos = w.buf[:copy(w.buf, w.unread())], 0
	}
	for empty := 0; len(w.buf) < n && w.err == nil; {
		have := len(w.buf)
		w.readSize = max(w.readSize, firstReadSize)
		more := max(n-have, w.readSize)
		switch room := cap(w.buf) - have; {
		case w.size >= 0:
			more = int(min(int64(more), max(w.size-w.base-int64(have), 1)))
		case room >= min(n-have, w.readSize):
			more = min(more, room)
		default: // n may be a damaged length, so memory follows the bytes that really come.
			more = min(more, max(have, w.readSize))
		}
		if have+more > cap(w.buf) {
			w.buf = append(make([]byte, 0, have+more+min(more/8, lastReadSize)), w.buf...)
		}
		var got int
		got, w.err = w.src.Read(w.buf[have : have+more])
		w.buf = w.buf[:have+got]
		if got >= w.readSize/2 {
			w.readSize = min(2*w.readSize, lastReadSize)
		}
		if empty++; got > 0 {
			empty = 0
		} else if empty == maxEmptyReads && w.err == nil {
			w.err = io.ErrNoProgress
		}
	}
	return len(w.buf) >= n
}

var errNoSeek = errors.New("cannot go back in a stream")

// seek moves to offset, or to the end of a stream that is shorter.
func (w *window) seek(offset int64) error {
	for w.size < 0 && offset > w.base+int64(len(w.buf)) {
		if w.pos = len(w.buf); !w.read(1) {
			return nil
		}
	}
	if at := offset - w.base; at >= 0 && at <= int64(len(w.buf)) {
		w.pos = int(at)
		return nil
	}
	if w.size < 0 {
		return errNoSeek
	}
	w.buf, w.pos, w.base, w.readSize = w.buf[:0], 0, offset, 0
	_, w.err = w.src.(io.Seeker).Seek(offset, io.SeekStart)
	return w.err
}

// peekLength reads a VInt that must not be negative, at bytes past the
// position, and returns it with its size.
func (w *window) peekLength(at int) (length, size int, err error) {
	if at > math.MaxInt-codec.MaxVLongSize || !w.fill(at+1) || !w.fill(at+codec.DecodeVIntSize(w.unread()[at])) {
		return 0, 0, w.shortfall()
	}
	v, n := codec.ConsumeVInt(w.unread()[at:])
	if n < 0 || v < 0 {
		return 0, 0, corruptf("a length or count is out of range")
	}
	return int(v), n, nil
}
