// Package crcfile reads and writes the checksum sidecars that Hadoop's local
// file system keeps beside files: a header, then a CRC-32 for each chunk.
package crcfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"path/filepath"
)

const (
	magic            = "crc\x00"
	headerSize       = 8
	sumSize          = 4
	defaultChunkSize = 512
	maxChunkSize     = 16 << 20
	pageSize         = 8 << 10 // sums are read and written this many bytes at a time
)

// ErrMismatch reports a file that is not what its sidecar describes.
var ErrMismatch = errors.New("checksum mismatch")

// Name returns the name of the sidecar of path.
func Name(path string) string {
	dir, name := filepath.Split(path)
	return dir + "." + name + ".crc"
}

// A Writer writes the sidecar of the data that is written to it.
type Writer struct {
	sidecar io.Writer
	sums    []byte
	sum     uint32
	filled  int // bytes of the current chunk in sum
}

// NewWriter returns a Writer to sidecar.
func NewWriter(sidecar io.Writer) *Writer {
	return &Writer{sidecar: sidecar, sums: binary.BigEndian.AppendUint32([]byte(magic), defaultChunkSize)}
}

// Write implements io.Writer.
func (w *Writer) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		n := min(len(rest), defaultChunkSize-w.filled)
		w.sum = crc32.Update(w.sum, crc32.IEEETable, rest[:n])
		if rest, w.filled = rest[n:], w.filled+n; w.filled == defaultChunkSize {
			w.endChunk()
		}
	}
	if len(w.sums) >= pageSize {
		if err := w.flush(); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

// Finish writes the rest of the sidecar, after the last Write.
func (w *Writer) Finish() error {
	if w.filled > 0 {
		w.endChunk()
	}
	return w.flush()
}

func (w *Writer) endChunk() {
	w.sums = binary.BigEndian.AppendUint32(w.sums, w.sum)
	w.sum, w.filled = 0, 0
}

func (w *Writer) flush() error {
	_, err := w.sidecar.Write(w.sums)
	w.sums = w.sums[:0]
	return err
}

// A Reader reads a file, and gives out only bytes that match the sidecar.
type Reader struct {
	// OnMismatch, if set, is told of each range that does not match, and
	// the range is then read like any other.
	OnMismatch func(start, end int64, err error)

	data, sidecar *io.SectionReader
	name          string
	chunkSize     int64
	pos           int64
	page          []byte // sums, from that of chunk number firstSum
	firstSum      int64
	chunk         []byte
}

// NewReader returns a Reader of data. Its errors call the sidecar name.
func NewReader(data, sidecar *io.SectionReader, name string) (*Reader, error) {
	var header [headerSize]byte
	n, err := sidecar.ReadAt(header[:], 0)
	if n < headerSize && !errors.Is(err, io.EOF) {
		return nil, err
	}
	chunkSize := int64(binary.BigEndian.Uint32(header[len(magic):]))
	if n < headerSize || string(header[:len(magic)]) != magic || chunkSize == 0 || chunkSize > maxChunkSize {
		return nil, fmt.Errorf("%w: %s is not a checksum file; delete it to read the data unchecked", ErrMismatch, name)
	}
	return &Reader{data: data, sidecar: sidecar, name: name, chunkSize: chunkSize}, nil
}

// Seek implements io.Seeker, from the start only.
func (r *Reader) Seek(offset int64, whence int) (int64, error) {
	if whence != io.SeekStart || offset < 0 {
		return r.pos, errors.ErrUnsupported
	}
	r.pos = offset
	return offset, nil
}

// Read implements io.Reader.
func (r *Reader) Read(p []byte) (n int, err error) {
	size := r.data.Size()
	if r.pos >= size {
		if r.sidecar.Size() > headerSize+(size+r.chunkSize-1)/r.chunkSize*sumSize {
			return 0, fmt.Errorf("%w: the file is shorter than %s says", ErrMismatch, r.name)
		}
		return 0, io.EOF
	}
	if skip := r.pos % r.chunkSize; skip == 0 && int64(len(p)) >= r.chunkSize {
		n, err = r.readChunks(p[:len(p)-len(p)%int(r.chunkSize)], r.pos)
	} else {
		if r.chunk == nil {
			r.chunk = make([]byte, r.chunkSize)
		}
		n, err = r.readChunks(r.chunk, r.pos-skip)
		n = copy(p, r.chunk[min(int(skip), n):n])
	}
	r.pos += int64(n)
	return n, err
}

// readChunks reads whole chunks, and returns how many bytes are sound.
func (r *Reader) readChunks(p []byte, offset int64) (int, error) {
	p = p[:min(int64(len(p)), r.data.Size()-offset)]
	if err := readFull(r.data, p, offset); err != nil {
		return 0, err
	}
	for done := 0; done < len(p); done += int(r.chunkSize) {
		chunk, start := p[done:min(done+int(r.chunkSize), len(p))], offset+int64(done)
		ok, err := r.matches(chunk, start/r.chunkSize)
		if err != nil {
			return done, err
		}
		if !ok {
			end := start + int64(len(chunk))
			err := fmt.Errorf("%w: bytes %d to %d differ from %s", ErrMismatch, start, end-1, r.name)
			if r.OnMismatch == nil {
				return done, err
			}
			r.OnMismatch(start, end, err)
		}
	}
	return len(p), nil
}

func (r *Reader) matches(chunk []byte, number int64) (bool, error) {
	at := (number - r.firstSum) * sumSize
	if at < 0 || at+sumSize > int64(len(r.page)) {
		offset := headerSize + number*sumSize
		n := int(min(r.sidecar.Size()-offset, pageSize))
		if n < sumSize {
			return false, nil
		}
		r.page, r.firstSum, at = append(r.page[:0], make([]byte, n)...), number, 0
		if err := readFull(r.sidecar, r.page, offset); err != nil {
			r.page = r.page[:0]
			return false, err
		}
	}
	return crc32.ChecksumIEEE(chunk) == binary.BigEndian.Uint32(r.page[at:]), nil
}

func readFull(r io.ReaderAt, p []byte, offset int64) error {
	n, err := r.ReadAt(p, offset)
	if n == len(p) {
		return nil
	}
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
