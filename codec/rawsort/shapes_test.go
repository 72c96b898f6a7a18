package rawsort_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gowritable/writable/codec"
)

func paddedPrefix(key []byte) uint64 {
	var padded [8]byte
	copy(padded[:], key)
	return binary.BigEndian.Uint64(padded[:])
}

// A pickyKey is any bytes, but for a few that are malformed and so sort last.
type pickyKey []byte

func (pickyKey) JavaClass() string               { return "test.PickyKey" }
func (k pickyKey) Write(w *codec.Writer)         { w.Raw(k) }
func (k pickyKey) CompareTo(other *pickyKey) int { return bytes.Compare(k, *other) }

func (k *pickyKey) ReadFields(r *codec.Reader) {
	if *k = append((*k)[:0], r.RestView()...); len(*k) == 8 && (*k)[6] < 16 && (*k)[7] == 1 {
		r.Fail(codec.ErrInvalid)
	}
}

// comparators has one comparator for each way in which a sort can go.
var comparators = map[string]codec.Comparator{
	"compare only":  {Compare: bytes.Compare},
	"deserializing": codec.KeyClassOf[pickyKey]().Comparator,
	"prefix":        {Compare: bytes.Compare, Prefix: paddedPrefix},
	"deciding prefix": {
		Compare:       func(a, b []byte) int { return bytes.Compare(bigEndian(paddedPrefix(a)), bigEndian(paddedPrefix(b))) },
		Prefix:        paddedPrefix,
		PrefixDecides: true,
	},
	"sort key":      {Compare: bytes.Compare, Prefix: paddedPrefix, SortKey: func(_, key []byte) []byte { return key }},
	"sort key only": {Compare: bytes.Compare, SortKey: func(_, key []byte) []byte { return key[:len(key):len(key)] }},
	"built sort key": {
		Compare: func(a, b []byte) int { return bytes.Compare(b, a) },
		Prefix:  func(key []byte) uint64 { return ^paddedPrefix(key) },
		SortKey: func(scratch, key []byte) []byte {
			scratch = scratch[:0]
			for _, b := range key {
				scratch = append(scratch, 0, ^b)
			}
			return append(scratch, 1)
		},
	},
}

func bigEndian(v uint64) []byte { return binary.BigEndian.AppendUint64(nil, v) }

func letters(r *rand.Rand, alphabet string, n int) []byte {
	word := make([]byte, n)
	for i := range word {
		word[i] = alphabet[r.IntN(len(alphabet))]
	}
	return word
}

// shapes make key i of an input.
var shapes = map[string]func(r *rand.Rand, i int) []byte{
	"random":       func(r *rand.Rand, _ int) []byte { return bigEndian(r.Uint64()) },
	"mixed widths": func(r *rand.Rand, _ int) []byte { return bigEndian(uint64(int64(r.Uint64())>>r.IntN(64)) ^ 1<<63) },
	"sorted":       func(_ *rand.Rand, i int) []byte { return bigEndian(uint64(i / 2)) },
	"reversed":     func(_ *rand.Rand, i int) []byte { return bigEndian(^uint64(i / 2)) },
	"all equal":    func(*rand.Rand, int) []byte { return []byte("the same key throughout") },
	"few distinct": func(r *rand.Rand, _ int) []byte { return bigEndian(uint64(r.IntN(5)) * 0x3333333333333333) },
	"some repeats": func(r *rand.Rand, _ int) []byte { return bigEndian(r.Uint64() * uint64(r.IntN(5)/3)) },
	"vocabulary": func(r *rand.Rand, _ int) []byte {
		word := rand.New(rand.NewPCG(uint64(r.IntN(1+r.IntN(800))), 0))
		return append(letters(word, "\x00\x00\x00\x00ab", word.IntN(18)), letters(r, "\x00z", r.IntN(20)/19)...)
	},
	"padding":   func(r *rand.Rand, _ int) []byte { return letters(r, "\x00\x00\x00\x00\x00\xff", r.IntN(18)) },
	"words":     func(r *rand.Rand, _ int) []byte { return letters(r, "etaoinshrdlu", 1+r.IntN(9)) },
	"staircase": func(r *rand.Rand, _ int) []byte { return append(bytes.Repeat([]byte("a"), r.IntN(450)), 'b') },
	"urls": func(r *rand.Rand, _ int) []byte {
		return fmt.Appendf(nil, "https://www.example-%d.org/catalogue/%s/items/by-number/%d", r.IntN(20), letters(r, "ab", 6), r.IntN(1e5))
	},
	"families": func(r *rand.Rand, _ int) []byte {
		stems := []string{"file:///var/log/", "https://example.org/archive/2024/", "https://example.org/users/by-name/", "s3://bucket/table/day="}
		stem := stems[r.IntN(len(stems))]
		if r.IntN(200) == 0 {
			stem = stem[:r.IntN(len(stem))]
		}
		return append([]byte(stem), letters(r, "\x00\x00\x00\x00\xff", r.IntN(10))...)
	},
	"rare outliers": func(r *rand.Rand, _ int) []byte {
		key := fmt.Appendf(nil, "a long stretch that nearly all the keys share %d", r.IntN(1000))
		if r.IntN(9000) == 0 {
			key = append(key[:r.IntN(len(key))], letters(r, "\x00z", r.IntN(2))...)
		}
		return key
	},
}

// makeKeys returns n keys that lie one after another in memory. Each has a spare
// byte, so that even empty keys can be told apart by their address.
func makeKeys(shape string, n int) [][]byte {
	r := rand.New(rand.NewPCG(1, uint64(n)))
	var data []byte
	lengths := make([]int, n)
	for i := range lengths {
		key := shapes[shape](r, i)
		data, lengths[i] = append(append(data, key...), 0xaa), len(key)
	}
	keys := make([][]byte, n)
	for i, length := range lengths {
		keys[i], data = data[:length:length+1], data[length+1:]
	}
	return keys
}

// stableOrder returns the indexes of keys as a plain stable sort orders them.
func stableOrder(keys [][]byte, compare func(a, b []byte) int) []int {
	order := identity(len(keys))
	slices.SortFunc(order, func(i, j int) int {
		if c := compare(keys[i], keys[j]); c != 0 {
			return c
		}
		return i - j
	})
	return order
}

func identity(n int) []int {
	index := make([]int, n)
	for i := range index {
		index[i] = i
	}
	return index
}
