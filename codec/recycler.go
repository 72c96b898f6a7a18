package codec

import "slices"

// Recycler owns the values that a container reads into, and hands them out again
// on the next read. It never hands out one that the user put in the container.
type Recycler struct {
	lists []recycled
	hints [16]uint8 // for the low bits of a map's class id, the list that last served it
}

type recycled struct {
	class  *Class
	values []Writable
	used   int
}

// Recycle is for code that fills a container from something other than its bytes,
// such as JSON. It returns the values of the last filling, for use in the next. If v
// is none of this package's containers it returns nil.
func Recycle(v Writable) *Recycler {
	var p *Recycler
	switch v := v.(type) {
	case *ArrayWritable:
		p = &v.spare
	case *TwoDArrayWritable:
		p = &v.spare
	case *MapWritable:
		p = &v.spare
	case *SortedMapWritable:
		p = &v.spare
	case *ObjectWritable:
		p = &v.spare
	case *GenericWritable:
		p = &v.spare
	default:
		return nil
	}
	p.rewind()
	return p
}

func (p *Recycler) rewind() {
	for i := range p.lists {
		p.lists[i].used = 0
	}
}

// Next returns a value of class c, which may hold anything until it is filled.
func (p *Recycler) Next(c *Class) Writable { return p.lists[p.listOf(c)].next(1) }

// nextForID is Next for a map, which likely wants that many more.
func (p *Recycler) nextForID(c *Class, id int8, likely int) Writable {
	i := p.listOf(c)
	p.hints[id&15] = uint8(i)
	return p.lists[i].next(likely)
}

// nextFixed is nextForID with no search, for a fixed id. It returns nil if it has no value ready.
func (p *Recycler) nextFixed(id int8) Writable {
	if i := int(p.hints[id&15]); i < len(p.lists) {
		if list := &p.lists[i]; list.class == fixedClass(id) && list.used < len(list.values) {
			list.used++
			return list.values[list.used-1]
		}
	}
	return nil
}

func (list *recycled) next(likely int) Writable {
	if list.used == len(list.values) {
		list.grow(likely)
	}
	list.used++
	return list.values[list.used-1]
}

// grow makes one more value or, where many come as cheaply, as many as are likely or as there are.
func (list *recycled) grow(likely int) {
	if list.used == 0 {
		list.values = append(make([]Writable, 0, min(likely, 8)), list.class.New())
		likely--
	}
	if n := max(likely, min(list.used, 1<<12)); n > 0 {
		list.values = appendNewLike(list.values, list.values[0], n)
	}
	if list.used == len(list.values) {
		list.values = append(list.values, list.class.New())
	}
}

// take returns up to n values of class c. It makes new ones only if all are in use.
func (p *Recycler) take(c *Class, n, likely int) []Writable {
	list := &p.lists[p.listOf(c)]
	if list.used == len(list.values) {
		list.grow(max(likely, 1))
	}
	free := list.values[list.used:]
	free = free[:min(n, len(free))]
	list.used += len(free)
	return free
}

func (p *Recycler) listOf(c *Class) int {
	i := 0
	for i < len(p.lists) && p.lists[i].class != c {
		i++
	}
	if i == len(p.lists) {
		if i == 1 {
			p.lists = slices.Grow(p.lists, 3)
		}
		p.lists = append(p.lists, recycled{class: c})
	}
	return i
}
