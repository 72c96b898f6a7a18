package codec

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// The constants of java.util.HashMap.
const (
	minBuckets     = 16
	minTreeBuckets = 64 // with fewer, a crowded bucket doubles the table
	longestChain   = 8  // with more entries, a bucket is crowded
)

// maxKeyDepth is how deeply maps may nest in a key that is recognized as repeated. Without
// it, printing maps that are each the key of the next would take cubic time.
const maxKeyDepth = 8

// appendIdentity appends bytes that are the same for keys that a HashMap takes as
// one. It reports false for a key that equals no other: a NaN, one hashed by identity, or
// one with maps in it more than depth deep.
func appendIdentity(b []byte, key Writable, depth int) ([]byte, bool) {
	switch held := key.(type) {
	case nil:
		return b, false
	case *FloatWritable: // its two zeros are equal but hash apart
		if math.IsNaN(float64(*held)) {
			return b, false
		}
	case *DoubleWritable:
		if math.IsNaN(float64(*held)) {
			return b, false
		}
		if *held == 0 {
			key = new(DoubleWritable)
		}
	case *MapWritable:
		return appendMapIdentity(AppendText(b, mapClass), held.Entries, false, depth)
	case *SortedMapWritable:
		return appendMapIdentity(AppendText(b, sortedMapClass), inKeyOrder(held.Entries), true, depth)
	case *ObjectWritable, *ArrayWritable, *TwoDArrayWritable, *ArrayPrimitiveWritable, *GenericWritable:
		return b, false
	}
	return appendClassAndBytes(b, key)
}

func appendClassAndBytes(b []byte, v Writable) ([]byte, bool) {
	if v == nil {
		return b, false
	}
	b, err := Append(AppendText(b, v.JavaClass()), v)
	return b, err == nil
}

// appendMapIdentity is for a map as a key. Two are equal if their entries are, whatever
// their order and their tables of classes.
func appendMapIdentity(b []byte, entries []MapEntry, sorted bool, depth int) ([]byte, bool) {
	if depth == 0 {
		return b, false
	}
	appendKey := func(b []byte, key Writable) ([]byte, bool) { return appendIdentity(b, key, depth-1) }
	if sorted {
		appendKey = appendClassAndBytes
	}
	values := make(map[string]Writable, len(entries))
	for _, entry := range entries {
		key, ok := appendKey(nil, entry.Key)
		if !ok {
			return b, false
		}
		values[string(key)] = entry.Value
	}
	b, ok := AppendVLong(b, int64(len(values))), true
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if b, ok = appendIdentity(append(b, key...), values[key], depth-1); !ok {
			break
		}
	}
	return b, ok
}

// A hashedEntry is a key's hashCode and the places in a map of its first entry and its last.
type hashedEntry struct{ hash, key, value int32 }

// fewEntries is how many hashedEntry values callers keep on their stacks.
const fewEntries = 8

func (e hashedEntry) bucket(buckets int) int {
	return int(uint32(e.hash)^uint32(e.hash)>>16) & (buckets - 1)
}

// distinctEntries lists the keys of entries, in the memory of room if they fit, and reports whether
// each has a hashCode. A repeated key has its first place and its last value, as in a HashMap.
func distinctEntries(room []hashedEntry, entries []MapEntry) (list []hashedEntry, allHashed bool) {
	list, allHashed = slices.Grow(room[:0], len(entries))[:len(entries)], true
	for i, entry := range entries {
		hash, ok := HashCode(entry.Key)
		list[i], allHashed = hashedEntry{hash, int32(i), int32(i)}, allHashed && ok
	}
	if len(list) < 2 {
		return list, allHashed
	}
	var small [32]uint64
	filter := newHashFilter(small[:], len(list))
	if suspects := filter.suspects(list); suspects != nil {
		list = mergeRepeated(list, suspects, entries)
	}
	return list, allHashed
}

// A hashFilter is a set of hashes, in which a few pass for others.
type hashFilter []uint64

func newHashFilter(small []uint64, hashes int) hashFilter {
	if hashes <= len(small) {
		return small
	}
	return make([]uint64, hashes)
}

func (f hashFilter) slot(hash int32) (word *uint64, bits uint64) {
	mixed := uint64(uint32(hash)) * 0x9e3779b97f4a7c15
	mixed = (mixed ^ mixed>>32) * 0x9e3779b97f4a7c15
	return &f[mixed>>32*uint64(len(f))>>32], 1<<(mixed>>20&63) | 1<<(mixed>>26&63)
}

// suspects returns the places in list, in order, that include all whose hash is there twice.
// The filter must be empty.
func (f hashFilter) suspects(list []hashedEntry) (places []int32) {
	for i, entry := range list {
		word, bits := f.slot(entry.hash)
		if *word&bits == bits {
			places = append(places, int32(i))
		}
		*word |= bits
	}
	if places == nil {
		return nil
	}
	clear(f)
	for _, place := range places {
		word, bits := f.slot(list[place].hash)
		*word |= bits
	}
	places = places[:0]
	for i, entry := range list {
		if word, bits := f.slot(entry.hash); *word&bits == bits {
			places = append(places, int32(i))
		}
	}
	return places
}

// mergeRepeated drops the suspects whose key an earlier one has. Only keys that hash alike are compared.
func mergeRepeated(list []hashedEntry, suspects []int32, entries []MapEntry) []hashedEntry {
	const dropped = -1
	sharers, first := map[int32]int{}, map[string]int32{}
	for _, place := range suspects {
		sharers[list[place].hash]++
	}
	var identity []byte
	merged := false
	for _, place := range suspects {
		ok := sharers[list[place].hash] > 1
		if ok {
			identity, ok = appendIdentity(AppendInt(identity[:0], list[place].hash), entries[place].Key, maxKeyDepth)
		}
		if !ok {
			continue
		}
		if earlier, repeated := first[string(identity)]; repeated {
			list[earlier].value = place
			list[place].key, merged = dropped, true
		} else {
			first[string(identity)] = place
		}
	}
	if !merged {
		return list
	}
	return slices.DeleteFunc(list, func(e hashedEntry) bool { return e.key == dropped })
}

// inHashOrder is distinctEntries in the order of a HashMap that starts with the given number of
// buckets, and the number it ends with. The order is not exact if a key has no hashCode, or if
// Java turns a crowded bucket into a tree.
func inHashOrder(room []hashedEntry, entries []MapEntry, buckets int) (list []hashedEntry, grown int, exact bool) {
	list, allHashed := distinctEntries(room, entries)
	if !allHashed {
		return list, buckets, len(list) == 1
	}
	if isSparse(list, buckets) { // the table cannot grow, and a count of each bucket would cost too much
		list, exact = sortedByBucket(list, buckets), true
		for i := longestChain; i < len(list); i++ {
			exact = exact && list[i].bucket(buckets) != list[i-longestChain].bucket(buckets)
		}
		return list, buckets, exact
	}
	buckets, exact = grownBuckets(list, buckets)
	return sortedByBucket(list, buckets), buckets, exact
}

// isSparse reports whether the table is far too large for list, as one is that once held many more.
func isSparse(list []hashedEntry, buckets int) bool { return len(list) < buckets/32 }

// sortedByBucket keeps the order within each bucket.
func sortedByBucket(list []hashedEntry, buckets int) []hashedEntry {
	inOrder := true
	for i := 1; inOrder && i < len(list); i++ {
		inOrder = list[i-1].bucket(buckets) <= list[i].bucket(buckets)
	}
	if inOrder {
		return list
	}
	if len(list) <= fewEntries || isSparse(list, buckets) {
		slices.SortFunc(list, func(a, b hashedEntry) int {
			return cmp.Or(a.bucket(buckets)-b.bucket(buckets), int(a.key-b.key))
		})
		return list
	}
	starts, sorted := make([]int32, buckets+1), make([]hashedEntry, len(list))
	for _, entry := range list {
		starts[entry.bucket(buckets)+1]++
	}
	for i := range buckets {
		starts[i+1] += starts[i]
	}
	for _, entry := range list {
		at := &starts[entry.bucket(buckets)]
		sorted[*at] = entry
		*at++
	}
	return sorted
}

// grownBuckets follows the table of a HashMap through a put of each entry.
func grownBuckets(list []hashedEntry, buckets int) (grown int, noTrees bool) {
	if len(list) <= longestChain {
		return buckets, true
	}
	var small [512]uint8
	var chains []uint8 // a count that wraps has been crowded before
	recount := func(held []hashedEntry) {
		if chains = small[:min(buckets, len(small))]; buckets > len(small) {
			chains = make([]uint8, buckets)
		}
		clear(chains)
		for _, entry := range held {
			chains[entry.bucket(buckets)]++
		}
	}
	recount(nil)
	noTrees = true
	for i, entry := range list {
		chains[entry.bucket(buckets)]++
		crowded := chains[entry.bucket(buckets)] > longestChain
		if crowded && buckets >= minTreeBuckets {
			noTrees = false
		} else if crowded {
			buckets *= 2
			recount(list[:i+1])
		}
		if i+1 > buckets/4*3 {
			buckets *= 2
			recount(list[:i+1])
		}
	}
	return buckets, noTrees
}

// hashEntry is the hashCode of a java.util.Map.Entry, whose sum is that of the map.
func hashEntry(keyHash int32, value Writable) (hash int32, ok bool) {
	hash, ok = HashCode(value)
	return keyHash ^ hash, ok
}
