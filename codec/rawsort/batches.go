package rawsort

import "context"

const batchSize = 1 << 20

// A source puts records in out, in order.
type source func(out *batches) error

// batches carries records from the goroutine that finds their order to the one
// that writes them, so that the two work at once.
type batches struct {
	filling, sent []byte
	// full has no buffer: once a send ends, the receiver is done with the batch before.
	full chan []byte
	ctx  context.Context
}

// reserve makes room for records of the given size in all, or as much as is of use.
func (b *batches) reserve(size int) {
	b.filling = make([]byte, 0, min(size, batchSize))
	if size >= batchSize {
		b.sent = make([]byte, 0, batchSize)
	}
}

// pipe runs from on a new goroutine and gives its records to sink, many at a time.
func (b *batches) pipe(ctx context.Context, from source, sink func(batch []byte) error) error {
	ctx, cancel := context.WithCancel(ctx)
	if b.filling == nil {
		b.reserve(batchSize)
	}
	b.ctx, b.full = ctx, make(chan []byte)
	var err error
	go func() {
		defer close(b.full)
		if err = from(b); err == nil {
			err = b.flush()
		}
	}()
	defer func() {
		// Even if sink panics, the source must stop before its memory is freed.
		cancel()
		for range b.full {
			continue
		}
	}()
	for batch := range b.full {
		if err := sink(batch); err != nil {
			return err
		}
	}
	return err
}

// put passes on one record, whose memory the caller may then reuse.
func (b *batches) put(r record) error {
	if len(r) > cap(b.filling)-len(b.filling) {
		return b.putInNext(r)
	}
	b.filling = append(b.filling, r...)
	return nil
}

func (b *batches) putInNext(r record) error {
	if err := b.flush(); err != nil {
		return err
	}
	if len(r) <= batchSize {
		b.filling = append(b.filling, r...)
		return nil
	}
	if err := b.send(r); err != nil {
		return err
	}
	return b.send(nil)
}

func (b *batches) flush() error {
	err := b.send(b.filling)
	b.filling, b.sent = b.sent[:0], b.filling
	return err
}

func (b *batches) send(batch []byte) error {
	if err := b.ctx.Err(); err != nil {
		return err
	}
	b.full <- batch
	return nil
}
