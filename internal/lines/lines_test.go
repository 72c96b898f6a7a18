package lines

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func collect(src io.Reader) (got []string, err error) {
	err = Each(src, func(_ int, line []byte) error {
		got = append(got, string(line))
		return nil
	})
	return got, err
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	for _, text := range []string{
		"é\n\nb\n", "é\n\nb", "é\r\n\r\nb\r\n", "é\r\rb\r", "\ufeffé\n\r\nb",
		"\xff\xfe\xe9\x00\r\x00\n\x00\n\x00b\x00", "\xfe\xff\x00\xe9\x00\n\x00\n\x00b",
	} {
		for _, src := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			if got, err := collect(src); err != nil || !slices.Equal(got, []string{"é", "", "b"}) {
				t.Errorf("%q: got %q, %v", text, got, err)
			}
		}
	}
}

func TestUnmarkedUTF16IsRefused(t *testing.T) {
	_, err := collect(strings.NewReader("a\nb\x00\n\x00"))
	if !errors.Is(err, errZeroByte) || !strings.HasPrefix(err.Error(), "line 2: ") {
		t.Errorf("got %v", err)
	}
}

func TestALineCutByAFailureIsNotUsed(t *testing.T) {
	got, err := collect(iotest.TimeoutReader(strings.NewReader("12\n34")))
	if !errors.Is(err, iotest.ErrTimeout) || !slices.Equal(got, []string{"12"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

// Each kind of line end is put at each place around the end of a run.
func TestLineEndsAcrossRuns(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		for length := bufferSize - 4; length <= bufferSize+2; length++ {
			first := strings.Repeat("x", length)
			got, err := collect(strings.NewReader(first + end + end + "y" + end + first + end + "z"))
			if err != nil || !slices.Equal(got, []string{first, "", "y", first, "z"}) {
				t.Errorf("%q after %d bytes: %d lines, %v", end, length, len(got), err)
			}
		}
	}
}

// A line of several parts keeps its bytes wherever its end falls, and the limit counts all parts.
func TestHugeLines(t *testing.T) {
	digits := strings.Repeat("0123456789", partSize/3)
	for _, end := range []string{"\n", "\r\n", "\r"} {
		for whole := partSize; whole <= partSize+3*bufferSize; whole += bufferSize {
			first := digits[:whole-1]
			got, err := collect(strings.NewReader(first + end + "y" + end + digits))
			if err != nil || !slices.Equal(got, []string{first, "y", digits}) {
				t.Errorf("%q after %d bytes: %d lines, %v", end, len(first), len(got), err)
			}
		}
	}
	if _, err := NewReader(strings.NewReader(digits), 1, 2*partSize).Next(nil); !errors.Is(err, ErrTooLong) {
		t.Errorf("got %v", err)
	}
}

func TestALongLineIsNotGathered(t *testing.T) {
	src := strings.NewReader(strings.Repeat("x", 10*bufferSize))
	if _, err := NewReader(src, 1, 100).Next(nil); !errors.Is(err, ErrTooLong) || src.Len() == 0 {
		t.Errorf("got %v with %d bytes unread", err, src.Len())
	}
}
