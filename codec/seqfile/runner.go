package seqfile

import (
	"slices"
	"sync"
)

// A runner starts a goroutine for each task. That then ends, so an abandoned
// Reader or Writer leaks none. Results are needed in order but the scheduler
// favours the newest goroutine, so whichever runs next takes the oldest task.
type runner struct {
	mu      sync.Mutex
	waiting []task
	next    func() // runOldest, bound once so that starting it allocates nothing
}

type task struct {
	work interface{ run() }
	done *sync.WaitGroup
}

func (r *runner) start(t task) {
	if r.next == nil {
		r.next = r.runOldest
	}
	t.done.Add(1)
	r.mu.Lock()
	r.waiting = append(r.waiting, t)
	r.mu.Unlock()
	go r.next()
}

func (r *runner) runOldest() {
	r.mu.Lock()
	t := r.waiting[0]
	r.waiting = slices.Delete(r.waiting, 0, 1)
	r.mu.Unlock()
	defer t.done.Done()
	t.work.run()
}
