package compress

import (
	"sync"
	"weak"
)

// A pool keeps only as many coders as have been in use at once. A sync.Pool keeps
// one for each core that a goroutine has visited, at several MiB each.
type pool[T any] struct {
	mu   sync.Mutex
	idle weak.Pointer[[]*T]
	// recent keeps idle from the garbage collector until it falls out of use.
	recent sync.Pool
}

// get returns an idle coder, or a zero one.
func (p *pool[T]) get() (coder *T) {
	p.mu.Lock()
	defer p.mu.Unlock()
	idle := p.idle.Value()
	if idle == nil || len(*idle) == 0 {
		return new(T)
	}
	last := len(*idle) - 1
	coder, (*idle)[last] = (*idle)[last], nil
	*idle = (*idle)[:last]
	return coder
}

func (p *pool[T]) put(coder *T) {
	p.mu.Lock()
	defer p.mu.Unlock()
	idle := p.idle.Value()
	if idle == nil {
		idle = new([]*T)
		p.idle = weak.Make(idle)
	}
	*idle = append(*idle, coder)
	p.recent.Get()
	p.recent.Put(idle)
}
