package field_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/schema/field"
)

// Package gen holds these types to the layouts and to Java. Here are the values that no bytes give.

func TestValuesThatCannotBeWritten(t *testing.T) {
	enum, union := field.Enum{"A", "B"}, field.Union{new(codec.Text)}
	for name, c := range map[string]struct {
		write func(*codec.Writer)
		want  error
	}{
		"long list":        {make(field.List[codec.ByteWritable, codec.IntWritable], math.MaxInt8+1).Write, codec.ErrOverflow},
		"long blob":        {make(field.Blob[codec.ShortWritable], math.MaxInt16+1).Write, codec.ErrOverflow},
		"large ordinal":    {func(w *codec.Writer) { enum.Write(w, 2) }, codec.ErrInvalid},
		"negative ordinal": {func(w *codec.Writer) { enum.Write(w, -1) }, codec.ErrInvalid},
		"large index":      {func(w *codec.Writer) { union.Write(w, 1) }, codec.ErrClass},
		"negative index":   {func(w *codec.Writer) { union.Write(w, -1) }, codec.ErrClass},
	} {
		var w codec.Writer
		if c.write(&w); !errors.Is(w.Err(), c.want) {
			t.Errorf("%s: got %v, want %v", name, w.Err(), c.want)
		}
	}
}

func TestAbsentValueKeepsNothing(t *testing.T) {
	o := field.Some(codec.IntWritable(7))
	if err := codec.Unmarshal([]byte{0}, &o); err != nil || o.Present || o.Value != 0 {
		t.Errorf("got %+v, %v", o, err)
	}
}

func ExampleList() {
	scores := field.List[codec.VIntWritable, field.Optional[codec.ShortWritable]]{field.Some[codec.ShortWritable](7), {}}
	b, err := codec.Marshal(&scores)
	fmt.Printf("%s is % x, %v\n", field.ToString(&scores), b, err)
	// Output: [7, null] is 02 01 00 07 00, <nil>
}

func TestArray2DsShareNoMemory(t *testing.T) {
	var tables [2]field.Array2D[codec.Text]
	for i, cell := range []string{"a", "b"} {
		if err := codec.Unmarshal([]byte("\x00\x00\x00\x01\x00\x00\x00\x01\x01"+cell), &tables[i]); err != nil {
			t.Fatal(err)
		}
	}
	if got := string(tables[0][0][0]) + string(tables[1][0][0]); got != "ab" {
		t.Errorf("got %q", got)
	}
}

func TestTracedCellsKeepTheirValues(t *testing.T) {
	var cells []*codec.Text
	r := codec.Reader{Trace: func(span codec.Span) {
		if cell, ok := span.Value.(*codec.Text); ok {
			cells = append(cells, cell)
		}
	}}
	for _, cell := range []string{"a", "b"} {
		r.Reset([]byte("\x00\x00\x00\x01\x00\x00\x00\x01\x01" + cell))
		new(field.Array2D[codec.Text]).ReadFields(&r)
	}
	if got := fmt.Sprint(cells); got != "[a b]" {
		t.Errorf("got %s", got)
	}
}
