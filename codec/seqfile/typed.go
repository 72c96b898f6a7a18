package seqfile

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/gowritable/writable/codec"
)

// Decode reads the current record into key and value, either of which may be
// nil. Each must use up exactly its bytes. Their classes are not compared with
// the header's, so a Text can read a subclass of Text.
func (r *Reader) Decode(key, value codec.Writable) error {
	if key != nil && !decodes(&r.fields, r.key, key) {
		return r.Wrap(fmt.Errorf("key: %w", whyNot(r.key, key)))
	}
	if value != nil && !decodes(&r.fields, r.value, value) {
		return r.Wrap(fmt.Errorf("value: %w", whyNot(r.value, value)))
	}
	return nil
}

// decodes reads v from b, and reports whether that took exactly those bytes.
func decodes(fields *codec.Reader, b []byte, v codec.Writable) bool {
	if text, ok := v.(*codec.Text); ok { // the commonest class, worth a short cut
		payload, n := codec.ConsumeText(b)
		*text = append((*text)[:0], payload...)
		return n == len(b)
	}
	fields.Reset(b)
	v.ReadFields(fields)
	return fields.Offset() == int64(len(b)) && fields.Err() == nil
}

// whyNot reads b again after decodes has failed, the slow way that explains it.
func whyNot(b []byte, v codec.Writable) error { return cmp.Or(codec.Unmarshal(b, v), codec.ErrInvalid) }

// Each calls f with every remaining record, once it has checked that the file
// holds the classes of K and V. It reads every record into the same key and
// value, so f must copy what it keeps. It returns the first error of r or f.
func Each[K, V any, PK codec.Ptr[K], PV codec.Ptr[V]](r *Reader, f func(key PK, value PV) error) error {
	key, value := PK(new(K)), PV(new(V))
	var k, v codec.Writable = key, value
	if err := r.in.header.checkClasses(k, v); err != nil {
		return r.errorAt(0, 0, err)
	}
	for r.Next() {
		if err := r.Decode(k, v); err != nil {
			return err
		}
		if err := f(key, value); err != nil {
			return err
		}
	}
	return r.Err()
}

// An Entry is a key and its value.
type Entry[K, V any] struct {
	Key   K
	Value V
}

// All is like Each, but yields entries that are the caller's to keep. A failure
// is yielded last, so a loop that ignores the error may miss records.
func All[K, V any, PK codec.Ptr[K], PV codec.Ptr[V]](r *Reader) iter.Seq2[Entry[K, V], error] {
	return func(yield func(Entry[K, V], error) bool) {
		var zero, entry Entry[K, V]
		key, value := PK(&entry.Key), PV(&entry.Value)
		if err := r.in.header.checkClasses(key, value); err != nil {
			yield(zero, r.errorAt(0, 0, err))
			return
		}
		for r.Next() {
			entry = zero
			if err := r.Decode(key, value); err != nil {
				yield(zero, err)
				return
			}
			if !yield(entry, nil) {
				return
			}
		}
		if err := r.Err(); err != nil {
			yield(zero, err)
		}
	}
}
