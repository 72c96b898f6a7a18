package seqfile

import (
	"slices"
	"sync"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/compress"
)

const (
	// queuedBytes bounds the records that wait for compression, however large
	// blocks and values are.
	queuedBytes = 16 << 20
	// minBlockRecords is how many records may share a block whatever its size,
	// which matters only when they take no bytes.
	minBlockRecords = 1 << 20
)

// A job is one block, or a batch of values, to compress.
type job struct {
	codec   compress.Codec
	block   bool
	records columns
	count   int
	// stored is the block's four streams; or the values' streams and lengths.
	stored columns
	err    error
	done   sync.WaitGroup
}

// jobs outlive their Writers, as fresh memory costs more than filling it.
var jobs = sync.Pool{New: func() any { return new(job) }}

func newJob(c compress.Codec, block bool) *job {
	j := jobs.Get().(*job)
	j.codec, j.block, j.count, j.err = c, block, 0, nil
	j.records.reset()
	return j
}

// run compresses the records.
func (j *job) run() {
	out := &j.stored
	out.reset()
	if size := len(j.records[values]); size > max(maxPooled, cap(out[values])) {
		out[values] = make([]byte, 0, size) // Each step of growing to a huge size would be garbage.
	}
	c, end := borrow(j.codec)
	defer end()
	if j.block {
		for i := 0; i < blockStreams && j.err == nil; i++ {
			out[i], j.err = c.Compress(out[i], j.records[i])
		}
	} else {
		var at cursor
		for i := 0; i < j.count && j.err == nil; i++ {
			key, value := at.next(&j.records)
			start := len(out[values])
			out[keys] = append(out[keys], key...)
			out[values], j.err = c.Compress(out[values], value)
			out.endRecord(len(key), len(out[values])-start)
		}
	}
	if j.err == nil && out.size() > largestSize {
		j.err = errTooLargeToWrite
	}
}

// A compressQueue is the jobs in flight, oldest first.
type compressQueue struct {
	filling *job
	full    int // the bytes of keys and values that complete a job
	most    int // and the number of records that does
	workers int
	queue   []*job
	queued  int // bytes
	free    []*job
}

func newCompressQueue(c compress.Codec, block bool, blockSize, workers int) compressQueue {
	q := compressQueue{filling: newJob(c, block), workers: workers, full: blockSize, most: max(blockSize, minBlockRecords)}
	if !block {
		q.full, q.most = batchSize, batchSize/recordHeaderSize
	}
	return q
}

func (q *compressQueue) stop() {
	if q.filling == nil {
		return
	}
	for _, j := range slices.Concat(q.queue, q.free, []*job{q.filling}) {
		if j.done.Wait(); j.records.capacity()+j.stored.capacity() <= maxPooled {
			jobs.Put(j)
		}
	}
	*q = compressQueue{}
}

// appendColumn is append with few steps up to the size of a block, as each step is fresh memory.
func appendColumn(column, p []byte) []byte {
	if len(p) > cap(column)-len(column) && len(column) < DefaultBlockSize/2 {
		column = slices.Grow(column, max(len(p), 3*len(column)))
	}
	return append(column, p...)
}

// endQueued completes the record whose key and value were just added to the job.
func (w *Writer) endQueued(keyLength, valueLength int) error {
	j := w.jobs.filling
	size := len(j.records[keys]) + len(j.records[values])
	if size > largestSize {
		return w.fail(errTooLargeToWrite)
	}
	j.records.endRecord(keyLength, valueLength)
	if j.count++; w.err != nil || size < w.jobs.full && j.count < w.jobs.most {
		return w.err
	}
	return w.submit()
}

// submit starts on the job being filled, and writes older ones to make room.
func (w *Writer) submit() error {
	q := &w.jobs
	j := q.filling
	if j.count == 0 {
		return nil
	}
	if q.workers == 1 {
		j.run()
		return w.writeJob(j)
	}
	w.runner.start(task{j, &j.done})
	q.queue, q.queued = append(q.queue, j), q.queued+j.records.size()
	for w.err == nil && (len(q.queue) > q.workers || len(q.queue) > 1 && q.queued > queuedBytes) {
		w.writeOldest()
	}
	if n := len(q.free); n > 0 {
		q.filling, q.free = q.free[n-1], q.free[:n-1]
	} else {
		q.filling = newJob(j.codec, j.block)
		for i, column := range j.records {
			q.filling.records[i] = slices.Grow(q.filling.records[i], min(len(column)+len(column)/16, queuedBytes))
		}
	}
	return w.err
}

func (w *Writer) writeOldest() {
	q := &w.jobs
	j := q.queue[0]
	j.done.Wait()
	q.queue, q.queued, q.free = slices.Delete(q.queue, 0, 1), q.queued-j.records.size(), append(q.free, j)
	_ = w.writeJob(j) // It sticks.
}

// drain writes every record that is waiting. The last job needs no goroutine,
// so a small file starts none.
func (w *Writer) drain() error {
	j := w.jobs.filling
	if w.err != nil || j == nil {
		return w.err
	}
	if j.count > 0 {
		j.run()
	}
	for w.err == nil && len(w.jobs.queue) > 0 {
		w.writeOldest()
	}
	if w.err == nil && j.count > 0 {
		return w.writeJob(j)
	}
	return w.err
}

// writeJob writes a compressed job, and empties it.
func (w *Writer) writeJob(j *job) error {
	var at cursor
	switch {
	case w.fail(j.err) != nil:
	case j.block:
		if w.onSeekPoint != nil {
			key, _ := at.next(&j.records)
			w.onSeekPoint(w.count, w.out.offset(), key)
		}
		w.count += int64(j.count)
		w.out.buf = codec.AppendVInt(appendSync(w.out.buf, w.marker), int32(j.count))
		for _, stream := range j.stored {
			w.out.buf = codec.AppendVInt(w.out.buf, int32(len(stream)))
			if w.err = w.out.add(stream); w.err != nil {
				break
			}
		}
	default:
		for i := 0; i < j.count && w.err == nil; i++ {
			w.err = w.writeRecord(at.next(&j.stored))
		}
	}
	j.records.reset()
	j.count = 0
	return w.err
}
