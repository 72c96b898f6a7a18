//go:build !race

// The race detector makes sync.Pool drop values, and so allocate.

package codec_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/gowritable/writable/codec"
)

func TestNothingAllocatesOnceWarm(t *testing.T) {
	buf := make([]byte, 0, 1024)
	for _, s := range samples() {
		encoded := marshal(t, s.value)
		operations := map[string]func(){
			"append":  func() { _, _ = codec.Append(buf, s.value) },
			"consume": func() { _ = codec.Unmarshal(encoded, s.empty) },
		}
		if c, ok := codec.Lookup(s.value.JavaClass()); ok && c.Compare != nil {
			deserializing := c.DeserializingComparator()
			operations["raw compare"] = func() { c.Compare(encoded, encoded) }
			operations["deserializing compare"] = func() { deserializing.Compare(encoded, encoded) }
			operations["prefix"] = func() { c.Prefix(encoded); c.SortKey(buf, encoded) }
			operations["hash"] = func() { codec.HashCode(s.value) }
		}
		for operation, run := range operations {
			if n := testing.AllocsPerRun(20, run); n != 0 {
				t.Errorf("%s of %T: %v allocations", operation, s.value, n)
			}
		}
	}
}

func TestAppendFitsExactCapacity(t *testing.T) {
	for _, v := range []int64{0, 128, -1 << 40, 1<<63 - 1} {
		buf := make([]byte, 0, codec.SizeVLong(v))
		if n := testing.AllocsPerRun(5, func() { codec.AppendVLong(buf, v) }); n != 0 {
			t.Errorf("AppendVLong(%d): %v allocations", v, n)
		}
	}
}

func allocated(run func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestALargeMapDoesNotSlowThePrintingOfSmallOnes(t *testing.T) {
	var p codec.Printer
	p.Append(nil, numbered(50_000, 1))
	small, text := numbered(20, -1), make([]byte, 0, 1024)
	const calls = 100 // The runtime's own few kilobytes, as for a new thread, are counted too.
	used := allocated(func() {
		for range calls {
			p.Append(text, small)
		}
	}) / calls
	if used > 4<<10 || p.Inexact {
		t.Errorf("%d bytes allocated a call; inexact is %v", used, p.Inexact)
	}
}

func TestAddingAClassDoesNotCopyTheRegistry(t *testing.T) {
	colour, _ := codec.Lookup("test.Colour")
	if used := allocated(func() {
		for range 100 {
			codec.Add(*colour)
		}
	}); used > 100<<9 {
		t.Errorf("%d bytes allocated", used)
	}
}

func TestFalseLengthsCostNoMemory(t *testing.T) {
	for _, tc := range []struct {
		hex   string
		value codec.Writable
	}{
		{"8c40000000", new(codec.Text)},
		{"40000000", new(codec.BytesWritable)},
		{"40000000", arrayOf("Text")},
		{"40000000", &codec.TwoDArrayWritable{ValueClass: class("Text")}},
		{"00 40000000", new(codec.MapWritable)},
		{"40000000", new(codec.EnumSetWritable)},
		{name("long") + "7fffffff", new(codec.ArrayPrimitiveWritable)},
		{name("[I") + "40000000", new(codec.ObjectWritable)},
	} {
		input := unhex(t, tc.hex)
		var fromSlice, fromStream error
		used := allocated(func() {
			fromSlice = codec.Unmarshal(input, tc.value)
			fromStream = codec.Decode(strings.NewReader(string(input)), tc.value)
		})
		if fromSlice == nil || fromStream == nil {
			t.Errorf("%T accepted %s", tc.value, tc.hex)
		}
		if used > 128<<10 {
			t.Errorf("%T allocated %d bytes for %s", tc.value, used, tc.hex)
		}
	}
}
