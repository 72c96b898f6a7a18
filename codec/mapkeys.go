package codec

import (
	"cmp"
	"iter"
	"slices"
)

// isBinaryComparable reports whether Java compares the class with others by its bytes.
func isBinaryComparable(class string) bool { return class == textClass || class == bytesClass }

// binaryPayload returns the bytes in v if its Java class is Text or BytesWritable, whatever its Go type.
func binaryPayload(v Writable) (payload []byte, ok bool) {
	switch v := v.(type) {
	case *Text:
		return *v, true
	case *BytesWritable:
		return *v, true
	}
	if v == nil || !isBinaryComparable(v.JavaClass()) {
		return nil, false
	}
	b, err := Marshal(v)
	if v.JavaClass() == textClass {
		return textPayload(b), err == nil
	}
	return skip(b, 4), err == nil
}

// A keyOrder is Java's compareTo for the keys that can share a TreeMap with a given one.
// Other than Text and BytesWritable they are compared serialized, as they need not be
// of the Go type that is registered for their class.
type keyOrder struct {
	class *Class // nil for Text and BytesWritable
}

// orderOf reports false if the registry knows no order for key.
func orderOf(key Writable) (o keyOrder, ok bool) {
	if _, binary := binaryPayload(key); binary || key == nil {
		return o, binary
	}
	o.class, ok = Lookup(key.JavaClass())
	return o, ok && o.class.Compare != nil
}

// bytesOf returns what compare takes for key, which it may append to scratch. It reports
// false if key is not in the order.
func (o keyOrder) bytesOf(key Writable, scratch *[]byte) (b []byte, ok bool) {
	if o.class == nil {
		return binaryPayload(key)
	}
	if key == nil || key.JavaClass() != o.class.Name {
		return nil, false
	}
	b, err := Append(*scratch, key)
	b, *scratch = b[len(*scratch):], b
	return b, err == nil
}

func (o keyOrder) compare(a, b []byte) int {
	if o.class == nil {
		return CompareBytes(a, b)
	}
	return o.class.Compare(a, b)
}

func (o keyOrder) prefix(key []byte) uint64 {
	switch {
	case o.class == nil:
		return BytesPrefix(key)
	case o.class.Prefix != nil:
		return o.class.Prefix(key)
	}
	return 0
}

// sortedKeys is the distinct keys of a map, as a TreeMap holds them.
type sortedKeys struct {
	keyOrder
	bytes [][]byte // by the place of the entry
	list  []rankedEntry
}

// A rankedEntry is a key's prefix and the places in a map of its first entry and its last.
type rankedEntry struct {
	prefix     uint64
	key, value int32
}

// sortKeys reports false if there are no entries, or their keys have no known order.
func sortKeys(entries []MapEntry) (s sortedKeys, ok bool) {
	if len(entries) == 0 {
		return s, false
	}
	if s.keyOrder, ok = orderOf(entries[0].Key); !ok {
		return s, false
	}
	s.bytes, s.list = make([][]byte, len(entries)), make([]rankedEntry, len(entries))
	var scratch []byte
	for i, entry := range entries {
		if s.bytes[i], ok = s.bytesOf(entry.Key, &scratch); !ok {
			return s, false
		}
		s.list[i] = rankedEntry{s.prefix(s.bytes[i]), int32(i), int32(i)}
	}
	for run := range runsToSort(s.list) {
		slices.SortFunc(run, func(a, b rankedEntry) int {
			if a.prefix != b.prefix {
				return orderOfUnequal(a.prefix, b.prefix)
			}
			return cmp.Or(s.compare(s.bytes[a.key], s.bytes[b.key]), int(a.key-b.key))
		})
	}
	distinct := s.list[:1]
	for _, entry := range s.list[1:] {
		if last := &distinct[len(distinct)-1]; last.prefix == entry.prefix && s.compare(s.bytes[last.key], s.bytes[entry.key]) == 0 {
			last.value = entry.value
		} else {
			distinct = append(distinct, entry)
		}
	}
	s.list = distinct
	return s, true
}

// runsToSort yields the stretches of list that are left to sort by comparing. It first sorts
// a long list by prefix, which leaves only the ties.
func runsToSort(list []rankedEntry) iter.Seq[[]rankedEntry] {
	return func(yield func([]rankedEntry) bool) {
		if len(list) < 256 {
			yield(list)
			return
		}
		sortByPrefix(list)
		for start, end := 0, 1; end <= len(list); end++ {
			if end < len(list) && list[end].prefix == list[start].prefix {
				continue
			}
			if end-start > 1 && !yield(list[start:end]) {
				return
			}
			start = end
		}
	}
}

// sortByPrefix is a radix sort from the lowest byte up. Its eight passes end in list.
func sortByPrefix(list []rankedEntry) {
	from, to := list, make([]rankedEntry, len(list))
	for shift := uint(0); shift < 64; shift += 8 {
		var next [256]int32
		for _, entry := range from {
			next[byte(entry.prefix>>shift)]++
		}
		var total int32
		for digit, count := range &next {
			next[digit], total = total, total+count
		}
		for _, entry := range from {
			at := &next[byte(entry.prefix>>shift)]
			to[*at] = entry
			*at++
		}
		from, to = to, from
	}
}

// find returns the place of the value of key.
func (s *sortedKeys) find(key Writable) (place int32, ok bool) {
	var scratch []byte
	want, ok := s.bytesOf(key, &scratch)
	if !ok {
		return 0, false
	}
	prefix, at := s.prefix(want), 0
	for n := len(s.list); n > 1; n -= n / 2 { // without a branch, but for ties
		middle := s.list[at+n/2]
		notAfter := boolToInt(middle.prefix < prefix)
		if middle.prefix == prefix {
			notAfter = boolToInt(s.compare(s.bytes[middle.key], want) <= 0)
		}
		at += n / 2 & -notAfter
	}
	return s.list[at].value, s.compare(s.bytes[s.list[at].key], want) == 0
}

// ascending reports whether each key is known to sort after the one before it.
func ascending(entries []MapEntry) bool {
	if len(entries) < 2 {
		return true
	}
	o, ok := orderOf(entries[0].Key)
	var last, key []byte
	var scratch [2][]byte
	for i := 0; ok && i < len(entries); i++ {
		scratch[i&1] = scratch[i&1][:0]
		key, ok = o.bytesOf(entries[i].Key, &scratch[i&1])
		ok, last = ok && (i == 0 || o.compare(last, key) < 0), key
	}
	return ok
}

// inKeyOrder returns entries as a TreeMap holds them. If they are so already, or the keys
// have no known order, that is the same slice.
func inKeyOrder(entries []MapEntry) []MapEntry {
	if ascending(entries) {
		return entries
	}
	s, ok := sortKeys(entries)
	if !ok {
		return entries
	}
	sorted := make([]MapEntry, len(s.list))
	for i, entry := range s.list {
		sorted[i] = MapEntry{entries[entry.key].Key, entries[entry.value].Value}
	}
	return sorted
}
