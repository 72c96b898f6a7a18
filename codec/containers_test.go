package codec_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gowritable/writable/codec"
)

func TestDecodedMapsEncodeToTheSameBytes(t *testing.T) {
	for what, input := range map[string]string{
		"order of a once larger table": "00 00000002 8500000001 89 8500000010 89",
		"repeated key":                 "00 00000002 8c0161 8e01 8c0161 8e02",
		"class no longer in use":       "02 01" + name("gone.Class") + "02" + name(hadoopIO+"ByteWritable") + "00000001 89 0207",
	} {
		var m codec.MapWritable
		b := unhex(t, input)
		if err := codec.Unmarshal(b, &m); err != nil || !bytes.Equal(marshal(t, &m), b) {
			t.Errorf("%s: %x, %v", what, marshal(t, &m), err)
		}
	}
}

func TestReusedMapsKeepNothing(t *testing.T) {
	first := codec.NewSortedMap(entry(integer(1), new(codec.ByteWritable(1))))
	second := codec.NewSortedMap(entry(integer(2), new(codec.ShortWritable(2))))
	var used codec.SortedMapWritable
	for _, m := range []*codec.SortedMapWritable{first, second} {
		if err := codec.Unmarshal(marshal(t, m), &used); err != nil || !bytes.Equal(marshal(t, &used), marshal(t, m)) {
			t.Errorf("got %v, %v", used.Entries, err)
		}
	}
}

func TestReadingLeavesTheUsersElementsAlone(t *testing.T) {
	mine := codec.NewText("mine")
	array := arrayOf("Text", mine, mine)
	err := codec.Unmarshal(unhex(t, "00000002 0161 0162"), array)
	if err != nil || mine.String() != "mine" || fmt.Sprint(array.Values) != "[a b]" {
		t.Errorf("%v and %v: %v", mine, array.Values, err)
	}
}

func TestGetFindsTheLastValueOfAnEqualKey(t *testing.T) {
	nan, minusZero := new(codec.DoubleWritable(math.NaN())), new(codec.DoubleWritable(math.Copysign(0, -1)))
	m := codec.MapWritable{Entries: []codec.MapEntry{
		entry(integer(1), integer(10)), entry(integer(1), integer(11)), entry(nan, integer(12)), entry(minusZero, integer(13)),
	}}
	sorted := codec.SortedMapWritable{Entries: m.Entries[:2]}
	for _, tc := range []struct {
		get  func(codec.Writable) (codec.Writable, bool)
		key  codec.Writable
		want string
	}{
		{m.Get, integer(1), "11 true"}, {m.Get, new(codec.VIntWritable(1)), "<nil> false"}, {m.Get, nan, "<nil> false"},
		{m.Get, new(codec.DoubleWritable), "13 true"}, {sorted.Get, integer(1), "11 true"}, {sorted.Get, nan, "<nil> false"},
	} {
		if got := fmt.Sprint(tc.get(tc.key)); got != tc.want {
			t.Errorf("key %v: %s, want %s", tc.key, got, tc.want)
		}
	}
}

// Java prints {1, 16} as 16, 1 from a new map, and as 1, 16 from one that once held 20 keys.
func TestPrinterRemembersHowLargeTheMapWas(t *testing.T) {
	small, large := codec.NewMap(entry(integer(1), integer(0)), entry(integer(16), integer(0))), codec.NewMap()
	for i := range int32(20) {
		large.Entries = append(large.Entries, entry(integer(i), integer(0)))
	}
	var p codec.Printer
	before := string(p.Append(nil, small))
	p.Append(nil, large)
	if after := string(p.Append(nil, small)); before != "{16=0, 1=0}" || after != "{1=0, 16=0}" || p.Inexact {
		t.Errorf("before %s, after %s", before, after)
	}
}

func TestPrinterSaysWhenJavaHasNoOneText(t *testing.T) {
	tree := codec.NewMap()
	for i := range int32(12) {
		tree.Entries = append(tree.Entries, entry(integer(i*64), integer(0)))
	}
	for _, v := range []codec.Writable{
		tree, new(codec.TwoDArrayWritable), new(codec.UTF8("\xff")), object("[I", arrayOf("ObjectWritable")),
		codec.NewMap(entry(object("int", integer(1)), integer(0)), entry(integer(2), integer(0))),
	} {
		var p codec.Printer
		if text := p.Append(nil, v); !p.Inexact {
			t.Errorf("%s passes for exact", text)
		}
	}
}

func TestABucketIsCrowdedInATableThatWasLargeToo(t *testing.T) {
	for keys, crowded := range map[int32]bool{8: false, 9: true} {
		var p codec.Printer
		p.Append(nil, numbered(700, 1)) // 1,024 buckets
		if p.Append(nil, numbered(keys, 1024)); p.Inexact != crowded {
			t.Errorf("%d keys in a bucket: inexact is %v", keys, p.Inexact)
		}
	}
}

func TestStringIsThePrintersText(t *testing.T) {
	for _, s := range samples() {
		if stringer, ok := s.value.(fmt.Stringer); ok {
			if want := string(new(codec.Printer).Append(nil, s.value)); stringer.String() != want {
				t.Errorf("%T: %q, want %q", s.value, stringer, want)
			}
		}
	}
}

func TestEnumSets(t *testing.T) {
	for _, tc := range []struct {
		set  codec.EnumSetWritable
		want string
	}{
		{codec.EnumSetWritable{Enum: "test.Colour", Constants: []string{"BLUE", "RED", "BLUE"}}, "[RED, BLUE]"},
		{codec.EnumSetWritable{Enum: "not.Registered", Constants: []string{"Z", "A"}}, "[Z, A]"},
		{codec.EnumSetWritable{Enum: "test.Colour", Null: true}, "(null)"}, // Unmarshal requires the name to be consumed
	} {
		var got codec.EnumSetWritable
		if err := codec.Unmarshal(marshal(t, &tc.set), &got); err != nil || got.String() != tc.want || got.Enum != tc.set.Enum {
			t.Errorf("got %v of %s, want %s: %v", &got, got.Enum, tc.want, err)
		}
	}
}

func TestGenericSetPicksTheIndex(t *testing.T) {
	g := codec.GenericWritable{Types: []*codec.Class{class("IntWritable"), class("Text")}}
	if err := g.Set(codec.NewText("a")); err != nil || !bytes.Equal(marshal(t, &g), unhex(t, "01 0161")) {
		t.Errorf("index %d: %v", g.Index, err)
	}
	if err := g.Set(codec.NewBytes(nil)); !errors.Is(err, codec.ErrClass) {
		t.Errorf("a class outside Types: %v", err)
	}
}

func TestLongStringsAreRefusedNotCut(t *testing.T) {
	if _, err := codec.NewUTF8(strings.Repeat("a", 21845)); err != nil {
		t.Error(err)
	}
	for _, s := range []string{strings.Repeat("a", 21846), strings.Repeat("😀", 10923), "\xff"} {
		if _, err := codec.NewUTF8(s); err == nil {
			t.Errorf("accepted %d bytes", len(s))
		}
	}
}

func TestStringArraysKeepNullsAndBytes(t *testing.T) {
	for _, list := range [][]codec.NullString{nil, {}, {{}, {Valid: true}, {String: "\xd6\xd0", Valid: true}}} {
		var w codec.Writer
		w.StringArray(list)
		w.CompressedStringArray(list)
		var r codec.Reader
		r.Reset(w.Buffer())
		for _, got := range [][]codec.NullString{r.StringArray(), r.CompressedStringArray()} {
			if !slices.Equal(got, list) || (got == nil) != (list == nil) || r.Err() != nil || r.More() {
				t.Errorf("got %v, want %v: %v", got, list, r.Err())
			}
		}
	}
}
