package seqfile

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
)

// A sync entry is an escape, where a record would have its length, and then the
// file's marker. Every block starts with one.
const (
	syncEscape = math.MaxUint32
	escapeSize = 4
	markerSize = 16
	syncSize   = escapeSize + markerSize
	// A record starts with its length and that of its key.
	recordHeaderSize = 8
)

// A frame is one record or block as it is stored.
type frame struct {
	offset, end int64
	data        []byte // a key and its value, or what follows a block's sync entry
	keyLength   int    // of a record
}

// A framer cuts the body of a file into frames. It decompresses nothing.
type framer struct {
	window
	header    Header
	marker    []byte // nil in the oldest files
	headerEnd int64
	splitEnd  int64 // a sync entry from here on belongs to the next split
	limit     int
	syncEnd   int64 // where the last sync entry between records ended
}

// next cuts a frame, which stays valid until the window is next filled. It
// returns io.EOF at a clean end. After an error the position is the start of
// the frame or sync entry at fault.
func (f *framer) next(out *frame) error {
	for {
		if !f.fill(1) {
			if f.err != io.EOF {
				return f.shortfall()
			}
			return io.EOF
		}
		if !f.fill(escapeSize) {
			return f.shortfall()
		}
		escaped := binary.BigEndian.Uint32(f.unread()) == syncEscape && f.marker != nil
		switch {
		case !escaped && f.header.Compression != Block:
			return f.record(out)
		case !escaped:
			return f.badStart(corruptf("a block does not start with a sync marker"))
		case !f.fill(syncSize):
			return f.shortfall()
		case !bytes.Equal(f.unread()[escapeSize:syncSize], f.marker):
			return errMarker
		case f.offset() >= f.splitEnd:
			return io.EOF
		case f.header.Compression == Block && !f.syncFollows():
			return f.block(out)
		}
		f.pos += syncSize
		f.syncEnd = f.offset()
	}
}

// syncFollows reports whether the sync entry at the position is followed by
// another. No block starts so, as its count would be -1.
func (f *framer) syncFollows() bool {
	return f.fill(syncSize+escapeSize) && binary.BigEndian.Uint32(f.unread()[syncSize:]) == syncEscape
}

func (f *framer) record(out *frame) error {
	if !f.fill(recordHeaderSize) {
		return f.shortfall()
	}
	length, keyLength := recordLengths(f.unread())
	switch {
	case length > math.MaxInt32 || keyLength > length:
		return f.badStart(corruptf("a record of %d bytes with a key of %d", int32(length), int32(keyLength)))
	case int(length) > f.limit:
		return f.badStart(tooLarge("a record", f.limit))
	case length == 0:
		if err := f.header.checkEmptyRecord(); err != nil {
			return err
		}
	}
	return f.cut(out, recordHeaderSize, recordHeaderSize+int(length), int(keyLength))
}

// badStart returns err, unless what should start a frame is the start of a file,
// as it is when a job's parts are piped one after another.
func (f *framer) badStart(err error) error {
	if b := f.unread(); bytes.HasPrefix(b, []byte(magic)) && b[len(magic)] <= versionLatest {
		return corruptf("another SequenceFile starts here; files cannot be joined end to end")
	}
	return err
}

func recordLengths(b []byte) (record, key uint32) {
	both := binary.BigEndian.Uint64(b)
	return uint32(both >> 32), uint32(both)
}

// block cuts a sync entry, a count and four streams, each behind its length.
func (f *framer) block(out *frame) error {
	_, n, err := f.peekLength(syncSize)
	if err != nil {
		return err
	}
	size, left := syncSize+n, f.limit
	for range blockStreams {
		length, n, err := f.peekLength(size)
		if err != nil {
			return err
		}
		if left -= length; left < 0 {
			return tooLarge("a block", f.limit)
		}
		size += n + length
	}
	return f.cut(out, syncSize, size, 0)
}

func (f *framer) cut(out *frame, skip, size, keyLength int) error {
	if !f.fill(size) {
		return f.shortfall()
	}
	out.offset, out.data, out.keyLength = f.offset(), f.unread()[skip:size:size], keyLength
	f.pos += size
	out.end = f.offset()
	return nil
}

// findSync moves to the first sync entry from the position on. Like Hadoop it
// looks for the marker alone. If none starts before the offset end, it
// returns io.EOF, having moved at least that far or to the end of the input.
func (f *framer) findSync(end int64) error {
	for f.offset() < end {
		if !f.fill(syncSize) {
			if f.err != io.EOF {
				return f.shortfall()
			}
			f.pos = len(f.buf)
			break
		}
		if i := bytes.Index(f.unread()[escapeSize:], f.marker); i >= 0 && f.marker != nil {
			if f.pos += i; f.offset() < end {
				return nil
			}
			break
		}
		f.pos = len(f.buf) - (syncSize - 1)
	}
	return io.EOF
}

// enter moves from the end of the header to the first record of a split. The
// records after a sync entry belong to the split in which that entry starts,
// and those before the first to the split in which the header ends.
func (f *framer) enter(split Split) error {
	f.splitEnd = split.Start + min(split.Length, math.MaxInt64-split.Start)
	if split.Start <= f.headerEnd {
		if f.headerEnd >= f.splitEnd {
			return io.EOF
		}
		return nil
	}
	if f.size >= 0 && split.Start >= f.size {
		return io.EOF
	}
	if err := f.seek(split.Start); err != nil {
		return err
	}
	return f.findSync(f.splitEnd)
}
