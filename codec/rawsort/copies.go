package rawsort

import (
	"hash/maphash"
	"slices"
)

// Copies of a key are equal in any order. Where there are many, a map finds them
// faster than Compare does, and only one of each need be sorted.

const (
	// maxCopiedBytes bounds the keys that the map holds.
	maxCopiedBytes = 2 << 20
	// maxCopyWorkers is the most workers that one with a map outruns.
	maxCopyWorkers = 2
)

// hasManyCopies reports whether a sixteenth of a sample are copies of an earlier key.
func (w *worker) hasManyCopies(a []Pair) bool {
	seed := maphash.MakeSeed()
	return w.oftenEqual(a, func(key []byte) uint64 { return maphash.Bytes(seed, key) })
}

// sortCopies sorts one copy of each key, and then all by its rank. It gives up if too many are distinct.
func (t team) sortCopies(a, scratch []Pair) bool {
	w, numbers, room := t[0], map[string]int{}, maxCopiedBytes
	for batch := range slices.Chunk(a, batchKeys) {
		for i, key := range w.fetch(batch, 0, false) {
			number, found := numbers[string(key)]
			if !found {
				if number, room = len(numbers), room-len(key); number == min(maxDistinct, len(a)/4) || room < 0 {
					return false
				}
				numbers[string(key)], scratch[number] = number, batch[i]
			}
			batch[i].Prefix = uint64(number)
		}
	}
	distinct := scratch[:len(numbers)]
	t.sortCompared(distinct, scratch[len(distinct):][:len(distinct)], maxSplits-1)
	ranks, rank := make([]uint32, len(distinct)), uint32(0)
	for i, p := range distinct {
		if i > 0 && w.compare(distinct[i-1], p) != 0 {
			rank++
		}
		ranks[numbers[string(w.key(p.Index))]] = rank
	}
	for i := range a {
		a[i].Prefix = uint64(ranks[a[i].Prefix])
	}
	t.sort(a, scratch, stage{ties: areEqual})
	return true
}
