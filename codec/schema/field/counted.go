package field

import (
	"reflect"
	"slices"
	"sync"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/schema/internal/count"
)

// Count is the type of a list's count or a blob's length.
type Count interface {
	codec.ByteWritable | codec.ShortWritable | codec.IntWritable | codec.LongWritable |
		codec.VIntWritable | codec.VLongWritable
}

func readCount[C Count](r *codec.Reader, name string) int {
	var n int64
	switch any(C(0)).(type) {
	case codec.ByteWritable:
		n = int64(r.Byte())
	case codec.ShortWritable:
		n = int64(r.Short())
	case codec.IntWritable:
		n = int64(r.Int())
	case codec.LongWritable:
		n = r.Long()
	case codec.VIntWritable:
		n = int64(r.VInt())
	default:
		n = r.VLong()
	}
	r.Part(name)
	return count.Check(r, name, n)
}

func writeCount[C Count](w *codec.Writer, n int) {
	switch any(C(0)).(type) {
	case codec.ByteWritable:
		count.WriteByte(w, n)
	case codec.ShortWritable:
		count.WriteShort(w, n)
	case codec.IntWritable:
		w.Int(w.Length(n))
	case codec.LongWritable:
		w.Long(int64(w.Length(n)))
	default:
		w.VInt(w.Length(n))
	}
}

// Blob is blob<C>: a length and that many bytes. ReadFields overwrites the slice up to its capacity.
type Blob[C Count] []byte

// JavaClass implements [codec.Writable].
func (Blob[C]) JavaClass() string { return "blob" }

// Write implements [codec.Writable].
func (v Blob[C]) Write(w *codec.Writer) {
	writeCount[C](w, len(v))
	w.Raw(v)
}

// ReadFields implements [codec.Writable].
func (v *Blob[C]) ReadFields(r *codec.Reader) {
	*v = append((*v)[:0], r.View(readCount[C](r, "length"))...)
}

// CompareTo orders by bytes.
func (v Blob[C]) CompareTo(other *Blob[C]) int { return codec.CompareBytes(v, *other) }

// HashCode is that of BytesWritable.
func (v Blob[C]) HashCode() int32 { return codec.HashBytes(v) }

// AppendString appends the toString of BytesWritable.
func (v *Blob[C]) AppendString(p *codec.Printer, b []byte) []byte {
	return p.Append(b, (*codec.BytesWritable)(v))
}

// List is list<C,T>: a count and that many elements. ReadFields overwrites the slice up to its capacity.
type List[C Count, T any] []T

// JavaClass implements [codec.Writable].
func (List[C, T]) JavaClass() string { return "list" }

// Write implements [codec.Writable].
func (l List[C, T]) Write(w *codec.Writer) {
	writeCount[C](w, len(l))
	for i := range l {
		w.Element(i, writable(&l[i]))
	}
}

// ReadFields implements [codec.Writable].
func (l *List[C, T]) ReadFields(r *codec.Reader) {
	items := (*l)[:0]
	for i, n := 0, readCount[C](r, "count"); i < n && r.Err() == nil; i++ {
		items = slices.Grow(items, 1)[:i+1]
		r.Element(i, writable(&items[i]))
	}
	*l = items
}

// HashCode is that of java.util.List.
func (l List[C, T]) HashCode() int32 { return hashAll(l) }

// AppendString appends the toString of java.util.List.
func (l List[C, T]) AppendString(p *codec.Printer, b []byte) []byte { return appendAll(p, b, l) }

func hashAll[T any](items []T) int32 {
	hash := int32(1)
	for i := range items {
		hash = 31*hash + Hash(writable(&items[i]))
	}
	return hash
}

func appendAll[T any](p *codec.Printer, b []byte, items []T) []byte {
	b = append(b, '[')
	for i := range items {
		if i > 0 {
			b = append(b, ", "...)
		}
		b = p.Append(b, writable(&items[i]))
	}
	return append(b, ']')
}

func appendWritables[T any](values []codec.Writable, items []T) []codec.Writable {
	values = slices.Grow(values, len(items))
	for i := range items {
		values = append(values, writable(&items[i]))
	}
	return values
}

// Array is array<T>, an ArrayWritable. ReadFields overwrites the slice up to its capacity.
type Array[T any] []T

// JavaClass implements [codec.Writable].
func (Array[T]) JavaClass() string { return new(codec.ArrayWritable).JavaClass() }

// Write implements [codec.Writable].
func (a Array[T]) Write(w *codec.Writer) { List[codec.IntWritable, T](a).Write(w) }

// ReadFields implements [codec.Writable].
func (a *Array[T]) ReadFields(r *codec.Reader) { (*List[codec.IntWritable, T])(a).ReadFields(r) }

// HashCode is that of java.util.List.
func (a Array[T]) HashCode() int32 { return hashAll(a) }

// AppendString appends the toString of ArrayWritable.
func (a Array[T]) AppendString(p *codec.Printer, b []byte) []byte {
	return p.Append(b, &codec.ArrayWritable{ValueClass: classOf[T](), Values: appendWritables(nil, a)})
}

// Array2D is array2d<T>, a TwoDArrayWritable.
type Array2D[T any] [][]T

// JavaClass implements [codec.Writable].
func (Array2D[T]) JavaClass() string { return new(codec.TwoDArrayWritable).JavaClass() }

// Write implements [codec.Writable].
func (a Array2D[T]) Write(w *codec.Writer) {
	total := 0
	for _, row := range a {
		total += len(row)
	}
	table, cells := codec.TwoDArrayWritable{Values: make([][]codec.Writable, len(a))}, make([]codec.Writable, 0, total)
	for i, row := range a {
		cells = appendWritables(cells[len(cells):], row)
		table.Values[i] = cells
	}
	table.Write(w)
}

// tables holds, for each type of element, a *sync.Pool of the TwoDArrayWritables that read it.
var tables sync.Map

func tablesOf[T any]() *sync.Pool {
	pool, ok := tables.Load(reflect.TypeFor[T]())
	if !ok {
		pool, _ = tables.LoadOrStore(reflect.TypeFor[T](), &sync.Pool{New: func() any {
			return &codec.TwoDArrayWritable{ValueClass: classOf[T]()}
		}})
	}
	return pool.(*sync.Pool)
}

// ReadFields implements [codec.Writable].
func (a *Array2D[T]) ReadFields(r *codec.Reader) {
	pool := tablesOf[T]()
	table := pool.Get().(*codec.TwoDArrayWritable)
	table.ReadFields(r)
	total := 0
	for _, cells := range table.Values {
		total += len(cells)
	}
	var zero T
	recycled := r.Trace == nil // whoever traces may keep the cells
	rows, free := make([][]T, len(table.Values)), make([]T, total)
	for i, cells := range table.Values {
		rows[i], free = free[:len(cells):len(cells)], free[len(cells):]
		for j, cell := range cells {
			held := any(cell).(*T)
			if rows[i][j] = *held; recycled {
				*held = zero // so that the next read cannot reuse its memory
			}
		}
	}
	if *a = rows; recycled {
		pool.Put(table)
	}
}

// HashCode is that of a java.util.List of lists.
func (a Array2D[T]) HashCode() int32 { return hashAll(a.rows()) }

// AppendString appends the toString of a java.util.List of lists.
func (a Array2D[T]) AppendString(p *codec.Printer, b []byte) []byte { return appendAll(p, b, a.rows()) }

func (a Array2D[T]) rows() []row[T] {
	rows := make([]row[T], len(a))
	for i, cells := range a {
		rows[i] = cells
	}
	return rows
}

type row[T any] = List[codec.IntWritable, T]
