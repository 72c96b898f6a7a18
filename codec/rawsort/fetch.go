package rawsort

import "math/bits"

const (
	cacheLine = 64
	// batchKeys is how many keys are asked of memory at once.
	batchKeys = 64
	// maxCachedKeys is how many keys, wherever they lie, stay in a core's cache.
	maxCachedKeys = 2048
	// maxBuilt limits the space kept for Comparator.SortKey.
	maxBuilt = 1 << 20
)

// fetch returns the keys of at most batchKeys pairs, ready to be read at depth.
func (w *worker) fetch(batch []Pair, depth int, cached bool) [][]byte {
	keys := w.fetched[:len(batch)]
	for i := range keys {
		keys[i] = w.key(batch[i].Index)
	}
	if !cached {
		w.touched = touch(keys, depth)
	}
	return keys
}

// touch brings the keys' bytes at the start and around depth into the cache. A
// loop with little else in it, and no branch to guess, lets many misses overlap.
//
//go:noinline
func touch(keys [][]byte, depth int) (sum byte) {
	for _, key := range keys {
		if last := len(key) - 1; last >= 0 {
			beyond := depth + keyGoesOn - last
			sum += key[0] + key[last+beyond&(beyond>>(bits.UintSize-1))] // at most last
		}
	}
	return sum
}

// touchTied touches the keys of a that have the same leading bits as a
// neighbour, which will be read in groups too small for their misses to overlap.
func (w *worker) touchTied(a []Pair, low uint64, shift uint, depth int) {
	var tied [batchKeys + 1]int
	n, afterEqual := 0, 0
	for i := range a {
		beforeEqual := 0
		if (a[i].Prefix-low)>>(shift&63) == (a[min(i+1, len(a)-1)].Prefix-low)>>(shift&63) {
			beforeEqual = 1
		}
		tied[n] = a[i].Index
		n, afterEqual = n+(afterEqual|beforeEqual), beforeEqual
	}
	for i, index := range tied[:n] {
		w.fetched[i] = w.key(index)
	}
	w.touched = touch(w.fetched[:n], depth)
}

// sortKeyFrom returns a sort key from depth on. It is valid until the next call.
func (w *worker) sortKeyFrom(key []byte, depth int) []byte {
	key = w.order.SortKey(w.built, key)
	if len(key) > cap(w.built) && len(key) <= maxBuilt {
		// The result may be part of the caller's key, so it cannot be kept instead.
		w.built = make([]byte, 0, 2*len(key)+64)
	}
	return key[min(depth, len(key)):]
}
