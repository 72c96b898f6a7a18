package codec

import (
	"fmt"
	"io"
	"strings"
	"sync"
)

// Writable is a value that serializes itself as a Java class does.
type Writable interface {
	// JavaClass returns the full name of that class.
	JavaClass() string
	// Write writes the fields.
	Write(w *Writer)
	// ReadFields replaces the fields. It may reuse their memory, so copy what you
	// keep across reads. After a failure the value is unspecified.
	ReadFields(r *Reader)
}

// Ptr constrains a pointer to T that is a [Writable].
type Ptr[T any] interface {
	*T
	Writable
}

// WritableComparable constrains a pointer to a key type T.
type WritableComparable[T any] interface {
	Ptr[T]
	// CompareTo is negative, zero or positive as the key sorts before, with or after other.
	CompareTo(other *T) int
}

// HashCode returns Java's hashCode of v, from its method HashCode() int32 or, where
// that depends on what it holds, TryHashCode() (int32, bool). It reports false where
// Java hashes by identity, which differs from object to object.
func HashCode(v Writable) (hash int32, ok bool) {
	if text, ok := v.(*Text); ok { // the commonest key
		return text.HashCode(), true
	}
	switch v := v.(type) {
	case interface{ HashCode() int32 }:
		return v.HashCode(), true
	case interface{ TryHashCode() (int32, bool) }:
		return v.TryHashCode()
	}
	return 0, false
}

// A Reader or Writer passed to an interface method escapes, so they are pooled.
var (
	readers    = sync.Pool{New: func() any { return new(Reader) }}
	writers    = sync.Pool{New: func() any { return new(Writer) }}
	decoders   = sync.Pool{New: func() any { return new(decoder) }}
	ownWriters = sync.Pool{New: writers.New} // which keep their buffers, unless a value has made them large
)

// A decoder is a Reader and its first buffer.
type decoder struct {
	Reader
	room [1 << 10]byte
}

// Append appends the serialized v to b. On failure it returns b as it was.
func Append(b []byte, v Writable) ([]byte, error) {
	if out, ok := appendLeaf(b, v); ok {
		return out, nil
	}
	w := writers.Get().(*Writer)
	w.Reset(b)
	v.Write(w)
	out, err := w.buf, w.err
	w.buf = nil
	writers.Put(w)
	if err != nil {
		return b, withinClass(err, v)
	}
	return out, nil
}

// Marshal returns the serialized v.
func Marshal(v Writable) ([]byte, error) {
	if leafID(v) != 0 {
		payload, _ := binaryPayload(v)
		return Append(make([]byte, 0, min(len(payload), MaxLength-MaxVLongSize)+MaxVLongSize), v)
	}
	w, err := serialize(v)
	if err != nil {
		return nil, err
	}
	if cap(w.buf) > streamBufferSize { // it is not kept, so it need not be copied
		return w.buf, nil
	}
	b := append([]byte(nil), w.buf...)
	ownWriters.Put(w)
	return b, nil
}

// serialize returns a Writer from ownWriters that holds v.
func serialize(v Writable) (*Writer, error) {
	w := ownWriters.Get().(*Writer)
	w.Reset(w.buf[:0])
	if v.Write(w); w.err != nil {
		return nil, withinClass(w.err, v)
	}
	return w, nil
}

// Consume reads v from the start of b and returns the number of bytes it took.
func Consume(b []byte, v Writable) (n int, err error) {
	if n := consumeLeaf(b, v); n > 0 {
		return n, nil
	}
	r := readers.Get().(*Reader)
	r.Reset(b)
	v.ReadFields(r)
	n, failure := r.pos, r.err
	r.buf = nil
	readers.Put(r)
	if failure != nil {
		return 0, withinClass(failure, v)
	}
	return n, nil
}

// Unmarshal reads v from b, all of which it must use.
func Unmarshal(b []byte, v Writable) error {
	n, err := Consume(b, v)
	if err == nil && n < len(b) {
		return withinClass(&Error{Offset: int64(n), Err: fmt.Errorf("%w: %d of %d", ErrTrailing, len(b)-n, len(b))}, v)
	}
	return err
}

// Encode writes v to dst in one call, or nothing if v cannot be written. For many
// values use a [Writer].
func Encode(dst io.Writer, v Writable) error {
	if done, err := encodeAtHand(dst, v); done {
		return err
	}
	w, err := serialize(v)
	if err != nil {
		return err
	}
	if _, err = dst.Write(w.buf); cap(w.buf) <= streamBufferSize {
		ownWriters.Put(w)
	}
	return err
}

// Decode reads v from src and not a byte more. It returns io.EOF if src ends
// before the value starts. For many values use a [Reader].
func Decode(src io.Reader, v Writable) error {
	if decodeAtHand(src, v) {
		return nil
	}
	d := decoders.Get().(*decoder)
	r := &d.Reader
	r.src, r.exact, r.buf = src, true, d.room[:0]
	if leafID(v) == 0 { // it may keep a view
		r.buf = make([]byte, 0, 64)
	}
	v.ReadFields(r)
	switch {
	case r.err == nil:
		*r = Reader{}
		decoders.Put(d)
		return nil
	case r.srcErr == io.EOF && !r.started:
		return io.EOF
	}
	return withinClass(r.err, v)
}

func withinClass(err *Error, v Writable) error {
	name := v.JavaClass()
	err.within(field(name[strings.LastIndexByte(name, '.')+1:]))
	return err
}
