package seqfile

import (
	"io"
	"slices"
	"sync"
)

// readAheadBytes bounds the decoded size of the batches in flight, going by
// the size of the last one.
const readAheadBytes = 24 << 20

// A readAhead is the batches that follow the current one, oldest first. All
// input is read on the caller's goroutine.
type readAhead struct {
	runner  runner
	workers int
	depth   int // how many to keep in flight; for a stream or a small file, 0 at first
	queue   []*batch
	free    []*batch
	ended   bool // the framer has no more to give
}

// batches outlive their Readers, as fresh memory costs more than decoding into it.
var batches = sync.Pool{New: func() any { return new(batch) }}

func (a *readAhead) release() {
	for _, b := range a.free {
		if b.records.capacity()+cap(b.stored) <= maxPooled {
			batches.Put(b)
		}
	}
	a.free = nil
}

// nextBatch makes the next decoded records current. It returns io.EOF at the end.
func (r *Reader) nextBatch() error {
	for {
		b := r.batch
		switch {
		case b == nil:
			r.batch = r.takeBatch()
		case b.bad != nil:
			f := &b.frames[b.next]
			if err := r.skip(Damage{f.offset, f.end, b.bad}); err != nil {
				return err
			}
			b.next++
			b.decodeRound()
		case b.next < len(b.frames):
			b.decodeRound()
		case b.after.Err == io.EOF:
			return io.EOF
		default:
			if b.after.Err != nil {
				if err := r.skip(b.after); err != nil {
					return err
				}
			}
			r.recycle(b)
			continue
		}
		if r.left, r.at = r.batch.count(), (cursor{}); r.left > 0 {
			r.reportDamage()
			return nil
		}
	}
}

func (r *Reader) recycle(b *batch) {
	a := &r.ahead
	if a.workers > 1 {
		a.depth = max(1, min(a.workers, readAheadBytes/(b.records.size()+len(b.stored)+1)))
	}
	if r.batch = nil; len(a.free)+len(a.queue) <= a.depth {
		a.free = append(a.free, b)
	}
}

// takeBatch returns the next batch, with its first round decoded.
func (r *Reader) takeBatch() *batch {
	a := &r.ahead
	if a.depth == 0 {
		b := r.cutBatch()
		b.decodeRound()
		return b
	}
	for len(a.queue) <= a.depth && !a.ended || len(a.queue) == 0 {
		b := r.cutBatch()
		a.runner.start(task{b, &b.done})
		a.queue = append(a.queue, b)
	}
	b := a.queue[0]
	a.queue = slices.Delete(a.queue, 0, 1)
	b.done.Wait()
	return b
}

// cutBatch takes the next frames out of the window.
func (r *Reader) cutBatch() *batch {
	var b *batch
	if free := r.ahead.free; len(free) > 0 {
		b, r.ahead.free = free[len(free)-1], free[:len(free)-1]
	} else {
		b = batches.Get().(*batch)
		if b.decompressor, b.judged = r.decompressor, nil; r.salvage != nil {
			b.judged = new(r.in.header)
		}
	}
	b.stored, b.frames, b.next, b.after = b.stored[:0], b.frames[:0], 0, Damage{}
	for len(b.stored)+len(b.frames)*recordHeaderSize < batchSize {
		b.frames = append(b.frames, frame{})
		f := &b.frames[len(b.frames)-1]
		if fault := r.nextFrame(f); fault.Err != nil {
			b.frames, b.after = b.frames[:len(b.frames)-1], fault
			r.ahead.ended = r.salvage == nil || !isDamage(fault.Err)
			break
		}
		if len(b.frames) == 1 && len(f.data) >= lastReadSize { // It fills most of the window.
			b.stored = r.in.swap(b.stored)
			return b
		}
		b.stored = append(b.stored, f.data...)
	}
	rest := b.stored
	for i := range b.frames {
		n := len(b.frames[i].data)
		b.frames[i].data, rest = rest[:n:n], rest[n:]
	}
	return b
}

// dropBatches waits for the batches in flight and forgets them.
func (r *Reader) dropBatches() {
	a := &r.ahead
	for _, b := range a.queue {
		b.done.Wait()
	}
	if a.free = append(a.free, a.queue...); r.batch != nil {
		a.free = append(a.free, r.batch)
	}
	r.batch, r.left, a.queue, a.depth, a.ended = nil, 0, a.queue[:0], 0, false
}
