package seqfile

import (
	"errors"
	"fmt"
	"io"
)

// A searcher is what a Reader keeps between calls of Search.
type searcher struct {
	cache  *blockCache // made when first needed
	budget int
	value  []byte // the value found in a Record file
	skip   int    // the records of the next block that Next must pass over
	closed bool
}

// Search moves to the first record, from offset on, whose key is not less than
// target, and reports whether there is one. That record is then current, Count
// starts again from it, and Next goes on after it. The keys must be in the
// order of compare, and offset must be 0 or where a record, block or sync marker
// starts. If the record is expected before the offset end, saying so saves
// reads; otherwise give 0.
//
// Search needs a Reader from Open or NewReaderAt, with no Split or OnDamage. It
// clears an earlier error. Most callers want package mapfile instead.
func (r *Reader) Search(offset, end int64, target []byte, compare func(a, b []byte) int) bool {
	return r.seekKey(offset, end, target, compare, false)
}

// Find is Search for a key equal to target. If there is none it decompresses
// no value, and leaves the Reader with no more records.
func (r *Reader) Find(offset, end int64, target []byte, compare func(a, b []byte) int) bool {
	return r.seekKey(offset, end, target, compare, true)
}

func (r *Reader) seekKey(offset, end int64, target []byte, compare func(a, b []byte) int, exact bool) bool {
	switch {
	case r.search.closed:
		return r.stop(errClosed)
	case r.in.size < 0 || r.salvage != nil || r.in.splitEnd < r.in.size:
		return r.stop(errors.New("seqfile: Search needs a whole file that can be read at any offset"))
	}
	r.restart()
	if r.search.skip = 0; offset == 0 {
		offset = r.in.headerEnd
	}
	if offset < r.in.headerEnd || offset > r.in.size {
		return r.stop(r.errorAt(offset, 1, fmt.Errorf("%w: the offset is outside the records", ErrCorrupt)))
	}
	if r.decompressor.blocks {
		return r.searchBlocks(offset, target, compare, exact)
	}
	if err := r.in.seek(offset); err != nil {
		return r.stop(r.frameError(err))
	}
	if end > offset {
		r.in.readSize = int(min(end-offset+firstReadSize/8, lastReadSize))
	}
	// Keys are not compressed, so pass over records as they are stored.
	decompress := r.decompressor
	r.decompressor.codec, r.inPlace = nil, uint32(r.in.limit)
	found := r.Next()
	for found && compare(r.key, target) < 0 {
		found = r.Next()
	}
	if r.decompressor = decompress; !found {
		return false
	}
	if exact && compare(r.key, target) != 0 {
		return r.stop(io.EOF)
	}
	if r.count = 1; r.batched() {
		var err error
		if r.search.value, err = decompress.expand(r.search.value[:0], r.value, r.in.limit); err != nil {
			return r.stop(r.Wrap(err))
		}
		r.value, r.inPlace = r.search.value, 0
	}
	return true
}

func (r *Reader) searchBlocks(offset int64, target []byte, compare func(a, b []byte) int, exact bool) bool {
	for {
		b, err := r.block(offset)
		if err == io.EOF {
			return r.stop(err)
		} else if err != nil {
			return r.stop(r.errorAt(offset, 1, err))
		}
		index, key, start, end := b.find(target, compare)
		if index == b.count {
			offset = b.end
			continue
		}
		if exact && compare(key, target) != 0 {
			return r.stop(io.EOF)
		}
		value, err := r.cachedValue(b, start, end)
		if err == nil {
			err = r.in.seek(b.offset)
		}
		if err != nil {
			return r.stop(r.errorAt(b.offset, 1, err))
		}
		r.key, r.value, r.offset, r.count, r.search.skip = key, value, b.offset, 1, index+1
		return true
	}
}
