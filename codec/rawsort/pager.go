package rawsort

import (
	"math"
	"runtime"
	"sync"
	"sync/atomic"
)

const (
	hugePage = 2 << 20
	// pagedAhead is how much memory a pager asks for at a time.
	pagedAhead = 8 * hugePage
)

// A pager takes a buffer's pages from the system, on another core, before the
// records reach them. Each must be cleared, and in a virtual machine that hands
// idle memory back to its host, getting them takes longer than the sort.
type pager struct {
	next    int // how full the buffer is when more are due
	stopped atomic.Bool
	running sync.WaitGroup
}

// advance starts on the next pages.
func (p *pager) advance(b *buffer, workers int) {
	if b.used < hugePage { // A small sort would not use them.
		p.next = hugePage
		return
	}
	memory, from := b.memory, b.used&^(hugePage-1)+hugePage
	if len(memory)-from < pagedAhead || workers == 1 || runtime.GOMAXPROCS(0) == 1 {
		p.next = math.MaxInt
		return
	}
	to := from + pagedAhead
	pairs := int(min(int64(2*pairSize*b.count)*int64(to>>10)/int64(b.used>>10), int64(len(memory))))
	p.next = to - 2*hugePage
	p.running.Go(func() {
		// Working towards the records, it seldom wants the same page as they do.
		for at := to - hugePage; at >= from && !p.stopped.Load(); at -= hugePage {
			populate(memory[at : at+hugePage])
		}
		for at := len(memory) &^ (hugePage - 1); at >= len(memory)-pairs+hugePage && !p.stopped.Load(); at -= hugePage {
			populate(memory[at-hugePage : at])
		}
	})
}

// stop ends the paging for good.
func (p *pager) stop() {
	p.next = math.MaxInt
	p.stopped.Store(true)
	p.running.Wait()
}
