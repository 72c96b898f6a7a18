package records

import (
	"context"
	"io"
	"runtime"
	"sync"
)

const (
	// maxWorkers is about as many as one reader and one writer can keep busy.
	maxWorkers = 8
	// hugeBatch is the size from which a batch is worked on alone, with no fill until it is
	// delivered, so that huge records cost their memory once and not once for each worker.
	hugeBatch = 2 << 20
)

// A worker takes one batch after another through three steps.
type worker interface {
	// fill takes the next batch from the input, one worker at a time. It returns the
	// batch's size and whether more may follow. A failure waits for deliver.
	fill() (size int, more bool)
	// convert runs beside the steps of other workers.
	convert()
	// deliver passes the result on, one worker at a time and in the order of fill.
	deliver() error
}

// workerCount is one more than the cores, as a worker is often waiting for its turn.
func workerCount() int {
	if cores := runtime.GOMAXPROCS(0); cores > 1 {
		return min(cores+1, maxWorkers)
	}
	return 1
}

// A pipeline keeps each batch on one goroutine, and so in one core's cache, from
// input to output.
type pipeline struct {
	ctx       context.Context
	stop      context.CancelCauseFunc
	newWorker func() worker

	input     sync.Mutex    // held during fill, and guards the next two
	exhausted bool          // the last batch has been taken
	delivered chan struct{} // closed when the batch last taken has been delivered

	output sync.Mutex // held during deliver
}

// runPipeline runs workers until the input ends, a delivery fails or ctx is done. No
// delivery happens after it returns. It does not wait for a fill, which may be blocked
// on a pipe; release is called once none can be running.
func runPipeline(ctx context.Context, workers int, newWorker func() worker, release func()) error {
	p := &pipeline{newWorker: newWorker, delivered: make(chan struct{})}
	p.ctx, p.stop = context.WithCancelCause(ctx)
	close(p.delivered)
	var running sync.WaitGroup
	for range workers {
		running.Go(p.work)
	}
	go func() {
		running.Wait()
		release()
		p.stop(io.EOF)
	}()
	<-p.ctx.Done()
	p.output.Lock()
	defer p.output.Unlock()
	if err := context.Cause(p.ctx); err != io.EOF {
		return err
	}
	return nil
}

func (p *pipeline) work() {
	w, wasHuge := p.newWorker(), false
	p.input.Lock()
	defer p.input.Unlock()
	for !p.exhausted && p.ctx.Err() == nil {
		size, more := w.fill()
		previous, mine := p.delivered, make(chan struct{})
		p.exhausted, p.delivered = !more, mine
		huge := size >= hugeBatch
		if !huge {
			p.input.Unlock()
		}
		w.convert()
		<-previous
		p.deliver(w)
		close(mine)
		runtime.Gosched() // The next in turn is now queued behind this worker, and the output idles until it runs.
		if !huge {
			if wasHuge {
				w = p.newWorker() // lets go of the huge buffers
			}
			p.input.Lock()
		}
		wasHuge = huge
	}
}

func (p *pipeline) deliver(w worker) {
	p.output.Lock()
	defer p.output.Unlock()
	if p.ctx.Err() == nil {
		if err := w.deliver(); err != nil {
			p.stop(err)
		}
	}
}
