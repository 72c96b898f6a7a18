package codec_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gowritable/writable/codec"
)

// ownText is Java's Text as another Go type.
type ownText struct{ codec.Text }

// keyMakers give a key for each number, in the order of the numbers.
var keyMakers = map[string]func(n int) codec.Writable{
	"int":           func(n int) codec.Writable { return integer(int32(n - 50)) },
	"one hash":      func(n int) codec.Writable { return new(codec.VLongWritable(int64(n) << 32)) },
	"text":          func(n int) codec.Writable { return codec.NewText(fmt.Sprintf("%05d", n)) },
	"long prefixes": func(n int) codec.Writable { return codec.NewBytes(fmt.Appendf(nil, "%020d", n)) },
	"some ties":     func(n int) codec.Writable { return codec.NewText(fmt.Sprintf("%08d%d", n/3, n%3)) },
	"own type":      func(n int) codec.Writable { return &ownText{fmt.Appendf(nil, "%05d", n)} },
}

func TestMapsHoldTheLastValueOfEachKey(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for kind, key := range keyMakers {
		for _, size := range []int{0, 1, 2, 8, 9, 40, 255, 256, 300} {
			want := map[int]codec.Writable{}
			var entries []codec.MapEntry
			for i := range size {
				n := r.IntN(size)
				want[n] = integer(int32(i))
				entries = append(entries, entry(key(n), want[n]))
			}
			given := slices.Clone(entries)
			raw, rawSorted := &codec.MapWritable{Entries: entries}, &codec.SortedMapWritable{Entries: entries}
			hashed, sorted := codec.NewMap(entries...), codec.NewSortedMap(entries...)
			if len(hashed.Entries) != len(want) || len(sorted.Entries) != len(want) || !slices.Equal(entries, given) {
				t.Fatalf("%s: %d and %d entries, want %d", kind, len(hashed.Entries), len(sorted.Entries), len(want))
			}
			gets := []func(codec.Writable) (codec.Writable, bool){
				raw.Get, raw.Index(), hashed.Get, rawSorted.Get, rawSorted.Index(), sorted.Index(),
			}
			var sum int32
			place := 0
			for n := range size + 1 {
				for i, get := range gets {
					if got, ok := get(key(n)); got != want[n] || ok != (got != nil) {
						t.Fatalf("%s, way %d: key %d of %d gives %v, want %v", kind, i, n, size, got, want[n])
					}
				}
				if want[n] != nil {
					if sorted.Entries[place].Value != want[n] {
						t.Fatalf("%s: key %d is not at %d", kind, n, place)
					}
					keyHash, _ := codec.HashCode(key(n))
					sum, place = sum+(keyHash^int32(*want[n].(*codec.IntWritable))), place+1
				}
			}
			rawHash, _ := raw.TryHashCode()
			if sortedHash, _ := rawSorted.TryHashCode(); rawHash != sum+1 || sortedHash != sum {
				t.Errorf("%s: hashes %d and %d for a sum of %d", kind, rawHash, sortedHash, sum)
			}
		}
	}
}

func TestKeysAreFoundByTheirJavaClass(t *testing.T) {
	nan := new(codec.DoubleWritable(math.NaN()))
	entries := []codec.MapEntry{entry(codec.NewText("a"), integer(1)), entry(&ownText{codec.Text("b")}, integer(2)), entry(nan, integer(3)), {}}
	m, binary := &codec.MapWritable{Entries: entries}, &codec.SortedMapWritable{Entries: entries[:1]}
	mixed := (*codec.SortedMapWritable)(m)
	for i, tc := range []struct {
		get, index func(codec.Writable) (codec.Writable, bool)
		key        codec.Writable
		want       string
	}{
		{m.Get, m.Index(), codec.NewText("b"), "2 true"},
		{m.Get, m.Index(), &ownText{codec.Text("a")}, "1 true"},
		{m.Get, m.Index(), codec.NewBytes([]byte("a")), "<nil> false"},
		{m.Get, m.Index(), nan, "<nil> false"},
		{m.Get, m.Index(), nil, "<nil> false"},
		{binary.Get, binary.Index(), codec.NewBytes([]byte("a")), "1 true"}, // both are BinaryComparable
		{binary.Get, binary.Index(), &ownText{codec.Text("a")}, "1 true"},
		{mixed.Get, mixed.Index(), codec.NewText("b"), "2 true"},
		{binary.Get, binary.Index(), integer(1), "<nil> false"},
		{mixed.Get, mixed.Index(), nan, "3 true"},
		{mixed.Get, mixed.Index(), nil, "<nil> false"},
	} {
		if got, indexed := fmt.Sprint(tc.get(tc.key)), fmt.Sprint(tc.index(tc.key)); got != tc.want || indexed != tc.want {
			t.Errorf("case %d: %s and %s, want %s", i, got, indexed, tc.want)
		}
	}
}

func TestNewSortedMapDoesNotShareTheCallersSlice(t *testing.T) {
	entries := []codec.MapEntry{entry(integer(1), integer(1)), entry(integer(2), integer(2))}
	m := codec.NewSortedMap(entries...)
	if clear(entries); m.Entries[0].Key == nil {
		t.Error("the map changed with the slice")
	}
}

func ExampleMapWritable_Index() {
	var m codec.MapWritable
	for i := range int32(10_000) {
		m.Entries = append(m.Entries, codec.MapEntry{Key: codec.NewText("row" + strconv.Itoa(int(i))), Value: new(codec.IntWritable(i))})
	}
	get := m.Index()
	for name := range strings.FieldsSeq("row7 row10000") {
		fmt.Println(get(codec.NewText(name)))
	}
	// Output:
	// 7 true
	// <nil> false
}
