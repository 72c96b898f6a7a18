package rawsort

import (
	"math/bits"
	"slices"
)

// Keys that repeat, as words do, take a radix sort many passes to tell apart, and
// then another look at each to prove them equal. It is quicker to count their
// distinct starts in a hash table, sort only those, and move every pair once.

const (
	repeatSamples = 256
	maxDistinct   = 1 << 16
)

// A tally is two windows that keys start with, and how many do.
type tally struct {
	first, second uint64
	count         int
}

func twoWindows(rest []byte) (first, second uint64) {
	return window(rest), window(rest[min(windowBytes, len(rest)):])
}

func hashWindows(first, second uint64) uint64 {
	high, low := bits.Mul64(first^bits.RotateLeft64(second, 29), 0x9e3779b97f4a7c15) // 2^64 over the golden ratio
	return high ^ low
}

// repeatsOften reports whether a sixteenth of a sample starts as an earlier key does.
func (w *worker) repeatsOften(a []Pair, depth int) bool {
	return w.oftenEqual(a, func(key []byte) uint64 { return hashWindows(twoWindows(w.sortKeyFrom(key, depth))) })
}

func (w *worker) oftenEqual(a []Pair, hash func(key []byte) uint64) bool {
	var sample [repeatSamples]uint64
	for i := range sample {
		sample[i] = hash(w.key(a[i*(len(a)/repeatSamples)].Index))
	}
	slices.Sort(sample[:])
	return len(slices.Compact(sample[:])) <= repeatSamples*15/16
}

// sortRepeats is sortDeeper by two windows. It gives up if too many are distinct.
func (w *worker) sortRepeats(a, scratch []Pair, next stage) bool {
	tallies := w.tallyWindows(a, scratch, next.depth)
	if tallies == nil {
		return false
	}
	order, spare := scratch[:len(tallies)], scratch[len(tallies):2*len(tallies)]
	for number, t := range tallies {
		order[number] = Pair{t.second, number}
	}
	w.solo.sort(order, spare, stage{ties: areEqual})
	for i, p := range order {
		order[i].Prefix = tallies[p.Index].first
	}
	w.solo.sort(order, spare, stage{ties: areEqual})

	// Each tally's count becomes where its keys go, and its first window their
	// prefix: their rank, and whether they go on.
	offset := 0
	for rank, p := range order {
		t := &tallies[p.Index]
		t.first, t.count, offset = uint64(rank)<<8|t.second&0xff, offset, offset+t.count
	}
	for _, p := range a {
		t := &tallies[p.Prefix]
		scratch[t.count] = Pair{t.first, p.Index}
		t.count++
	}
	copy(a, scratch)
	next.depth += 2 * windowBytes
	w.finishRuns(a, scratch, 0, 0, next)
	return true
}

// tallyWindows sets each prefix to the number of its key's tally. It returns nil
// if there are too many, or if they collide far more than by chance.
func (w *worker) tallyWindows(a, scratch []Pair, depth int) []tally {
	const slotsEach = 4
	table := scratch[:1<<(bits.Len(uint(min(len(a)/2, slotsEach*maxDistinct)))-1)]
	clear(table) // A slot holds a first window, and one more than the number of its tally.
	w.tallies = resize(w.tallies, len(table)/slotsEach)
	tallies, probes := w.tallies[:0], len(a)
	for batch := range slices.Chunk(a, batchKeys) {
		for i, key := range w.fetch(batch, depth, false) {
			first, second := twoWindows(w.sortKeyFrom(key, depth))
			at := int(hashWindows(first, second)) & (len(table) - 1)
			for table[at].Index != 0 && (table[at].Prefix != first || tallies[table[at].Index-1].second != second) {
				if at, probes = (at+1)&(len(table)-1), probes-1; probes < 0 {
					return nil
				}
			}
			if table[at].Index == 0 {
				if len(tallies) == len(w.tallies) {
					return nil
				}
				tallies = append(tallies, tally{first: first, second: second})
				table[at] = Pair{first, len(tallies)}
			}
			number := table[at].Index - 1
			tallies[number].count++
			batch[i].Prefix = uint64(number)
		}
	}
	return tallies
}
