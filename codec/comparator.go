package codec

import (
	"cmp"
	"reflect"
	"sync"
)

// Comparator is Java's RawComparator: an order on serialized keys. Each function
// is given exactly one key per argument and must be safe for concurrent use. On
// bytes that are no key the answer is arbitrary, but must not be a panic.
//
// The optional parts must agree with Compare. For another order, such as the
// reverse, start from a new Comparator, as a copy would keep those of the old order.
type Comparator struct {
	// Compare is negative, zero or positive as a sorts before, with or after b.
	Compare func(a, b []byte) int
	// NewCompare, which is optional, returns a faster Compare for the use of one
	// goroutine, with scratch of its own as a Java comparator has.
	NewCompare func() func(a, b []byte) int

	// Prefix, which is optional, lets a sort skip most calls of Compare. A smaller
	// prefix means a smaller key; equal prefixes say nothing.
	Prefix func(key []byte) uint64
	// PrefixDecides promises that keys with equal prefixes are equal.
	PrefixDecides bool

	// SortKey, which is optional, lets a sort go on past equal prefixes. It returns
	// bytes whose byte order is exactly the order of the keys: either part of key,
	// or something appended to scratch[:0].
	SortKey func(scratch, key []byte) []byte

	origin *deserializing // if [Class.DeserializingComparator] made this, or what it is a copy of
}

// deserializing is a class and the functions that its comparator started with.
type deserializing struct {
	class               *Class
	compare, newCompare reflect.Value
}

// classOf returns the class if both functions are still its own, and otherwise nil.
func (d *deserializing) classOf(compare, newCompare any) *Class {
	if isFunc(compare, d.compare) && isFunc(newCompare, d.newCompare) {
		return d.class
	}
	return nil
}

// isFunc reports whether f is the very function value in original, closure and all.
func isFunc(f any, original reflect.Value) bool { return reflect.ValueOf(f) == original }

// ForOneGoroutine returns the fastest form of Compare, which must not be shared.
func (c Comparator) ForOneGoroutine() func(a, b []byte) int {
	if c.NewCompare == nil || c.origin != nil && isFunc(c.NewCompare, c.origin.newCompare) && !isFunc(c.Compare, c.origin.compare) {
		return c.Compare // which, if it alone was replaced, NewCompare no longer matches
	}
	return c.NewCompare()
}

// Deserializes returns the class whose [Class.DeserializingComparator] c is, so that a sort can
// read a key once for many calls of CompareTo. It returns nil for any other comparator, such as a
// copy whose Compare or NewCompare was replaced.
func (c Comparator) Deserializes() *Class {
	if c.origin == nil {
		return nil
	}
	return c.origin.classOf(c.Compare, c.NewCompare)
}

// CompareLongs returns -1, 0 or 1, without the branch that cmp.Compare would
// mispredict on unsorted keys.
func CompareLongs(a, b int64) int { return boolToInt(a > b) - boolToInt(a < b) }

// CompareDoubles is Java's Double.compare, and serves for floats too: -0.0 sorts
// before 0.0, and all NaNs tie after +Inf.
func CompareDoubles(a, b float64) int { return CompareLongs(doubleRank(a), doubleRank(b)) }

// LongPrefix maps an integer to a Prefix that decides its order.
func LongPrefix(v int64) uint64 { return uint64(v) ^ 1<<63 }

// DoublePrefix maps a float or double to a Prefix that decides its order.
func DoublePrefix(v float64) uint64 { return LongPrefix(doubleRank(v)) }

// doubleRank turns sign and magnitude into two's complement.
func doubleRank(v float64) int64 {
	bits := doubleBits(v)
	return bits ^ int64(uint64(bits>>63)>>1)
}

// newDeserializingCompare returns a function, for one goroutine, that reads two keys
// and calls CompareTo.
func (c *Class) newDeserializingCompare() func(a, b []byte) int {
	x, y, compareTo := c.New(), c.New(), c.CompareTo
	r := new(Reader)
	return func(a, b []byte) int {
		r.buf, r.pos = a, 0
		x.ReadFields(r)
		if r.err == nil {
			r.buf, r.pos = b, 0
			y.ReadFields(r)
			if r.buf = nil; r.err == nil { // b may be part of a large buffer, and r may sit in a pool
				return compareTo(x, y)
			}
		}
		r.Reset(nil)
		return compareBadKeys(a, b, x)
	}
}

// compareBadKeys sorts bytes that are no key last, in byte order.
func compareBadKeys(a, b []byte, scratch Writable) int {
	_, errA := Consume(a, scratch)
	_, errB := Consume(b, scratch)
	return cmp.Or(boolToInt(errA != nil)-boolToInt(errB != nil), CompareBytes(a, b))
}

// DeserializingComparator returns the default of Java's WritableComparator: it
// reads both keys and calls CompareTo, which c must have.
func (c *Class) DeserializingComparator() Comparator {
	pool := &sync.Pool{New: func() any { return c.newDeserializingCompare() }}
	made := Comparator{NewCompare: c.newDeserializingCompare, Compare: func(a, b []byte) int {
		compare := pool.Get().(func(a, b []byte) int)
		order := compare(a, b)
		pool.Put(compare)
		return order
	}}
	made.origin = &deserializing{c, reflect.ValueOf(made.Compare), reflect.ValueOf(made.NewCompare)}
	return made
}
