package codec_test

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/gowritable/writable/codec"
)

func TestStreamsAgreeWithSlices(t *testing.T) {
	all := append(samples(), sampleOf(codec.Text(strings.Repeat("big", 50_000))), sampleOf(make(codec.BytesWritable, 20_000)))
	const rounds = 4
	var want []byte
	var stream bytes.Buffer
	w := codec.NewWriter(&stream)
	for range rounds {
		for _, s := range all {
			want = append(want, marshal(t, s.value)...)
			s.value.Write(w)
		}
	}
	if err := w.Flush(); err != nil || !bytes.Equal(stream.Bytes(), want) || w.Offset() != int64(len(want)) {
		t.Fatalf("stream of %d bytes, offset %d, want %d: %v", stream.Len(), w.Offset(), len(want), err)
	}
	for kind, wrap := range map[string]func(io.Reader) io.Reader{
		"one byte": iotest.OneByteReader, "half": iotest.HalfReader, "EOF with data": iotest.DataErrReader,
	} {
		r := codec.NewReader(wrap(bytes.NewReader(want)))
		for range rounds {
			for _, s := range all {
				if s.empty.ReadFields(r); r.Err() != nil || !bytes.Equal(marshal(t, s.empty), marshal(t, s.value)) {
					t.Fatalf("%s: %T differs: %v", kind, s.value, r.Err())
				}
			}
		}
		if r.More() || r.Err() != nil || r.Offset() != int64(len(want)) {
			t.Errorf("%s: no clean end at %d: %v", kind, r.Offset(), r.Err())
		}
	}
}

func TestWriterHoldsBackABoundedAmount(t *testing.T) {
	var stream bytes.Buffer
	w := codec.NewWriter(&stream)
	for i := range int64(100_000) {
		w.Long(i)
		w.UTF("a name of some length")
	}
	if held := w.Offset() - int64(stream.Len()); held > 64<<10 {
		t.Errorf("%d bytes held back", held)
	}
}

func TestDecodeReadsNotAByteMore(t *testing.T) {
	var stream bytes.Buffer
	for _, s := range samples() {
		if err := codec.Encode(&stream, s.value); err != nil {
			t.Fatal(err)
		}
	}
	for _, s := range samples() {
		before := stream.Len()
		if err := codec.Decode(&stream, s.empty); err != nil || before-stream.Len() != len(marshal(t, s.value)) {
			t.Fatalf("%T took %d bytes: %v", s.value, before-stream.Len(), err)
		}
	}
	if err := codec.Decode(&stream, new(codec.Text)); err != io.EOF {
		t.Errorf("at the end: %v", err)
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	for _, s := range samples() {
		whole := marshal(t, s.value)
		for cut := 1; cut < len(whole); cut++ {
			fromSlice := codec.Unmarshal(whole[:cut], s.empty)
			fromStream := codec.Decode(bytes.NewReader(whole[:cut]), s.empty)
			if !errors.Is(fromSlice, io.ErrUnexpectedEOF) || fromStream == nil || fromStream.Error() != fromSlice.Error() {
				t.Fatalf("%T cut at %d: slice %v, stream %v", s.value, cut, fromSlice, fromStream)
			}
		}
	}
}

type stalled struct{}

func (stalled) Read([]byte) (int, error) { return 0, nil }

func TestStreamErrorsAreKept(t *testing.T) {
	broken := errors.New("broken")
	r := codec.NewReader(io.MultiReader(strings.NewReader("\x05"), iotest.ErrReader(broken)))
	if v := r.VLong(); v != 5 || r.More() || !errors.Is(r.Err(), broken) {
		t.Errorf("More: value %d, error %v", v, r.Err())
	}
	if err := codec.Decode(iotest.ErrReader(broken), integer(0)); !errors.Is(err, broken) {
		t.Errorf("Decode: %v", err)
	}
	if err := codec.Decode(stalled{}, integer(0)); !errors.Is(err, io.ErrNoProgress) {
		t.Errorf("stalled stream: %v", err)
	}
	pipeEnd, pipe := io.Pipe()
	pipeEnd.CloseWithError(broken)
	w := codec.NewWriter(pipe)
	w.Int(1)
	if err := w.Flush(); !errors.Is(err, broken) {
		t.Errorf("Flush: %v", err)
	}
}

func TestTheFirstErrorSticksUntilReset(t *testing.T) {
	var r codec.Reader
	r.Reset([]byte{1, 2, 3})
	r.Int()
	first := r.Err()
	if r.Byte() != 0 || r.VLong() != 0 || len(r.TextView()) != 0 || r.More() || first == nil || r.Err() != first {
		t.Errorf("reads went on after %v", first)
	}
	if r.Reset([]byte{7}); r.Byte() != 7 || r.Err() != nil {
		t.Errorf("after Reset: %v", r.Err())
	}

	var stream bytes.Buffer
	w := codec.NewWriter(&stream)
	w.Field("missing", nil)
	w.Int(1)
	if w.Flush() == nil || stream.Len() != 0 {
		t.Errorf("%d bytes reached the stream after a failure", stream.Len())
	}
	w.Reset([]byte{9})
	if w.Boolean(true); w.Err() != nil || w.Offset() != 1 || !bytes.Equal(w.Buffer(), []byte{9, 1}) {
		t.Errorf("after Reset: %x, %v", w.Buffer(), w.Err())
	}
}

func TestTraceCoversEveryByteOnce(t *testing.T) {
	for _, s := range samples() {
		input := marshal(t, s.value)
		var end int64
		var paths []string
		r := codec.Reader{Trace: func(span codec.Span) {
			if span.Start > end {
				t.Errorf("%T: nothing explains %d to %d", s.value, end, span.Start)
			}
			end, paths = span.End, append(paths, span.Path)
		}}
		r.Reset(input)
		if r.Field("v", s.empty); end != int64(len(input)) {
			t.Errorf("%T: spans end at %d of %d", s.value, end, len(input))
		}
		if _, twoD := s.value.(*codec.TwoDArrayWritable); twoD && !slices.Contains(paths, "v[2][0]") {
			t.Errorf("paths %q", paths)
		}
	}
}

func TestStringsOfEveryLengthThroughAStream(t *testing.T) {
	var stream bytes.Buffer
	var want []byte
	w := codec.NewWriter(&stream)
	for _, n := range []int{0, 1, 7, 8, 9, 15, 16, 17, 128, 200_000, 5} {
		s := strings.Repeat("abc", n)[:n]
		for _, spare := range []int{0, 1, 8, 20} {
			w.Text(append(make([]byte, 0, n+spare), s...))
			w.TextString(s)
			want = codec.AppendText(codec.AppendText(want, s), s)
		}
		if held := w.Offset() - int64(stream.Len()); held > 64<<10 {
			t.Errorf("%d bytes held back", held)
		}
	}
	if err := w.Flush(); err != nil || !bytes.Equal(stream.Bytes(), want) {
		t.Errorf("the bytes differ: %v", err)
	}
}

func TestALongValueCutShortInAStream(t *testing.T) {
	whole := codec.AppendBytes([]byte{1}, make([]byte, 100_000))
	r, v := codec.NewReader(bytes.NewReader(whole[:len(whole)-1])), new(codec.BytesWritable)
	r.Byte()
	v.ReadFields(r)
	if err := r.Err(); !errors.Is(err, io.ErrUnexpectedEOF) || !strings.HasPrefix(err.Error(), "offset 5:") || len(*v) > 0 || r.More() {
		t.Errorf("%d bytes, %v", len(*v), err)
	}
}

// viewer keeps the view that its last read gave.
type viewer struct{ codec.Text }

func (v *viewer) ReadFields(r *codec.Reader) { v.Text = r.TextView() }

func TestOneValueCallsShareNoMemory(t *testing.T) {
	var first, second viewer
	in := strings.NewReader("\x03one\x03two")
	err := errors.Join(codec.Decode(in, &first), codec.Decode(in, &second))
	one, two := marshal(t, &first), marshal(t, &second)
	if got := string(one) + string(two); err != nil || got != "\x03one\x03two" {
		t.Errorf("%q, %v", got, err)
	}
}
