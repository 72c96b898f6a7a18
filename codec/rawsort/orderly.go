package rawsort

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync/atomic"
)

// sortOrderly sorts an index whose keys are already in order, or in strictly the
// opposite order, in one pass. It reports false for any other, mostly at once.
func (t team) sortOrderly(index []int) bool {
	const samples = 16
	compare, key := t[0].order.Compare, t[0].key
	falling := compare(key(index[0]), key(index[len(index)-1])) > 0
	for step, i := len(index)/samples+1, 0; i+step < len(index); i += step {
		if compare(key(index[i]), key(index[i+step])) > 0 != falling {
			return false
		}
	}
	var disorder atomic.Bool
	t.share(len(index)-1, func(w *worker, lo, hi int) {
		if !w.keepsDirection(index[lo:hi+1], falling) {
			disorder.Store(true)
		}
	})
	if falling && !disorder.Load() {
		slices.Reverse(index)
	}
	return !disorder.Load()
}

// keepsDirection reports whether every key, or else none, is less than the one before.
func (w *worker) keepsDirection(index []int, falling bool) bool {
	compare, key := w.order.Compare, w.key
	previous, index := key(index[0]), index[1:]
	if !falling {
		index = skipCopies(index, key, previous)
	}
	for _, i := range index {
		next := key(i)
		if compare(previous, next) > 0 != falling {
			return false
		}
		previous = next
	}
	return true
}

// skipCopies skips the leading keys that have the same bytes as first. They are
// equal to it in any order, and quicker to recognize than to compare.
func skipCopies(index []int, key func(int) []byte, first []byte) []int {
	if n := len(first); word <= n && n <= 3*word {
		return skipShortCopies(index, key, &shortKey{n, load(first), load(first[min(word, n-word):]), load(first[n-word:])})
	}
	for len(index) > 0 && bytes.Equal(key(index[0]), first) {
		index = index[1:]
	}
	return index
}

const word = 8

// A shortKey is a key of one to three words, which may overlap.
type shortKey struct {
	length             int
	head, middle, tail uint64
}

// skipShortCopies has first in memory, as registers would be saved around each call.
//
//go:noinline
func skipShortCopies(index []int, key func(int) []byte, first *shortKey) []int {
	for i, element := range index {
		k := key(element)
		n := len(k)
		if n != first.length || n < word || load(k) != first.head ||
			n > word && (load(k[n-word:n:n]) != first.tail || n > 2*word && load(k[word:2*word]) != first.middle) {
			return index[i:]
		}
	}
	return nil
}

func load(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }
