package bench

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"slices"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/rawsort"
)

const sortKeys = 2_000_000

// sortRows sorts keys in memory.
func sortRows(size Size) []Row {
	n := size.of(sortKeys)
	var rows []Row
	for _, s := range keyShapes() {
		rows = append(rows, sortRow("Sort", s, n, 1))
	}
	for _, s := range keyShapes() {
		rows = append(rows, sortRow("ParallelSort", s, n, 0))
	}
	for _, s := range patternShapes() {
		rows = append(rows, sortRow("PatternSort", s, n, 1))
	}
	// Spark's sort is quick enough for the full number at any size that is timed.
	if size != Tiny {
		n = sortKeys
	}
	return append(rows, prefixSortRow("PrefixSort", n, 1, n), prefixSortRow("ParallelPrefixSort", n, 0, n))
}

func sortRow(operation string, s shape, n, workers int) Row {
	return Row{
		Name: operation + "/" + s.name, Inputs: []Input{s.input(n)}, OneCore: workers == 1,
		Java: inMemory("Sort", s.javaType, "raw"),
		Go:   withKeys(func(k *keys) (Work, error) { return indexSortWork(k, s.class.Comparator, workers, k.count()) }),
	}
}

// indexSortWork sorts, a group at a time, an index whose elements hold each key's start and length, as Java's do.
func indexSortWork(k *keys, c codec.Comparator, workers, group int) (Work, error) {
	const lengthBits = 11
	data := k.data
	if len(data) > math.MaxInt>>lengthBits {
		return Work{}, errors.New("this row needs a 64-bit machine")
	}
	key := func(element int) []byte { return data[element>>lengthBits:][:element&(1<<lengthBits-1)] }
	sorter, index := rawsort.Sorter{Workers: workers}, make([]int, k.count())
	return Work{
		Items: len(index),
		Reset: func() error {
			for i := range index {
				index[i] = int(k.offsets[i])<<lengthBits | len(k.at(i))
			}
			return nil
		},
		Run: func() (uint64, error) {
			for part := range slices.Chunk(index, group) {
				sorter.SortIndex(part, key, c)
			}
			return crc(key(index[len(index)/2])), nil
		},
		Digest: func() (uint64, error) {
			var sum uint32
			for _, element := range index {
				sum = crc32.Update(sum, crc32.IEEETable, key(element))
			}
			return uint64(sum), nil
		},
	}, nil
}

// prefixSortRow sorts, a group at a time, pairs whose prefixes are built off the clock, as they are for Spark.
func prefixSortRow(operation string, n, workers, group int) Row {
	s := longShape()
	return Row{
		Name: operation + "/" + s.name, Inputs: []Input{s.input(n)}, OneCore: workers == 1,
		Java: inMemory("PrefixSort"),
		Go: withKeys(func(k *keys) (Work, error) {
			sorter, pairs := rawsort.Sorter{Workers: workers}, make([]rawsort.Pair, k.count())
			return Work{
				Items: len(pairs),
				Reset: func() error {
					for i := range pairs {
						v, _ := codec.ConsumeLong(k.at(i))
						pairs[i] = rawsort.Pair{Prefix: codec.LongPrefix(v), Index: i}
					}
					return nil
				},
				Run: func() (uint64, error) {
					for part := range slices.Chunk(pairs, group) {
						sorter.SortPairs(part)
					}
					return uint64(pairs[len(pairs)/2].Index), nil
				},
				Digest: func() (uint64, error) {
					records := make([]byte, 0, 4*len(pairs))
					for _, pair := range pairs {
						records = binary.BigEndian.AppendUint32(records, uint32(pair.Index))
					}
					return crc(records), nil
				},
			}, nil
		}),
	}
}
