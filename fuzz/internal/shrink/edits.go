package shrink

import (
	"iter"
	"slices"

	"github.com/gowritable/writable/codec"
)

// An edit returns changed bytes, and leaves those it is given alone.
type edit func([]byte) []byte

// simplest are the least numbers of each sign and of the first sizes, as VLongs and at fixed widths.
var simplest = [][]byte{
	{}, {0}, {1}, {0xff}, {0x87, 0x70}, {0x8f, 0x80}, {0x8e, 1, 0},
	{0x84, 0x80, 0, 0, 0}, {0x8c, 0x80, 0, 0, 0}, // the first that overflow a VInt, which a padded one reaches by no small step
	{0, 0}, {0, 1}, {0, 0, 0, 0}, {0, 0, 0, 1}, {0, 0, 0, 0, 0, 0, 0, 0}, {0, 0, 0, 0, 0, 0, 0, 1},
}

// edits yields the edits of n bytes, the boldest first.
func edits(n int) iter.Seq[edit] {
	return func(yield func(edit) bool) {
		for width := n; width > codec.MaxVLongSize; width /= 2 {
			for at := 0; at < n; at += width {
				if !yield(replace(at, width, nil)) {
					return
				}
			}
		}
		for at := range n {
			if slices.ContainsFunc(editsAt(at, n), func(e edit) bool { return !yield(e) }) {
				return
			}
		}
	}
}

func editsAt(at, n int) (list []edit) {
	for width := min(codec.MaxVLongSize, n-at); width > 0; width-- {
		for _, with := range simplest {
			if len(with) <= width {
				list = append(list, replace(at, width, with))
			}
		}
	}
	for _, step := range []byte{128, 32, 8, 2, 1} {
		for _, elementSize := range []int{0, 1, 2, 4, 8} {
			list = append(list, lower(at, step, elementSize))
		}
	}
	for width := 3; width <= min(n-at, 64); width++ {
		list = append(list, func(b []byte) []byte { return lower(at, 1, 0)(replace(at+1, width, nil)(b)) })
	}
	return append(list, swap(at))
}

// swap exchanges a byte with the next.
func swap(at int) edit {
	return func(b []byte) []byte {
		if at+1 >= len(b) {
			return b
		}
		return replace(at, 2, []byte{b[at+1], b[at]})(b)
	}
}

func replace(at, width int, with []byte) edit {
	return func(b []byte) []byte {
		if at >= len(b) {
			return b
		}
		return slices.Concat(b[:at], with, b[min(at+width, len(b)):])
	}
}

// lower takes step off one byte and, in case that is a count, drops as many elements after it.
func lower(at int, step byte, elementSize int) edit {
	return func(b []byte) []byte {
		if at >= len(b) || b[at] < step {
			return b
		}
		return replace(at, 1+int(step)*elementSize, []byte{b[at] - step})(b)
	}
}
