package codec_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"weak"

	"github.com/gowritable/writable/codec"
)

type score struct{ codec.VIntWritable }

func (score) JavaClass() string { return "test.Score" }

func (s *score) CompareTo(other *score) int { return other.VIntWritable.CompareTo(&s.VIntWritable) }

func TestDefineReplacesTheDefaultInEitherOrder(t *testing.T) {
	raw := codec.Comparator{Compare: func(_, _ []byte) int { return 42 }}
	compare := func(name string) int {
		c, _ := codec.Lookup(name)
		return c.Compare([]byte{1}, []byte{2})
	}
	codec.Register[score]()
	if got := compare("test.Score"); got != 1 {
		t.Errorf("default gave %d", got)
	}
	key := codec.Class{New: func() codec.Writable { return new(score) }, CompareTo: func(_, _ codec.Writable) int { return 0 }}
	key.Name = "test.DefinedAfter"
	codec.Add(key)
	codec.Define(key.Name, raw)
	key.Name = "test.DefinedBefore"
	codec.Define(key.Name, raw)
	codec.Add(key)
	if compare("test.DefinedAfter") != 42 || compare("test.DefinedBefore") != 42 {
		t.Error("the raw comparator is not in use")
	}
}

func TestDefineNeedsACompareFunction(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	codec.Define("test.Score", codec.Comparator{})
}

func TestRegistryAndComparatorsAreSafeForConcurrentUse(t *testing.T) {
	compare := class("Text").DeserializingComparator().Compare
	var group sync.WaitGroup
	for worker := range 4 {
		group.Go(func() {
			low, high := codec.AppendText(nil, fmt.Sprint(worker)), codec.AppendText(nil, fmt.Sprint(worker+1))
			for i := range 50 {
				name := fmt.Sprint("test.Enum", worker, "x", i)
				codec.Add(codec.Class{Name: name, Constants: []string{"A"}})
				if _, ok := codec.Lookup(name); !ok || compare(low, high) != -1 {
					t.Errorf("worker %d lost its class or its order", worker)
				}
			}
		})
	}
	group.Wait()
	if !slices.IsSortedFunc(codec.Classes(), func(a, b *codec.Class) int { return strings.Compare(a.Name, b.Name) }) {
		t.Error("Classes is out of order")
	}
}

func TestComparatorsSurviveBadBytes(t *testing.T) {
	bad := [][]byte{nil, {0x88}, {0x80, 1}, {0xff, 0xff, 0xff}, {0, 9, 1}}
	for _, c := range codec.Classes() {
		if c.Prefix == nil {
			continue
		}
		deserializing := c.DeserializingComparator()
		for _, a := range bad {
			c.Prefix(a)
			c.SortKey(nil, a)
			for _, b := range bad {
				if c.Compare(a, b) != -c.Compare(b, a) || deserializing.Compare(a, b) != -deserializing.Compare(b, a) {
					t.Errorf("%s is not antisymmetric on %x and %x", c.Name, a, b)
				}
			}
		}
	}
}

func TestComparingKeepsNoKeyAlive(t *testing.T) {
	c := class("Text").DeserializingComparator()
	for _, compare := range []func(a, b []byte) int{c.Compare, c.ForOneGoroutine()} {
		keys := make([]byte, 1<<16)
		alive := weak.Make(&keys[0])
		compare(keys[:1], keys[1:2])
		if runtime.GC(); alive.Value() != nil {
			t.Error("the keys' buffer is still held")
		}
		runtime.KeepAlive(compare)
	}
}
