package filesort

import (
	"cmp"
	"runtime"

	"github.com/gowritable/writable/codec/compress"
	"github.com/gowritable/writable/codec/rawsort"
	"github.com/gowritable/writable/codec/seqfile"
)

// The process may take a quarter more than Memory, and 32 MiB. Most of those go
// to the runtime and to buffers of a fixed size, and the rest to compression.
const (
	fixedAllowance = 12 << 20
	maxCodecs      = 8
)

// What one goroutine that compresses or decompresses holds, in blocks and tables.
const (
	codecMemory = 7 << 20
	zstdMemory  = 14 << 20 // compressing
	bzip2Memory = 22 << 20 // compressing
)

func writerMemory(output seqfile.Header) int64 {
	switch output.Codec {
	case compress.Zstd.JavaClass():
		return zstdMemory
	case compress.BZip2.JavaClass():
		return bzip2Memory
	}
	return codecMemory
}

func (j *job) allowance() int64 { return j.Memory/4 + fixedAllowance }

// codecs returns how many goroutines of the given size fit in room.
func (j *job) codecs(room, size int64) int {
	return min(cmp.Or(j.Workers, runtime.GOMAXPROCS(0)), int(min(max(1, room/size), maxCodecs)))
}

// shareMemory sets the writer's goroutines, and returns the memory that is left
// for records. A hungry codec is also a slow one, and so may have half of theirs.
func (j *job) shareMemory(output seqfile.Header) (records int64) {
	size := writerMemory(output)
	if size == codecMemory || j.Write.StoredValues {
		j.Write.Workers = cmp.Or(j.Write.Workers, j.codecs(j.allowance(), codecMemory))
		return j.Memory
	}
	j.Write.Workers = cmp.Or(j.Write.Workers, j.codecs(j.allowance()+j.Memory/2, size))
	borrowed := min(max(0, int64(j.Write.Workers)*size-j.allowance()), j.Memory/2)
	return max(j.Memory-borrowed, rawsort.MinMemory)
}

// makeRoom takes from the records' memory what the copies of a record or block
// of the given size need beyond the allowance. It leaves them a quarter, and
// enough to merge two runs of the given record.
func (j *job) makeRoom(size, record int64, input seqfile.Header) error {
	excess := j.copiesOf(size, input) - j.allowance()
	if excess <= 0 {
		return nil
	}
	step := j.recordMemory / 8 // so that it happens only a few times
	return j.sorter.Shrink(max(j.recordMemory-min(excess/step+1, 6)*step, 2*record+rawsort.MinMemory))
}

// copiesOf returns the most that the reader and the writer hold, garbage included,
// for records or blocks of the given size. They keep fewer large ones in flight.
func (j *job) copiesOf(size int64, input seqfile.Header) int64 {
	if input.Compression == seqfile.None && j.out.header.Compression == seqfile.None {
		return 2 * size
	}
	const inFlight = 64 << 20
	workers := int64(max(j.Read.Workers, j.Write.Workers))
	return min(4*(workers+1)*size, 12*size+inFlight)
}
